import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

from tests.grading.helpers import assert_keys


def answers(penguins, cars):
    def gaps(response, baseline, others):
        formula = f"{response} ~ C(species, Treatment('{baseline}')) + {others}"
        found = smf.ols(formula, penguins).fit().params.filter(like="species")
        return found.rename(lambda name: name.partition("[T.")[2].rstrip("]"))

    wide = smf.ols("body_mass_g ~ species + island + sex + flipper_length_mm", penguins)
    bills = gaps("bill_length_mm", "Gentoo", "flipper_length_mm")
    car_fit = smf.ols("np.log(price) ~ driveWheels + np.log(horsepower)", cars).fit()
    three = pd.DataFrame({"driveWheels": ["fwd", "rwd", "fwd"], "horsepower": [80, 80, 120]})
    plain, rear, powerful = np.exp(car_fit.predict(three))
    return {
        "n_columns": wide.exog.shape[1],
        "dummies": lambda values, base: pd.get_dummies(values, dtype=int).drop(columns=base),
        "over_adelie": gaps("body_mass_g", "Adelie", "sex + flipper_length_mm"),
        "gentoo_chinstrap": gaps("body_mass_g", "Chinstrap", "sex + flipper_length_mm")["Gentoo"],
        "positive": bills.index[bills > 0],
        "rear_percent": 100 * (rear - plain) / plain,
        "power_percent": 100 * (powerful - plain) / plain,
    }


def test_keys_agree_with_statsmodels():
    assert_keys("03_dummies_and_interpretation", answers)
