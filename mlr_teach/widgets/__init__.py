"""Pictures that follow the hand. `mlr.widgets.drag_a_point()` shows one; NAMES lists them all.

Each widget is one file, a subclass of `base.Widget`, imported when it is first asked for.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

NAMES = (
    "first_slider",
    "guess_the_fit",
    "plane",
    "baseline",
    "coverage",
    "t_tails",
    "intervals",
    "term_order",
    "noise_predictors",
    "drag_a_point",
    "break_an_assumption",
    "group_slopes",
    "number_or_factor",
    "pick_terms",
    "correlation",
    "map_boundary",
    "box_cox",
    "percentage",
    "resample",
)


def __getattr__(name: str) -> Any:
    if name not in NAMES:
        raise AttributeError(f"There is no widget {name!r}. Choose from {', '.join(NAMES)}.")
    return _widget_in(import_module(f"{__name__}.{name}"), name)


def __dir__() -> list[str]:
    return ["NAMES", *NAMES]


def _widget_in(module: ModuleType, name: str) -> Any:
    """The class that a widget's file defines: drag_a_point.py has DragAPoint."""
    return getattr(module, name.title().replace("_", ""))


class _Package(ModuleType):
    """Importing drag_a_point.py would make `widgets.drag_a_point` the file. Keep it the widget."""

    def __setattr__(self, name: str, value: Any) -> None:
        is_file = name in NAMES and isinstance(value, ModuleType)
        super().__setattr__(name, _widget_in(value, name) if is_file else value)


sys.modules[__name__].__class__ = _Package
