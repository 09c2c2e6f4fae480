import numpy as np
import statsmodels.api as sm
import statsmodels.formula.api as smf

from tests.grading.helpers import assert_keys

FORMULA = "strength ~ cement + slag + water"


def answers(mixes, misses):
    fit = smf.ols(FORMULA, mixes).fit()
    corrected = mixes.assign(strength=mixes["strength"] + 10 * (mixes.index == 0))
    wide = smf.ols(f"{FORMULA} + I(cement + slag) + I(water / cement) + I(water - 180)", mixes)
    swapped = smf.ols("strength ~ cement + I(cement + slag) + water", mixes).fit()
    return {
        "X": fit.model.exog,
        "cement_water": np.linalg.inv(fit.normalized_cov_params)[1, 3],
        "beta_hat": fit.params,
        "residuals_of": lambda X, y: sm.OLS(y, X).fit().resid,
        "true_fit": [name for name in misses if np.allclose(misses[name], fit.resid, atol=0.06)],
        "fitted_rise": smf.ols(FORMULA, corrected).fit().fittedvalues[0] - fit.fittedvalues[0],
        "wide_rank": wide.df_model + 1,
        "swap_slope": swapped.params["cement"],
    }


def test_keys_agree_with_statsmodels():
    assert_keys("02_matrix_least_squares", answers)
