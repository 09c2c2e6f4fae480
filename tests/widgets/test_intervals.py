import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import mlr_teach as mlr
from tests.widgets.helpers import check_corners, corners

APTS = mlr.load("sc_apartments")


def ends(widget):
    n = widget.numbers
    return [n.predicted, n.ci_lower, n.ci_upper, n.pi_lower, n.pi_upper]


def test_it_starts_at_the_lectures_apartment():
    expected = [1040.545, 1234.266, 745.099, 1723.675]
    assert ends(mlr.widgets.intervals())[1:] == pytest.approx(expected, abs=5e-4)


def test_every_corner_agrees_with_statsmodels_and_stays_on_the_axes():
    peer = smf.ols("np.log(price) ~ city + nbath + nbed + np.log(sqft) + pets", APTS).fit()
    widget = mlr.widgets.intervals()
    bottom, top = widget.scene.panels[0].get_ylim()
    for state in corners(widget, most=12):
        row = peer.get_prediction(pd.DataFrame([state])).summary_frame().iloc[0]
        assert ends(widget.set(**state)) == pytest.approx(list(np.exp(row.drop("mean_se"))))
        assert widget.numbers.omega == pytest.approx(row["mean_se"] ** 2 / peer.scale)
        assert bottom < widget.numbers.bands.min() < widget.numbers.bands.max() < top


def test_a_hidden_extrapolation_is_named():
    widget = mlr.widgets.intervals()
    usual = widget.numbers
    assert "extrapolation" not in widget.set(sqft=600).sentence
    assert "extrapolation" in widget.set(nbed=5).sentence
    odd = widget.numbers
    assert 3 < (odd.ci_upper - odd.ci_lower) / (usual.ci_upper - usual.ci_lower) < 4
    assert 1.15 < (odd.pi_upper - odd.pi_lower) / (usual.pi_upper - usual.pi_lower) < 1.25


@pytest.mark.parametrize(
    ("formula", "name", "words"),
    [
        ("body_mass_g ~ species * flipper_length_mm + factor(year)", "penguins", "mean body_mass"),
        ("log(PriceUnitArea) ~ log(Distance2MRT)", "real_estate", "median PriceUnitArea"),
        ("1/price ~ poly(sqft, 2) + nbed", "sc_apartments", "mean 1"),
    ],
)
def test_a_fit_of_your_own(formula, name, words):
    widget = mlr.widgets.intervals(mlr.lm(formula, mlr.load(name)))
    assert words in widget.sentence
    check_corners(widget)


def test_predictors_without_a_control_stay_typical():
    peer = smf.ols("price ~ sqft + nbed + city", APTS).fit()
    widget = mlr.widgets.intervals(mlr.lm("price ~ sqft + nbed + city", APTS), vary=["nbed"])
    row = pd.DataFrame(
        [{"nbed": 4, "sqft": APTS["sqft"].quantile(0.5, "higher"), "city": "Charleston"}]
    )
    assert widget.set(nbed=4).numbers.predicted == pytest.approx(peer.predict(row)[0])


def test_a_row_that_the_formula_cannot_take_is_explained():
    widget = mlr.widgets.intervals(mlr.lm("price ~ sqft + log(nbed - nbath + 1)", APTS))
    assert widget.set(nbed=1, nbath=3).numbers is None
    assert "Move a control" in widget.sentence


def test_a_fit_with_no_number_to_slide_is_refused():
    with pytest.raises(ValueError, match="must be a number"):
        mlr.widgets.intervals(mlr.lm("price ~ city", APTS))
    with pytest.raises(ValueError, match="area"):
        mlr.widgets.intervals(vary=["area"])
