"""The pairs plot."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import mlr_teach as mlr
from mlr_teach import plots
from mlr_teach.plots.groups import levels_of
from tests.plots.awkward import table
from tests.plots.helpers import points, texts


def test_scatters_histograms_correlations_and_labels():
    data = table()
    axes = np.reshape(plots.pairs(data, labels={"y": "Rent ($)"}).axes, (3, 3))
    assert_allclose(points(axes[2, 0]), data[["x0", "y"]])
    assert sum(bar.get_height() for bar in axes[1, 1].patches) == 60
    assert texts(axes[0, 2].texts) == [f"r = {np.corrcoef(data.x0, data.y)[0, 1]:.2f}"]
    assert axes[2, 0].get_ylabel() == axes[2, 2].get_xlabel() == r"Rent (\$)"


def test_groups_come_in_the_order_of_a_models_levels():
    names = ["Zaire", "B", "Éire", "b", "Fiji"]
    assert levels_of(pd.Series(names)) == ["b", "B", "Éire", "Fiji", "Zaire"]  # R's sort


def test_rows_with_no_group_are_still_drawn():
    penguins = mlr.load("penguins")
    fig = plots.pairs(penguins, ["bill_length_mm", "year"], hue="sex")
    assert texts(fig.legends[0].get_texts()) == ["female", "male", "(missing)"]
    assert sum(bar.get_height() for bar in fig.axes[3].patches) == len(penguins)


def test_constant_empty_and_dated_columns_get_no_false_correlation():
    days = pd.date_range("2020", periods=60, tz="UTC")
    fig = plots.pairs(table()[["y"]].assign(same=0.1, empty=np.nan, day=days))
    fig.draw_without_rendering()
    assert [k for k, ax in enumerate(fig.axes) if ax.texts] == [3]


def test_too_many_columns_are_refused_with_a_remedy():
    with pytest.raises(ValueError, match=r"not 41.*columns="):
        plots.pairs(table(p=40))
