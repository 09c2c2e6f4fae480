"""The part of a widget that lives in the browser: it paints frames and reports the hand."""

from pathlib import Path
from typing import Any

import anywidget
import numpy as np
import traitlets

HERE = Path(__file__).parent


class Canvas(anywidget.AnyWidget):
    """A picture, a table and a sentence.

    Input arrives as traits and not as messages, because ipywidgets keeps one change of a trait
    in flight and merges the rest. A fast hand therefore skips frames and never queues them.
    """

    _esm = (HERE / "canvas.js").read_text(encoding="utf-8")
    _css = (HERE / "canvas.css").read_text(encoding="utf-8")

    # To the browser.
    background = traitlets.Dict().tag(sync=True)  # width, height, runs, handle
    frame = traitlets.Dict().tag(sync=True)  # number, runs, sentence, table, impossible

    # From the browser.
    size: Any = traitlets.List().tag(sync=True, echo_update=False)  # the fields of scene.Size
    pointer: Any = traitlets.List().tag(
        sync=True, echo_update=False
    )  # across, down, a serial number
    arrows = traitlets.List([0, 0]).tag(sync=True, echo_update=False)  # all steps right, and up


def runs(pixels: np.ndarray) -> bytes:
    """RGBA pixels as runs of one colour: where each starts, then the colours. Faster than PNG."""
    colours = pixels.reshape(-1).view(np.uint32)
    starts = np.append(0, np.flatnonzero(colours[1:] != colours[:-1]) + 1)
    return starts.astype("<u4").tobytes() + colours[starts].tobytes()
