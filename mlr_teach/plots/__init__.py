"""Plots of data and of fitted models.

A single plot takes `ax=` and returns its Axes, so `.set(xlabel="Area (ft²)")` adds units.
`pairs`, `diagnostics`, `added_variables` and `compare` have several panels, and return the Figure.
"""

from mlr_teach.plots.assumptions import diagnostics, qq, residual_order, residuals, scale_location
from mlr_teach.plots.effects import effect
from mlr_teach.plots.estimates import added_variable, added_variables, bootstrap, coefficients
from mlr_teach.plots.influential import cooks_distance, leverage
from mlr_teach.plots.pairwise import pairs
from mlr_teach.plots.selection import best_subsets, boxcox, compare, step, vif
from mlr_teach.plots.style import use_style

__all__ = [
    "added_variable",
    "added_variables",
    "best_subsets",
    "bootstrap",
    "boxcox",
    "coefficients",
    "compare",
    "cooks_distance",
    "diagnostics",
    "effect",
    "leverage",
    "pairs",
    "qq",
    "residual_order",
    "residuals",
    "scale_location",
    "step",
    "use_style",
    "vif",
]
