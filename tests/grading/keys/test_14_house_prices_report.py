import numpy as np
import statsmodels.api as sm
import statsmodels.formula.api as smf

from tests.grading.helpers import assert_keys

LOGGED = "np.log(price) ~ sqft + nbath + city"


def left_out_predictions(fit):
    """Each row's prediction, from a real refit without it."""
    X, y = fit.model.exog, fit.model.endog
    return [X[i] @ sm.OLS(np.delete(y, i), np.delete(X, i, 0)).fit().params for i in range(len(y))]


def answers(apts):
    price, n = apts["price"], len(apts)
    logged = smf.ols(LOGGED, apts).fit()
    root = smf.ols("np.sqrt(price) ~ sqft + nbath + city", apts).fit()
    no_city = smf.ols("np.log(price) ~ sqft + nbath", apts).fit()
    F, _, q = logged.compare_f_test(no_city)
    row = logged.get_influence().cooks_distance[0].argmax()
    slope = smf.ols(LOGGED, apts.drop(index=row)).fit().params["sqft"]
    return {
        "cp": q * (F - 1) + len(no_city.params),
        "r2_dollars": 1 - np.mean((price - np.exp(logged.fittedvalues)) ** 2) / price.var(ddof=0),
        "aic_root": root.aic - n * np.log(2 * np.pi * np.e) + np.log(4 * price).sum(),
        "rmse_logged": sm.tools.eval_measures.rmse(price, np.exp(left_out_predictions(logged))),
        "percent": lambda beta, d: 100 * np.exp(beta) ** d - 100,
        "columbia": 100 * np.expm1(logged.conf_int().loc["city[T.Columbia]"]),
        "without_one": 100 * np.expm1(300 * slope),
    }


def test_keys_agree_with_statsmodels():
    assert_keys("14_house_prices_report", answers)
