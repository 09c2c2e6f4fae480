"""The diagnostic plots put their points where R and statsmodels do."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy.stats import norm
from statsmodels.nonparametric.smoothers_lowess import lowess

import mlr_teach as mlr
from mlr_teach import plots
from tests.plots.awkward import awkward
from tests.plots.helpers import hint, lines, points, segments, texts

APTS = mlr.load("sc_apartments")
FIT = mlr.lm("log(price) ~ city + nbath + nbed + log(sqft) + pets", APTS)
PEER = smf.ols("np.log(price) ~ city + nbath + nbed + np.log(sqft) + pets", APTS).fit()
R = PEER.get_influence().resid_studentized_internal
H = PEER.get_influence().hat_matrix_diag
D = PEER.get_influence().cooks_distance[0]


def largest(values):
    return [str(row) for row in np.argsort(-np.abs(np.asarray(values)))[:3]]


def test_residuals_against_fitted_values():
    ax = plots.residuals(FIT)
    assert_allclose(points(ax).T, [PEER.fittedvalues, PEER.resid], atol=1e-10)
    assert texts(ax.texts) == largest(PEER.resid)
    x, y = lines(ax, "lowess")[0].T
    assert_allclose(y, lowess(PEER.resid, PEER.fittedvalues, xvals=x), atol=1e-3)  # interpolated


def test_residuals_against_a_column_and_in_order():
    assert_allclose(points(plots.residuals(FIT, "sqft")).T, [APTS.sqft, PEER.resid], atol=1e-10)
    assert_allclose(points(plots.residual_order(FIT)).T, [APTS.index, PEER.resid], atol=1e-10)


def test_residuals_against_a_factor_that_the_model_lacks():
    ax = plots.residuals(mlr.lm("price ~ sqft", APTS), against="city")
    means = smf.ols("price ~ sqft", APTS).fit().resid.groupby(APTS.city).mean()
    assert texts(ax.get_xticklabels()) == list(means.index)
    assert_allclose(segments(ax)[:, 0, 1], means)


def test_qq_has_the_positions_and_quartile_line_of_r():
    ax = plots.qq(FIT)
    normal = norm.ppf((np.arange(FIT.n) + 0.5) / FIT.n)
    assert_allclose(points(ax).T, [normal, np.sort(R)], atol=1e-10)
    heights = np.interp(norm.ppf([0.25, 0.75]), *ax.lines[0].get_data())
    assert_allclose(heights, np.quantile(R, [0.25, 0.75]))
    assert texts(ax.texts) == largest(R)


def test_qq_of_a_small_sample_uses_the_other_rule_of_r():
    from_r = [-1.4342002, -0.8524950, -0.4727891, -0.1525060]  # qnorm(ppoints(8))
    assert_allclose(points(plots.qq(awkward("8 rows")))[:4, 0], from_r, atol=1e-7)


def test_scale_location():
    expected = [PEER.fittedvalues, np.sqrt(np.abs(R))]
    assert_allclose(points(plots.scale_location(FIT)).T, expected, atol=1e-9)


def test_leverage_and_the_contours_of_cooks_distance():
    ax = plots.leverage(FIT)
    assert_allclose(points(ax).T, [H, R], atol=1e-10)
    assert texts(ax.texts)[-3:] == largest(D)
    h, r = lines(ax, "D = 0.5")[0].T
    assert_allclose(r**2 / len(PEER.params) * h / (1 - h), 0.5)


def test_cooks_distance():
    ax = plots.cooks_distance(FIT)
    assert_allclose(points(ax).T, [APTS.index, D], atol=1e-12)
    assert texts(ax.texts) == ["4/n", *largest(D)]


def test_each_of_the_four_panels_says_what_to_look_for():
    assert [hint(ax)[:4] for ax in plots.diagnostics(FIT).axes] == ["Look"] * 4


def test_rows_keep_their_labels_when_others_are_dropped():
    data = APTS.rename(index="flat {}".format)
    data.loc["flat 0", "sqft"], data.loc["flat 9", "price"] = np.nan, 90_000
    assert texts(plots.residuals(mlr.lm("price ~ sqft", data)).texts)[0] == "flat 9"


@pytest.mark.parametrize(
    "plot", [plots.qq, plots.scale_location, plots.leverage, plots.cooks_distance]
)
def test_a_row_with_leverage_one_is_left_out_and_counted(plot):
    ax = plot(awkward("leverage 1"))
    assert len(points(ax)) == 59
    assert "Not shown: 1 row with leverage 1." in hint(ax)


def test_a_perfect_fit_shows_no_pattern_in_its_rounding_error():
    with pytest.raises(ValueError, match="perfect"):
        plots.diagnostics(awkward("perfect"))
    assert not plt.get_fignums()
    assert not points(plots.residuals(awkward("perfect")))[:, 1].any()


def test_a_plot_uses_the_given_axes_and_leaves_the_style_as_it_was():
    before = dict(plt.rcParams)
    ax = plt.subplots()[1]
    assert plots.qq(FIT, ax=ax) is ax
    assert len(plt.get_fignums()) == 1
    assert dict(plt.rcParams) == before


def test_a_new_title_stays_clear_of_the_hint():
    ax = plots.qq(FIT)
    title = ax.set_title("My own", loc="left")
    ax.figure.draw_without_rendering()
    assert not title.get_window_extent().overlaps(ax.child_axes[0].xaxis.label.get_window_extent())
