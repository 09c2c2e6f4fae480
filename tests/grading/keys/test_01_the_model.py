import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from statsmodels.tools.eval_measures import mse

from tests.grading.helpers import assert_keys


def answers(cars, rule):
    fit = smf.ols("highwayMpg ~ horsepower + curbWeight", cars).fit()
    everything = smf.ols("highwayMpg ~ horsepower + curbWeight + length + height", cars).fit()
    logged = smf.ols("np.log(highwayMpg) ~ np.log(horsepower) + np.log(curbWeight)", cars).fit()
    r = cars.drop(columns="highwayMpg").corr().abs().stack()
    shares = sum(
        smf.ols(f"highwayMpg ~ {name}", cars).fit().params[name] * cars[name]
        for name in ["horsepower", "curbWeight"]
    )
    friend = smf.ols("left ~ 1", cars.assign(left=cars["highwayMpg"] - shares)).fit()
    new = pd.DataFrame({"horsepower": [110], "curbWeight": [2800]})
    return {
        "closest_pair": r[r < 0.9999].idxmax(),
        "n_parameters": len(everything.params) + 1,
        "first_miss": (fit.model.endog - fit.model.predict(rule))[0],
        "Q": lambda b, x1, x2, y: len(y) * mse(y, b[0] + b[1] * x1 + b[2] * x2),
        "power_slope": fit.params["horsepower"],
        "extra_q": friend.ssr - fit.ssr,
        "new_mpg": np.exp(logged.predict(new)),
    }


def test_keys_agree_with_statsmodels():
    assert_keys("01_the_model", answers)
