import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

from tests.grading.helpers import assert_keys


def prediction_margin(x, X, sigma_hat, level):
    """Any response will do, once the margin is rescaled to the given sigma."""
    fit = sm.OLS(np.arange(len(X)) ** 2, X).fit()
    lower, upper = fit.get_prediction(x).conf_int(obs=True, alpha=1 - level)[0]
    return (upper - lower) / 2 * sigma_hat / fit.scale**0.5


def answers(homes, house, enquiries):
    formula = "np.log(PriceUnitArea) ~ HouseAge + np.log(Distance2MRT) + NumConvenStores"
    fit = smf.ols(formula, homes).fit()
    row = fit.get_prediction(pd.DataFrame([house])).summary_frame().iloc[0]
    unusual = fit.get_prediction(enquiries).var_pred_mean / fit.scale
    return {
        "y_hat": row["mean"],
        "omega_new": row["mean_se"] ** 2 / fit.scale,
        "mean_margin": row["mean_ci_upper"] - row["mean"],
        "owner_range": np.exp(row[["obs_ci_lower", "obs_ci_upper"]]),
        "prediction_margin": prediction_margin,
        "mean_price": stats.lognorm.mean(fit.scale**0.5, scale=np.exp(row["mean"])),
        "too_far": enquiries.index[unusual > fit.get_influence().hat_matrix_diag.max()],
    }


def test_keys_agree_with_statsmodels():
    assert_keys("05_prediction", answers)
