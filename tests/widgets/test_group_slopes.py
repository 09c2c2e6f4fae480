import numpy as np
import pytest
import statsmodels.formula.api as smf

import mlr_teach as mlr
from tests.widgets.helpers import check_corners

APTS = mlr.load("sc_apartments")
PARALLEL = "np.log(price) ~ city + nbath + nbed + np.log(sqft) + pets"
CITIES = ("Charleston", "Columbia", "Greenville", "Rock Hill")


@pytest.fixture(scope="module")
def widget():
    return mlr.widgets.group_slopes()


def test_with_nothing_ticked_the_lines_share_the_additive_slope(widget):
    oracle, n = smf.ols(PARALLEL, APTS).fit(), widget.set(own=()).numbers
    assert n.slopes == pytest.approx([oracle.params["np.log(sqft)"]] * 4)
    assert n.intervals[2] == pytest.approx(oracle.conf_int().loc["np.log(sqft)"].to_numpy())


@pytest.mark.parametrize("own", [CITIES, CITIES[1:], CITIES[:3]])
def test_three_or_four_ticks_give_the_lectures_slopes_and_the_joint_test(widget, own):
    n = widget.set(own=own).numbers
    assert n.slopes == pytest.approx([0.629, 0.370, 0.483, 0.556], abs=5e-4)
    assert (n.extra, n.F, n.p) == pytest.approx((3, 1.897, 0.131), abs=5e-4)
    assert "joint test" in widget.sentence


@pytest.mark.parametrize("city", CITIES)
def test_one_tick_adds_one_product(widget, city):
    data = APTS.assign(product=np.log(APTS["sqft"]) * (APTS["city"] == city))
    oracle, n = smf.ols(f"{PARALLEL} + product", data).fit(), widget.set(own=(city,)).numbers
    assert (n.sse, n.p) == pytest.approx((oracle.ssr, oracle.pvalues["product"]))
    assert n.slopes[CITIES.index(city)] == pytest.approx(
        oracle.params["np.log(sqft)"] + oracle.params["product"]
    )


def test_a_users_own_fit_gives_each_groups_own_line():
    penguins = mlr.load("penguins").dropna()
    widget = mlr.widgets.group_slopes(mlr.lm("bill_depth_mm ~ bill_length_mm * species", penguins))
    check_corners(widget)
    n = widget.set(own=("Adelie", "Chinstrap", "Gentoo")).numbers
    for line, (_, rows) in zip(n.lines, penguins.groupby("species"), strict=True):
        x = rows["bill_length_mm"]
        assert line == pytest.approx(
            np.polyval(np.polyfit(x, rows["bill_depth_mm"], 1), [x.min(), x.max()])
        )


@pytest.mark.parametrize(
    "right",
    [
        "city + sqft",
        "nbed * sqft",
        "city * pets",
        "city + city:sqft",
        "sqft + city:sqft",
        "0 + city * sqft",
        "city * poly(sqft, 2)",
        "city * (sqft + nbed)",
    ],
)
def test_a_model_without_one_line_a_group_is_refused(right):
    with pytest.raises(ValueError, match="one interaction"):
        mlr.widgets.group_slopes(mlr.lm(f"price ~ {right}", APTS))
