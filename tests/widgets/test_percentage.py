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
    ("coefficient", "beta", "share", "difference"),
    [
        ("Dist2MRT.kilo", -0.1445122, 78, 5),
        ("HouseAge", -0.0075712, 93, 40),
        ("geo.groupTRUE", 0.1825871, 15, 1),
        ("Dist2MRT.kilo", -0.1445122, -78, -5),
        ("geo.groupTRUE", 0.1825871, -100, -1),
    ],
)
def test_percentages_follow_from_the_lectures_table(widget, coefficient, beta, share, difference):
    n = widget.set(share=share, coefficient=coefficient).numbers
    assert n.shortcut == pytest.approx(100 * beta * difference, rel=1e-5)
    assert n.exact == pytest.approx(100 * (np.exp(beta) ** difference - 1), rel=1e-5)
    ends = sm.OLS(widget.fit.y, widget.fit.X).fit().conf_int().loc[coefficient]
    assert [n.lower, n.upper] == pytest.approx(sorted(100 * (np.exp(ends * difference) - 1)))


def test_the_sentence_gives_both_figures(widget):
    sentence = widget.set(coefficient="geo.groupTRUE", share=100).sentence
    assert "+20.0%" in sentence and "+18.3%" in sentence
    assert "the same: 0%" in widget.set(share=0).sentence


@pytest.mark.parametrize(
    ("name", "least", "most"),
    [("HouseAge", 1, 43), ("geo.groupTRUE", 1, 1), ("Dist2MRT.kilo", 0.1, 6.4)],
)
def test_the_slider_covers_only_differences_that_the_data_hold(widget, name, least, most):
    found = [widget.set(coefficient=name, share=s).numbers.difference for s in (-100, 2, 100)]
    assert found == [-most, least, most]


def test_it_starts_at_one_kilometre(widget):
    n = widget.reset().numbers
    assert (n.coefficient, n.difference) == ("Dist2MRT.kilo", 1)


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
