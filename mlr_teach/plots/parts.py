"""The pieces that every plot is built from: panels, dots, words and legends."""

import textwrap
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.ticker import FuncFormatter, NullFormatter
from matplotlib.transforms import Bbox

from mlr_teach.plots.style import BLUE, GREY, INK, RED, SIZE

GUIDE: dict[str, Any] = {"color": GREY, "linewidth": 0.9, "linestyle": (0, (4, 3)), "zorder": 1.5}
MOST_ROWS = 150  # named rows that one plot can list


def panel(ax: Axes | None, size: tuple[float, float] = SIZE) -> Axes:
    """The caller's Axes, or a new figure's."""
    return plt.subplots(figsize=size)[1] if ax is None else ax


def listing(ax: Axes | None, names: Sequence[object], width: float = SIZE[0]) -> Axes:
    """A panel with one named row for each item, from the top down."""
    if len(names) > MOST_ROWS:
        raise ValueError(f"{len(names)} rows are too many to draw. Choose {MOST_ROWS} or fewer.")
    ax = panel(ax, (width, listing_height(len(names))))
    ax.set_yticks(range(len(names)), [plain(name, 40) for name in names])
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    return ax


def listing_height(rows: int) -> float:
    """Inches for a listing: roomy when it is short, close-set when it is long."""
    return 1.4 + 0.19 * rows + 0.13 * min(rows, 10)


def plain(text: object, width: int = 60) -> str:
    """A user's name or value as a label: on one line, not too long, and never read as maths."""
    words = " ".join(str(text).split())
    if len(words) > width:  # cut the middle, since long names often differ only at the end
        words = words[: width // 2] + "…" + words[-(width - width // 2 - 1) :]
    return words.replace("$", r"\$")


def number(value: float, digits: int = 3) -> str:
    """A number for a label, with a true minus sign and no exponent at everyday sizes."""
    whole = 10 ** (digits - 1) <= abs(value) < 1e9
    return (f"{value:,.0f}" if whole else f"{value + 0.0:.{digits}g}").replace("-", "−")


def shown(value: object) -> str:
    """A cell of the data as a reader would write it."""
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() and abs(value) < 1e9 else number(value, 5)
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def choose(name: object, known: Iterable[object], kind: str) -> None:
    """Refuse a name that is not among those known, and suggest the nearest."""
    known = list(known)
    if name not in known:
        names = [str(each) for each in known]
        nearest = get_close_matches(str(name), names, n=1)
        advice = f"Did you mean {nearest[0]!r}?" if nearest else f"Choose from {names[:20]}."
        raise ValueError(f"There is no {kind} {name!r}. {advice}")


def heading(ax: Axes, title: str, *hints: str) -> None:
    """A title, and under it a grey line that says how to read the plot."""
    ax.set_title(title, loc="left", pad=4)
    letters = int(ax.bbox.width / ax.figure.dpi * 18)
    # The hint labels a flat inset, which matplotlib lifts any later title clear of.
    strip = ax.inset_axes((0, 1, 1, 1e-6), frameon=False, xticks=[], yticks=[], label="hint")
    strip.xaxis.set_label_position("top")
    text = textwrap.fill(" ".join(filter(None, hints)), max(letters, 20))
    strip.set_xlabel(text, loc="left", fontsize=8.5, color=GREY, labelpad=5)


def dots(ax: Axes, x: Any, y: Any, crowd: int | None = None, **looks: Any) -> PathCollection:
    """A scatter whose dots grow smaller and fainter as the crowd grows."""
    thinning = np.log10(max(crowd or len(x), 1))
    size = float(np.interp(thinning, [1, 2.5, 5], [34, 17, 3]))
    alpha = float(np.interp(thinning, [1, 2.5, 5], [0.9, 0.55, 0.25]))
    usual: dict[str, Any] = {"s": size, "alpha": alpha, "color": BLUE, "linewidths": 0}
    return ax.scatter(x, y, **usual | looks)


def label_extremes(ax: Axes, x: Any, y: Any, size: pd.Series, count: int = 3) -> None:
    """Write the index of the rows that are largest in `size`, each where there is room."""
    x, y = np.asarray(ax.convert_xunits(x), float), np.asarray(y, float)
    ax.margins(y=0.08)
    ax.autoscale_view()
    rows = np.argsort(-np.abs(size.to_numpy(float)), kind="stable")[:count]
    points = ax.transData.transform(np.column_stack([x[rows], y[rows]])) * 72 / ax.figure.dpi
    taken = [Bbox.from_bounds(px - 2, py - 2, 4, 4) for px, py in points]
    frame = Bbox(ax.bbox.get_points() * 72 / ax.figure.dpi)
    for row, (px, py) in zip(rows, points, strict=True):
        text = plain(shown(size.index[row]), 18)
        width = 5.2 * len(text)
        spots = [(side, dy) for dy in (0, 9, -9, 18, -18) for side in (1, -1)]
        boxes = [
            Bbox.from_bounds(px + (4 if side > 0 else -4 - width), py + dy - 4, width, 8)
            for side, dy in spots
        ]
        clashes = [
            box.count_overlaps(taken) + 2 * (frame.count_contains(box.get_points()) < 2)
            for box in boxes
        ]
        best = int(np.argmin(clashes))
        taken.append(boxes[best])
        side, dy = spots[best]
        note(ax, text, (x[row], y[row]), (4 * side, dy), ha="left" if side > 0 else "right")


def note(ax: Axes, text: str, at: tuple, offset: tuple = (0, 0), **looks: Any) -> None:
    """Small print, some points away from a place in the plot."""
    usual: dict[str, Any] = {"fontsize": 8, "color": INK, "va": "center"}
    ax.annotate(text, at, xytext=offset, textcoords="offset points", **usual | looks)


def highlight(ax: Axes, x: Any, y: Any) -> None:
    """Mark the winner, by shape as well as by colour."""
    ax.plot([x], [y], "D", color=RED, markersize=7, zorder=4)


def legend(owner: Any, handles: Sequence[Any], names: Iterable[str], **place: Any) -> None:
    """A legend that keeps names with a leading underscore, which matplotlib would hide."""
    box = owner.legend(handles, ["name"] * len(handles), alignment="left", **place)
    for text, name in zip(box.get_texts(), names, strict=True):
        text.set_text(plain(name, 24))


def log_x(ax: Axes) -> None:
    """A logarithmic x axis whose ticks read 1, 10, 100."""
    ax.set_xscale("log")
    ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: number(value)))
    ax.xaxis.set_minor_formatter(NullFormatter())
