"""Plots of coefficients and of model choice show the numbers that they are given."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import mlr_teach as mlr
from mlr_teach import plots
from tests.plots.awkward import awkward
from tests.plots.helpers import hint, points, segments, texts

APTS = mlr.load("sc_apartments")
FORMULA = "price ~ nbath + nbed + sqft"
FIT, PEER = mlr.lm(FORMULA, APTS), smf.ols(FORMULA, APTS).fit()
LARGE = mlr.lm(FORMULA + " + city + pets", APTS)


def test_coefficients():
    ax = plots.coefficients(FIT, level=0.9)
    assert texts(ax.get_yticklabels()) == ["nbath", "nbed", "sqft"]
    assert_allclose(points(ax)[:, 0], PEER.params[1:])
    assert_allclose(segments(ax)[:, :, 0], PEER.conf_int(0.1)[1:])


def test_an_aliased_coefficient_is_named_and_gets_no_panel():
    fit = awkward("aliased")
    assert texts(plots.coefficients(fit).texts)[1] == "aliased"
    assert len(plots.added_variables(fit).axes) == 3


def test_added_variable_names_the_rows_that_move_the_slope_most():
    ax = plots.added_variable(FIT, "sqft")
    x, y = (smf.ols(f"{name} ~ nbath + nbed", APTS).fit().resid for name in ("sqft", "price"))
    assert_allclose(points(ax).T, [x, y], atol=1e-8)
    moves = np.abs(PEER.get_influence().dfbeta[:, 3])
    assert texts(ax.texts) == [str(row) for row in np.argsort(-moves)[:3]]


def test_each_added_variable_line_has_its_coefficient_as_slope():
    slopes = [np.polyfit(*ax.lines[0].get_data(), 1)[0] for ax in plots.added_variables(FIT).axes]
    assert_allclose(slopes, PEER.params[1:])


def test_vif():
    expected = np.diag(np.linalg.inv(APTS[["nbath", "nbed", "sqft"]].corr()))
    assert_allclose([bar.get_width() for bar in plots.vif(FIT).patches], expected)


def test_boxcox():
    result = mlr.boxcox(FIT)
    ax = plots.boxcox(result)
    assert_allclose(ax.lines[0].get_data(), [result.profile.index, result.profile])
    assert_allclose(ax.patches[0].get_bbox().intervalx, result.interval)


def test_compare_marks_the_best_model_whichever_way_the_measure_runs():
    table = mlr.compare({"small": FIT, "large": LARGE})
    for ax, measure in zip(plots.compare(table, ["aic", "r2"]).axes, ["aic", "r2"], strict=True):
        assert_allclose(ax.lines[0].get_xdata(), table[measure])
        assert ax.lines[1].get_xdata() == [table.loc["large", measure]]


@pytest.mark.parametrize("criterion", ["aic", "bic", "p"])
def test_step(criterion):
    result = mlr.step(LARGE, direction="forward", criterion=criterion)
    assert_allclose(plots.step(result).lines[0].get_xdata(), result.path[criterion])


@pytest.mark.parametrize(("measure", "best"), [("bic", min), ("cp", min), ("adj_r2", max)])
def test_best_subsets(measure, best):
    table = mlr.best_subsets(LARGE)
    ax = plots.best_subsets(table, measure)
    assert_allclose(ax.lines[0].get_data(), [table.index, table[measure]])
    assert ax.lines[1].get_ydata() == [best(table[measure])]
    assert "sqft" in hint(ax)


def test_bootstrap():
    result = mlr.bootstrap(FIT, resamples=200, seed=1)
    ax = plots.bootstrap(result, "sqft")
    assert sum(bar.get_height() for bar in ax.patches) == 200
    expected = [PEER.params["sqft"], *np.quantile(result.draws["sqft"], [0.025, 0.975])]
    assert_allclose([line.get_xdata()[0] for line in ax.lines], expected)
