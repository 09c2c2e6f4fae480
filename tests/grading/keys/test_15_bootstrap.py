import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.diagnostic import het_breuschpagan

from tests.grading.helpers import assert_keys

CARS = "price ~ horsepower + curbWeight"


def answers(penguins, resamples, cars, drawn_makes):
    fit = smf.ols("body_mass_g ~ flipper_length_mm + bill_length_mm", penguins).fit()
    X, y, fitted = fit.model.exog, fit.model.endog, fit.predict()
    cases = pd.Series([sm.OLS(y[rows], X[rows]).fit().params[1] for rows in resamples])
    pool = fit.get_influence().resid_studentized_internal * fit.scale**0.5
    residual = pd.Series([sm.OLS(fitted + pool[rows], X).fit().params[1] for rows in resamples])

    car_fit = smf.ols(CARS, cars).fit()
    against = sm.add_constant(car_fit.fittedvalues)
    even = het_breuschpagan(car_fit.resid, against, robust=False)[1] > 0.001
    times_drawn = cars["make"].map(drawn_makes.count).astype(float)
    share = (cars["bodyStyle"] == "convertible").mean()
    return {
        "first_slope": cases[0],
        "se_cases": cases.std(),
        "interval": cases.quantile([0.025, 0.975]).tolist(),
        "se_residual": residual.std(),
        "hc3": lambda X, y: sm.OLS(y, X).fit().HC3_se,
        "suitable": ["cases", "HC3"] + ["usual", "residuals"] * int(even),
        "p_lost": stats.binom.pmf(0, len(cars), share),
        "cluster_slope": smf.wls(CARS, cars, weights=times_drawn).fit().params["horsepower"],
    }


def test_keys_agree_with_statsmodels():
    with np.errstate(divide="ignore"):  # a maker that was not drawn has weight 0
        assert_keys("15_bootstrap", answers)
