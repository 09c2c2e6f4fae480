"""Coefficients as percentages, against lecture 2's Table 7.5 and statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm

import mlr_teach as mlr
from tests.widgets.helpers import check_corners

APTS = mlr.load("sc_apartments")


@pytest.fixture(scope="module")
def widget():
    return mlr.widgets.percentage()


@pytest.mark.parametrize(
    ("coefficient", "beta", "difference"),
    [
        ("Dist2MRT.kilo", -0.1445122, 5),
        ("HouseAge", -0.0075712, 40),
        ("geo.groupTRUE", 0.1825871, 1),
        ("Dist2MRT.kilo", -0.1445122, -5),
        ("geo.groupTRUE", 0.1825871, -1),
    ],
)
def test_percentages_follow_from_the_lectures_table(widget, coefficient, beta, difference):
    n = widget.set(difference=difference, coefficient=coefficient).numbers
    assert n.shortcut == pytest.approx(100 * beta * difference, rel=1e-5)
    assert n.exact == pytest.approx(100 * (np.exp(beta) ** difference - 1), rel=1e-5)
    ends = sm.OLS(widget.fit.y, widget.fit.X).fit().conf_int().loc[coefficient]
    assert [n.lower, n.upper] == pytest.approx(sorted(100 * (np.exp(ends * difference) - 1)))


def test_the_sentence_gives_both_figures(widget):
    sentence = widget.set(coefficient="geo.groupTRUE", difference=1).sentence
    assert "+20.0%" in sentence and "+18.3%" in sentence
    assert "the same: 0%" in widget.set(difference=0).sentence


def test_the_slider_covers_only_differences_that_the_data_hold(widget):
    slider = widget.reset().controls["difference"]
    for name, most, step in [
        ("HouseAge", 43, 1),
        ("geo.groupTRUE", 1, 1),
        ("Dist2MRT.kilo", 6.4, 0.1),
    ]:
        widget.set(difference=slider.min).controls["coefficient"].value = name
        assert (slider.min, slider.max, slider.step, slider.value) == (-most, most, step, 1)
        assert (widget.numbers.coefficient, widget.numbers.difference) == (name, 1)
        for end in (-most, most):
            assert widget.set(difference=end).numbers.exact > -100


@pytest.mark.filterwarnings("error")
def test_offers_only_the_coefficients_that_have_a_plain_reading():
    fit = mlr.lm("log(price) ~ city * nbath + nbed + I(nbed^2) + pets + log(sqft)", APTS)
    widget = mlr.widgets.percentage(fit)
    offered = [name for _, name in widget.controls["coefficient"].options]
    assert offered == [*fit.columns["pets"], "log(sqft)"]
    check_corners(widget)


@pytest.mark.parametrize(
    "formula",
    ["price ~ sqft", "log10(price) ~ sqft", "log(price) ~ 0 + city", "log(price) ~ poly(sqft, 2)"],
)
def test_refuses_a_fit_with_no_percentage_to_read(formula):
    with pytest.raises(ValueError, match="no coefficient to read as a percentage"):
        mlr.widgets.percentage(mlr.lm(formula, APTS))
