import numpy as np
import statsmodels.api as sm
import statsmodels.formula.api as smf

from tests.grading.helpers import assert_keys

FORMULA = "strength ~ cement + slag + ash + water + plasticiser"


def fit_with(ssr, sse, slopes, df_error):
    """A statsmodels fit to made-up data that have these sums of squares."""
    n = slopes + df_error + 1
    directions = np.linalg.qr(np.column_stack([np.ones(n), np.eye(n, slopes + 1)]))[0]
    y = ssr**0.5 * directions[:, 1] + sse**0.5 * directions[:, -1]
    return sm.OLS(y, sm.add_constant(directions[:, 1:-1])).fit()


def answers(mixes, n_apts, r2_apts):
    fit = smf.ols(FORMULA, mixes).fit()
    reordered = smf.ols("strength ~ cement + plasticiser + water + slag + ash", mixes).fit()
    full = smf.ols(f"{FORMULA} + sand + gravel", mixes).fit()
    return {
        "ssr": fit.ess,
        "dfs": [fit.df_model, fit.df_resid, fit.nobs - 1],
        "adj_r2": fit.rsquared_adj,
        "ss_water": sm.stats.anova_lm(reordered).loc["water", "sum_sq"],
        "least_needed": sm.stats.anova_lm(fit, typ=2)["sum_sq"].drop("Residual").idxmin(),
        "subset_f": lambda reduced, sse, q, df: fit_with(reduced - sse, sse, q, df).fvalue,
        "p_aggregates": full.compare_f_test(fit)[1],
        "overall_f": fit_with(r2_apts, 1 - r2_apts, 4, n_apts - 5).fvalue,
    }


def test_keys_agree_with_statsmodels():
    assert_keys("06_anova", answers)
