from itertools import combinations

import numpy as np
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.tools.eval_measures import bic_sigma

from tests.grading.helpers import assert_keys

SHORT = ["cement", "blast_furnace_slag", "fly_ash", "water"]
RENT = {name: name for name in ["city", "nbath", "nbed", "pets"]} | {"log(sqft)": "np.log(sqft)"}


def answers(concrete, apts):
    y, n = concrete.pop("compressive_strength"), len(concrete)
    constant = n * (1 + np.log(2 * np.pi))  # statsmodels keeps this in AIC and BIC

    def design(names):
        return np.column_stack([np.ones(n), concrete[list(names)]])

    def misses(held_out):
        X = design(SHORT)
        return y[held_out] - sm.OLS(y[~held_out], X[~held_out]).fit().predict(X[held_out])

    def rent_without(term):
        rest = " + ".join(written for name, written in RENT.items() if name != term)
        return smf.ols(f"np.log(price) ~ {rest}", apts).fit()

    short, full = sm.OLS(y, design(SHORT)).fit(), sm.OLS(y, design(concrete)).fit()
    subsets = (names for size in range(8) for names in combinations(concrete, size))
    F, _, q = full.compare_f_test(short)
    errors = np.concatenate([misses(np.arange(n) % 5 == k) for k in range(5)])
    return {
        "aic_short": short.aic - constant,
        "bic": lambda sse, n, p: bic_sigma(sse / n, n, p + 1) * n,
        "lr_p": full.compare_lr_test(short)[1],
        "cp_short": q * (F - 1) + len(short.params),
        "press_short": short.get_influence().ess_press,
        "cv_rmse": np.sqrt(np.mean(errors**2)),
        "best_bic": min(sm.OLS(y, design(names)).fit().bic for names in subsets) - constant,
        "first_out": min(RENT, key=lambda term: rent_without(term).bic),
    }


def test_keys_agree_with_statsmodels():
    assert_keys("10_model_selection", answers)
