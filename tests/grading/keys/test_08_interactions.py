import pandas as pd
import statsmodels.formula.api as smf

from tests.grading.helpers import assert_keys

FORMULA = "body_mass_g ~ species * bill_depth_mm"


def answers(penguins, cars):
    fit = smf.ols(FORMULA, penguins).fit()
    parallel = smf.ols("body_mass_g ~ species + bill_depth_mm", penguins).fit()
    gentoos = smf.ols("body_mass_g ~ bill_depth_mm", penguins.query("species == 'Gentoo'")).fit()
    five = penguins.assign(species=["ABCDE"[i % 5] for i in penguins.index])

    def design_row(species, depth):
        changed = penguins.copy()
        changed.loc[0, ["species", "bill_depth_mm"]] = [species, depth]
        return smf.ols(FORMULA, changed).exog[0]

    gap = fit.t_test(design_row("Gentoo", 16.5) - design_row("Adelie", 16.5))
    economy = smf.ols("highwayMpg ~ horsepower * curbWeight", cars).fit()
    assert economy.params["horsepower:curbWeight"] > 0
    pair = economy.predict(pd.DataFrame({"horsepower": [80, 90], "curbWeight": 2200}))
    return {
        "coefficients": smf.ols(FORMULA, five).exog.shape[1],
        "design_row": design_row,
        "gentoo_slope": gentoos.params["bill_depth_mm"],
        "gap": gap.effect,
        "gap_se": gap.sd,
        "joint_f": fit.compare_f_test(parallel)[0],
        "ten_more": pair[1] - pair[0],
    }


def test_keys_agree_with_statsmodels():
    assert_keys("08_interactions", answers)
