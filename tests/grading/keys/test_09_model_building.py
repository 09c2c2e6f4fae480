import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from statsmodels.stats.diagnostic import linear_reset

from tests.grading.helpers import assert_keys


def anova_coefficients(y, group):
    return smf.ols("y ~ C(group)", pd.DataFrame({"y": y, "group": group})).fit().params.to_numpy()


def answers(houses, penguins):
    def with_distance(terms):
        return smf.ols(f"PriceUnitArea ~ np.log(Distance2MRT) + {terms}", houses).fit()

    def mass_with(name):
        return smf.ols(f"body_mass_g ~ species + C({name})", penguins).fit()

    houses["band"] = np.digitize(houses["NumConvenStores"], [3, 6])
    number = with_distance("NumConvenStores")
    straight = smf.ols("PriceUnitArea ~ Distance2MRT + HouseAge", houses).fit()
    curve = with_distance("HouseAge + I(HouseAge**2)").params
    parabola = np.polynomial.Polynomial([0, curve["HouseAge"], curve["I(HouseAge ** 2)"]])
    return {
        "stores_slope": number.params["NumConvenStores"],
        "anova_coefficients": anova_coefficients,
        "steps_f": with_distance("C(NumConvenStores)").compare_f_test(number)[0],
        "high_minus_low": with_distance("C(band)").params["C(band)[T.2]"],
        "reset_f": linear_reset(straight, power=3, use_f=True).fvalue,
        "cheapest_age": parabola.deriv().roots()[0],
        "missing": min(["island", "sex", "year"], key=lambda name: mass_with(name).ssr),
    }


def test_keys_agree_with_statsmodels():
    assert_keys("09_model_building", answers)
