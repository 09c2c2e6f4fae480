import numpy as np
import pytest
from scipy import stats

import mlr_teach as mlr
from tests.widgets.helpers import check_corners, corners


def test_it_starts_at_the_lectures_test_of_bedrooms():
    n = mlr.widgets.t_tails().numbers
    assert (n.t, n.df, round(n.p, 4)) == (1.895, 206, 0.0595)


def test_the_p_value_and_the_rejection_rule_agree_with_scipy():
    widget = mlr.widgets.t_tails()
    for state in corners(widget, most=10):
        for t in (state["t"], state["t"] / 3):
            n, law = widget.set(**state | {"t": t}).numbers, stats.t(state["df"])
            areas = {"less": law.cdf(t), "greater": law.sf(t), "two-sided": 2 * law.sf(abs(t))}
            assert n.p == pytest.approx(areas[state["alternative"]])
            assert len(n.sides) * law.sf(n.critical) == pytest.approx(n.alpha)
            past = any(side * t > n.critical for side in n.sides)
            assert ("you reject" in widget.sentence) == past


@pytest.mark.parametrize("alternative", ["less", "two-sided", "greater"])
@pytest.mark.parametrize("t", [-1.2, 0.0, 1.895])
def test_the_shaded_area_is_the_p_value(t, alternative):
    widget = mlr.widgets.t_tails().set(t=t, alternative=alternative)
    (shaded,) = widget.scene.panels[0].patches
    x, y = shaded.get_xy().T
    assert np.abs(np.diff(x)) @ (y[1:] + y[:-1]) / 2 == pytest.approx(widget.numbers.p, abs=1e-3)


def test_the_axis_holds_a_large_t_of_your_own():
    widget = mlr.widgets.t_tails(mlr.lm("body_mass_g ~ flipper_length_mm", mlr.load("penguins")))
    assert (widget.numbers.t, widget.numbers.df) == pytest.approx((32.72, 340), abs=0.01)  # R's
    check_corners(widget)
