import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import optimize, special, stats

from tests.grading.helpers import assert_keys

RIGHT = "cement + slag + ash + water + np.log(age)"
POWERS = {"reciprocal": -1, "inverse root": -0.5, "log": 0, "root": 0.5, "none": 1}


def profile(formula, data):
    """The profile and its peak. Dividing y by its geometric mean stands in for the Jacobian."""
    model = smf.ols(formula, data)
    scaled = model.endog / stats.gmean(model.endog)

    def height(lam):
        return sm.OLS(special.boxcox(scaled, lam), model.exog).fit().llf

    return height, optimize.minimize_scalar(lambda lam: -height(lam), (0, 1)).x


def answers(concrete, cars):
    y = concrete["strength"].to_numpy()
    height, best = profile(f"strength ~ {RIGHT}", concrete)
    car_height, car_best = profile("highwayMpg ~ horsepower + curbWeight", cars)
    cutoff = car_height(car_best) - stats.chi2.ppf(0.95, 1) / 2
    mix = pd.DataFrame({"cement": 300, "slag": 100, "ash": 0, "water": 180, "age": [7, 28]})
    strengths = smf.ols(f"np.sqrt(strength) ~ {RIGHT}", concrete).fit().predict(mix) ** 2
    return {
        "transformed": special.boxcox(y[0], [0.5, 0]),
        "undo": special.inv_boxcox,
        "jacobian": np.log(
            (special.boxcox(y + 1e-4, 0.5) - special.boxcox(y - 1e-4, 0.5)) / 2e-4
        ).sum(),
        "gain": height(0.5) - height(1),
        "best": best,
        "extra_mpa": strengths[1] - strengths[0],
        "plausible": [name for name, lam in POWERS.items() if car_height(lam) > cutoff],
    }


def test_keys_agree_with_statsmodels():
    assert_keys("13_box_cox", answers)
