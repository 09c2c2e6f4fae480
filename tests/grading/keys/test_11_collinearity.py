import numpy as np
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.stats.outliers_influence import variance_inflation_factor

from tests.grading.helpers import assert_keys


def vifs(Z):
    X = sm.add_constant(np.asarray(Z, float))
    return [variance_inflation_factor(X, j) for j in range(1, X.shape[1])]


def answers(apts, penguins, clouds):
    fit = smf.ols("np.log(price) ~ nbed + nbath + np.log(sqft)", apts).fit()
    shape = "flipper_length_mm + bill_length_mm + bill_depth_mm"
    # The GVIF is the ratio of the dummies' generalised variances, with and without the others.
    together, apart = (
        np.linalg.det(smf.ols(formula, penguins).fit().normalized_cov_params.iloc[1:3, 1:3])
        for formula in (f"body_mass_g ~ species + {shape}", "body_mass_g ~ species")
    )
    centred = penguins["flipper_length_mm"] - penguins["flipper_length_mm"].mean()
    return {
        "pair_vif": vifs(apts[["nbed", "nbath"]])[0],
        "vif_nbed": variance_inflation_factor(fit.model.exog, 1),
        "se_unrelated": np.sqrt(fit.scale / (len(apts) * apts["nbed"].var(ddof=0))),
        "vifs": vifs,
        "alike": max(clouds, key=lambda letter: np.std(clouds[letter] @ [1, -1])),
        "se_both": fit.t_test("nbed + nbath = 0").sd,
        "species_vif": np.sqrt(together / apart),
        "centred_vif": vifs(np.column_stack([centred, centred**2]))[0],
    }


def test_keys_agree_with_statsmodels():
    assert_keys("11_collinearity", answers)
