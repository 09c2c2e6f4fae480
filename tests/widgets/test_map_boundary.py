import numpy as np
import pytest
import statsmodels.formula.api as smf

import mlr_teach as mlr
from tests.widgets.helpers import check_state

SALES = mlr.load("real_estate")
FULL = "PriceUnitArea ~ HouseAge + NumConvenStores + C(TransactionYear) + Distance2MRT + box"


@pytest.fixture(scope="module")
def widget():
    return mlr.widgets.map_boundary()


def test_it_starts_at_the_lectures_boundary(widget):
    assert widget.reset().numbers.coefficient == pytest.approx(7.5447005)
    assert f"to {widget.set(longitude=121.537).numbers.coefficient:.1f}," in widget.demo.answer


@pytest.mark.parametrize(("east", "north"), [(121.521, 24.964), (121.549, 24.96), (121.5, 24.99)])
def test_the_numbers_match_statsmodels(widget, east, north):
    rows = SALES.assign(box=1 * ((SALES.Longitude > east) & (SALES.Latitude > north)))
    raw, full = (smf.ols(formula, rows).fit() for formula in ("PriceUnitArea ~ box", FULL))
    n = widget.set(longitude=east, latitude=north).numbers
    assert [n.inside, n.gap, n.coefficient, n.r2] == pytest.approx(
        [rows.box.sum(), raw.params["box"], full.params["box"], full.rsquared]
    )
    assert n.margins == pytest.approx([np.ptp(f.conf_int().loc["box"]) / 2 for f in (raw, full)])


@pytest.mark.parametrize(("east", "north", "word"), [(121.47, 24.93, "Every"), (121.57, 25, "No")])
def test_a_single_group_is_explained(widget, east, north, word):
    widget.set(longitude=east, latitude=north)
    assert widget.sentence.startswith(f"{word} sale is inside the box")


def test_no_corner_puts_a_point_off_the_axes(widget):
    for east, north in np.random.default_rng(0).uniform([121.47, 24.93], [121.57, 25.02], (100, 2)):
        check_state(widget.set(longitude=east, latitude=north))
