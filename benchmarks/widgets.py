"""Time every widget from input to repaint, in JupyterLab in Chromium, against `interact`.

    python -m benchmarks.widgets [NAME ...] [--inputs 24] [--density 1]

The peer is the same controls, statistics and drawing code at the same resolution, under
`ipywidgets.interact` with a fresh pyplot figure for each input. Inputs go round all of a widget's
controls, after a round of warming up. The clock runs in the page, from the key press or click to
the first animation frame after the new picture is in place. The last column stops the clock when
the picture is in place, without the wait of up to 17 ms for the screen.
"""

import argparse
import itertools
import tempfile
from pathlib import Path

import numpy as np

from mlr_teach.widgets import NAMES
from tests.browser.helpers import (
    chromium,
    fitted_canvas,
    new_page,
    open_notebook,
    run_cell,
    serving,
    write_notebook,
)

REST_MS = 80  # around each input, so that Playwright's own work is not timed

PEER = """
import ipywidgets, matplotlib.pyplot as plt
from mlr_teach import widgets
from mlr_teach.widgets import base, scene
%matplotlib inline

def under_interact(widget, density):
    size = scene.Size(density=density)
    def redraw(**values):
        with scene.style():
            figure = plt.figure()
            panels = scene.lay_out(figure, widget.panels, widget.height, size)
            move = widget.draw(*panels, **{name: values[name] for name in widget.redraws})
            try:
                numbers = widget.compute(**values)
                move(numbers)
                sentence = widget.describe(numbers)
            except base.Impossible as reason:
                sentence = str(reason)
            for artist in figure.findobj(lambda artist: artist.get_animated()):
                artist.set(animated=False, in_layout=False)
            plt.show()
        print(sentence)
    for control in widget.controls.values():
        control.unobserve(widget._follow_control, "value")
        control.add_class("peer-control")
    ipywidgets.interact(redraw, **widget.controls)
"""

# Resolves `window.lag` with the milliseconds from the next input to the repaint, and to ready.
ARM = """cell => { window.lag = new Promise(resolve => {
    let start;
    const done = new AbortController(), options = {capture: true, signal: done.signal};
    const painted = () => {
        if (start === undefined) return;
        done.abort();
        watcher.disconnect();
        const ready = performance.now() - start;
        requestAnimationFrame(() => resolve([performance.now() - start, ready]));
    };
    const watcher = new MutationObserver(painted);
    watcher.observe(cell, {subtree: true, attributeFilter: ["data-frame"]});
    cell.addEventListener("load", painted, options);
    for (const input of ["keydown", "click", "change"])
        window.addEventListener(input, event => { start ??= event.timeStamp; }, options);
    setTimeout(() => resolve(null), 30000);
}); }"""


def aim(control, turn):
    """Put the focus or the mouse on a control, and return the act that makes one small change."""
    page = control.page
    if (handle := control.locator(".noUi-handle")).count():
        along = control.locator(".noUi-target").evaluate("bar => bar.noUiSlider.getPositions()[0]")
        back = along > 99.9 or (turn % 2 and along > 0.1)
        handle.focus()
        return lambda: page.keyboard.press("ArrowLeft" if back else "ArrowRight")
    if (menu := control.locator("select")).count():
        back = menu.evaluate("menu => menu.selectedIndex") > 0
        menu.focus()
        return lambda: page.keyboard.press("ArrowUp" if back else "ArrowDown")
    parts = control.locator("input, button:not(.mod-active)")
    (parts.last if parts.count() else control).hover()
    page.mouse.down()
    return page.mouse.up


def lags(cell, selector, inputs):
    """Median milliseconds to repaint and to ready, for inputs that go round the controls."""
    controls, times = cell.locator(selector).all(), []
    rounds = ((turn, control) for turn in itertools.count() for control in controls)
    for turn, control in rounds:
        if len(times) >= inputs:
            return np.median(times, axis=0)
        if control.is_disabled():
            continue
        act = aim(control, turn)
        cell.evaluate(ARM)
        cell.page.wait_for_timeout(REST_MS)
        act()
        cell.page.wait_for_timeout(REST_MS)
        lag = cell.page.evaluate("window.lag")
        if lag is None:
            raise RuntimeError(f"No repaint after changing {control.inner_text()!r}.")
        times += [lag] if turn else []


def measure(names, inputs, density):
    """Yield each widget's name, its median lag, and the peer's."""
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        with serving(home, "lab", str(home / "course")) as server, chromium() as browser:
            page = new_page(browser, height=900, density=density)
            write_notebook(home / "course" / "timing.ipynb", PEER, "", "")
            open_notebook(page, server, "timing.ipynb")
            run_cell(page, 0)
            for name in names:
                cell = run_cell(page, 1, f"widgets.{name}()")
                fitted_canvas(cell)
                ours = lags(cell, ".mlr-controls > :not(.mlr-reset)", inputs)
                cell = run_cell(page, 1, f"under_interact(widgets.{name}(), {density})")
                cell.locator("img").wait_for()
                yield name, ours, lags(cell, ".peer-control", inputs)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=NAMES, metavar="NAME")
    parser.add_argument("--inputs", type=int, default=24, help="timed inputs for each side")
    parser.add_argument("--density", type=float, default=1, help="2 for a high-density screen")
    options = parser.parse_args()
    print("| Widget | Ours (ms) | `interact` (ms) | Ratio | Ratio to ready |")
    print("|---|--:|--:|--:|--:|")
    ratios = {}
    for name, ours, peer in measure(options.names, options.inputs, options.density):
        ratios[name] = shown, ready = peer / ours
        row = f"`{name}` | {ours[0]:.0f} | {peer[0]:.0f} | {shown:.1f}× | {ready:.1f}×"
        print(f"| {row} |", flush=True)
    for k, clock in enumerate(["to the screen's next frame", "to ready"]):
        slowest = min(ratios, key=lambda name: ratios[name][k])
        print(f"\nLowest ratio {clock}: {slowest}, {ratios[slowest][k]:.1f}×.")


if __name__ == "__main__":
    main()
