"""The model that the widgets of lessons 04 to 06 show, unless they are given another."""

from mlr_teach.data import load
from mlr_teach.regression import Fit, lm
from mlr_teach.regression.aliasing import explanation
from mlr_teach.regression.nested import require_residuals


def rents_or(fit: Fit | None) -> Fit:
    """The fit, if it has an estimate of σ and of every coefficient; given none, lecture 1's."""
    if fit is None:
        return lm("log(price) ~ city + nbath + nbed + log(sqft) + pets", load("sc_apartments"))
    require_residuals(fit, "This widget")
    if fit.aliased:
        raise ValueError(explanation(fit))
    return fit
