"""What every widget shares. A widget says what to compute, draw and say; this does the rest."""

import base64
import weakref
from collections.abc import Callable, Hashable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import lru_cache, partial
from numbers import Real
from types import SimpleNamespace
from typing import Any, ClassVar

import ipywidgets as ipw
import numpy as np
import pandas as pd

from mlr_teach.plots.checksum import describe_figure
from mlr_teach.widgets.axis import on_notch
from mlr_teach.widgets.canvas import Canvas, runs
from mlr_teach.widgets.cells import close_on_rerun
from mlr_teach.widgets.controls import mute_echo, put, reading
from mlr_teach.widgets.saving import MARK
from mlr_teach.widgets.scene import NARROW, Scene, Size
from mlr_teach.widgets.still import captioned

Numbers = SimpleNamespace
Move = Callable[[Numbers], None]


class Impossible(ValueError):
    """Raised by `compute` when the controls ask for what cannot be. The message goes on screen."""


@dataclass(frozen=True)
class Demo:
    """How to use a widget in front of a class. All plain text."""

    title: str
    lesson: str
    question: str
    answer: str
    moves: tuple[str, ...]
    point: str
    minutes: int


class Widget(ipw.VBox):
    """Controls, a picture and a sentence, all a function of the controls' values.

    `widget.set(x=3)` moves a control, `widget.numbers` holds the results, and `widget.png()` is
    the picture.
    """

    demo: ClassVar[Demo]
    panels: tuple[float, ...] = (1,)  # the panels' relative widths
    height: float = 320  # in pixels
    drags: tuple[str, ...] = ()  # the two sliders that dragging on the first panel moves
    redraws: tuple[str, ...] = ()  # controls that change the background: `draw` gets their values

    def compute(self, *args: Any, **values: Any) -> Numbers:
        """The statistics, from the controls' values."""
        raise NotImplementedError

    def draw(self, *panels: Any, **kwargs: Any) -> Move:
        """Draw the background, make the moving artists, and return a function that moves them."""
        raise NotImplementedError

    def describe(self, n: Numbers) -> str:
        """What these numbers mean, in a sentence or two."""
        raise NotImplementedError

    def tabulate(self, n: Numbers) -> pd.DataFrame | None:
        """A small table of formatted text to go under the picture, if one is wanted."""
        return None

    def drag(self, x: float, y: float) -> tuple[float, float]:
        """The values for the two dragged sliders when the pointer is at (x, y) on the axes."""
        return x, y

    def __init__(self, **controls: Any) -> None:
        self.controls, self.canvas = controls, Canvas()
        self._start, self._setting = self.values, False
        self._shown: Callable[[], Scene | None] = lambda: None
        reset = ipw.Button(description="Reset", _dom_classes=["mlr-reset"])
        self.bar = ipw.Box([*controls.values(), reset], _dom_classes=["mlr-controls"])
        super().__init__([self.bar, self.canvas], _dom_classes=["mlr-widget"])
        self._refresh()
        reset.on_click(lambda _: self.reset())
        for control in controls.values():
            control.observe(self._follow_control, "value")
            mute_echo(control)
        self.canvas.observe(self._refresh, "size")
        self.canvas.observe(self._follow_pointer, "pointer")
        self.canvas.observe(self._follow_arrows, "arrows")
        close_on_rerun(self)

    @property
    def values(self) -> dict[str, Any]:
        """Where the controls stand."""
        return {name: reading(control) for name, control in self.controls.items()}

    @property
    def scene(self) -> Scene:
        """The figure for the present values and size."""
        return self._scene_for(self.values)

    @property
    def is_narrow(self) -> bool:
        """Whether the window is so narrow that a legend needs fewer columns."""
        return Size(*self.canvas.size).width < NARROW

    def set(self, **values: Any) -> "Widget":
        """Move some controls, and draw once."""
        if unknown := [name for name in values if name not in self.controls]:
            raise ValueError(f"There is no control {unknown[0]!r}. Try {', '.join(self.controls)}.")
        with ExitStack() as later:  # the picture goes out first, and the controls catch up
            self._setting = True
            try:
                for name, value in values.items():
                    later.enter_context(self.controls[name].hold_sync())
                    put(self.controls[name], value)
            finally:
                self._setting = False
                self._refresh()
        return self

    def reset(self) -> "Widget":
        """Put the controls back where they began."""
        return self.set(**self._start)

    def png(self) -> bytes:
        """The picture as it stands, with its table and sentence."""
        self._refresh()
        table = "" if self.table is None else self.table.to_string()
        note = "A still picture. Run the cell in JupyterLab to move it."
        return captioned(self.scene.picture(), self.sentence, table, note)

    def _scene_for(self, values: dict[str, Any]) -> Scene:
        view = {name: values[name] for name in self.redraws}
        return _scene(self, Size(*self.canvas.size), **view)

    def _refresh(self, _: Any = None) -> None:
        scene, self._drawn = self.scene, self.values
        self.numbers: Any
        try:
            self.numbers = self.compute(**self._drawn)
        except Impossible as reason:
            self.numbers, self.sentence, self.table = None, str(reason), None
            layer = scene.notice(self.sentence)
        else:
            self.sentence, self.table = self.describe(self.numbers), self.tabulate(self.numbers)
            layer = scene.frame(self.numbers)
        with self.canvas.hold_sync():
            if scene is not self._shown():
                self._show_background(scene)
            self.canvas.frame = {
                "number": self.canvas.frame.get("number", 0) + 1,
                "runs": runs(layer),
                "sentence": self.sentence,
                "table": [] if self.table is None else _rows(self.table),
                "impossible": self.numbers is None,
            }

    def _show_background(self, scene: Scene) -> None:
        self._shown = weakref.ref(scene)
        hint = " Drag on the picture, or use the arrow keys." if self.drags else ""
        self.canvas.background = {
            "height": scene.background.shape[0],
            "width": scene.background.shape[1],
            "runs": runs(scene.background),
            "handle": scene.first_panel() if self.drags else None,
            "label": f"{self.demo.title}.{hint}",
        }

    def _follow_control(self, _: Any) -> None:
        if not self._setting and self.values != self._drawn:
            self._refresh()

    def _follow_pointer(self, change: Any) -> None:
        self._slide_to(self.drag(*self.scene.to_data(*change.new[:2])))

    def _follow_arrows(self, change: Any) -> None:
        sliders = [self.controls[name] for name in self.drags]
        steps = np.subtract(change.new, change.old)
        self._slide_to([s.value + k * s.step for s, k in zip(sliders, steps, strict=True)])

    def _slide_to(self, targets: Any) -> None:
        """Put each dragged slider on its nearest notch. Sliders stop at their own ends."""
        values = {}
        for name, target in zip(self.drags, targets, strict=True):
            values[name] = on_notch(target, self.controls[name].min, self.controls[name].step)
        self.set(**values)

    def __repr__(self) -> str:
        numbers = vars(self.numbers) if self.numbers else {}
        key = [
            f"{k} = {round(float(v), 9) + 0:.4g}" for k, v in numbers.items() if isinstance(v, Real)
        ]
        return "\n".join([f"{self.demo.title}: {', '.join(key)}", self.sentence])

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data = super()._repr_mimebundle_(**kwargs)
        data["image/png"] = base64.b64encode(self.png()).decode()
        data["text/plain"] = f"{self!r}\n{describe_figure(self.scene.figure)}"
        return data, {"image/png": {"width": Size(*self.canvas.size).width}, MARK: 1}


@lru_cache(maxsize=16)
def _scene(widget: Widget, size: Size, /, **view: Hashable) -> Scene:
    """Figures are kept here alone, so their number is bounded however many widgets are made."""
    return Scene(partial(widget.draw, **view), widget.panels, widget.height, size)


def _rows(table: pd.DataFrame) -> list[list[str]]:
    heading = [table.index.name or "", *table.columns]
    body = [[name, *row] for name, row in zip(table.index, table.to_numpy(), strict=True)]
    return [[str(cell) for cell in row] for row in [heading, *body]]
