"""Plots of data and of fitted models."""

from mlr_teach.plots.style import use_style

__all__ = ["use_style"]
