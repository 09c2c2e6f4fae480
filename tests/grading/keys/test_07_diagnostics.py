import numpy as np
import statsmodels.formula.api as smf

from tests.grading.helpers import assert_keys

OTHERS = "curbWeight + horsepower + width"


def answers(cars, panels):
    fit = smf.ols(f"price ~ engineSize + {OTHERS}", cars).fit()
    rows = fit.get_influence().summary_frame()
    dearest = cars["price"].idxmax()
    refit = smf.ols(fit.model.formula, cars.drop(rows["cooks_d"].idxmax())).fit()
    widening = {c: smf.ols(f"I({c}**2) ~ fitted", panels).fit().tvalues["fitted"] for c in "ABCD"}
    return {
        "uneven": max(widening, key=widening.get),
        "cutoff": 2 * rows["hat_diag"].mean(),
        "leverage": rows.loc[dearest, "hat_diag"],
        "standardised": rows.loc[dearest, "standard_resid"],
        "cooks_dearest": rows.loc[dearest, "cooks_d"],
        "cooks": lambda e, h, s, p: (e / s / np.sqrt(1 - h)) ** 2 / (p + 1) * h / (1 - h),
        "point": [
            smf.ols(f"{name} ~ {OTHERS}", cars).fit().resid[dearest]
            for name in ("engineSize", "price")
        ],
        "shift": ((refit.params - fit.params) / fit.bse)["engineSize"],
    }


def test_keys_agree_with_statsmodels():
    assert_keys("07_diagnostics", answers)
