import numpy as np
import statsmodels.formula.api as smf

from tests.grading.helpers import assert_keys


def boxed(data, length, width):
    data = data.eval(f"large = 1 * (length > {length} and width > {width})")
    return smf.ols("price ~ horsepower + I(curbWeight / 220.46) + large", data).fit()


def answers(extract, cars):
    fit = boxed(cars, 175, 66.5)
    everything = smf.ols("price ~ horsepower + curbWeight + length + width", extract).fit()
    by_make = [fit.resid[cars["make"] == make].to_numpy() for make in set(cars["make"])]
    pairs = np.array([e[[0, -1]] for e in by_make if len(e) > 1])
    return {
        "usable": everything.nobs,
        "large": fit.model.exog[:, 3],
        "premium": fit.params["large"],
        "per_100_kg": fit.params.iloc[2],
        "premium_at": lambda *arguments: boxed(*arguments).params["large"],
        "surprise": max(fit.get_influence().resid_studentized_external, key=abs),
        "r_make": np.corrcoef(pairs.T)[0, 1],
    }


def test_keys_agree_with_statsmodels():
    assert_keys("12_house_prices_explore", answers)
