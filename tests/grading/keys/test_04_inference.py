import statsmodels.formula.api as smf
from scipy import special

from tests.grading.helpers import assert_keys


def answers(homes, cars):
    fit = smf.ols("PriceUnitArea ~ HouseAge + Distance2MRT + NumConvenStores", homes).fit()
    against_valuer = fit.t_test("HouseAge = -0.1")
    assert against_valuer.tvalue < 0
    p = smf.ols("highwayMpg ~ horsepower + curbWeight + length + height", cars).fit().pvalues[1:]
    return {
        "df_error": fit.df_resid,
        "sigma_hat": fit.scale**0.5,
        "se_stores": fit.bse["NumConvenStores"],
        "ci_stores": fit.conf_int().loc["NumConvenStores"],
        "p_age": against_valuer.pvalue / 2,
        "two_sided_p": lambda estimate, se, df: special.fdtrc(1, df, (estimate / se) ** 2),
        "rejected": p.index[p < 0.05],
    }


def test_keys_agree_with_statsmodels():
    assert_keys("04_inference", answers)
