"""Record the README's animation in real JupyterLab: `python -m tools.record_widget`."""

import io
import itertools
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from tests.browser.helpers import (
    chromium,
    fitted_canvas,
    new_page,
    open_notebook,
    run_cell,
    serving,
    write_notebook,
)

GIF = Path(__file__).resolve().parents[1] / "docs" / "images" / "drag_a_point.gif"
ROUTE = [(0.21, 0.62), (0.21, 0.28), (0.56, 0.275), (0.56, 0.78), (0.21, 0.62)]  # across, down
STEPS, STEP_MS, PAUSE_MS = 12, 70, 1100


def photograph(cell):
    """Drag round the route, and yield each frame with the time to show it for."""
    canvas, page = fitted_canvas(cell), cell.page
    box, widget = canvas.bounding_box(), cell.locator(".mlr-widget").bounding_box()
    clip = {side: widget[side] + (-3 if side in "xy" else 9) for side in widget}
    stops = np.array(ROUTE) * [box["width"], box["height"]] + [box["x"], box["y"]]
    page.mouse.move(*stops[0])
    page.mouse.down()
    for start, end in itertools.pairwise(stops):
        for step in range(STEPS):
            page.mouse.move(*start + (end - start) * (1 - np.cos(np.pi * step / STEPS)) / 2)
            page.wait_for_timeout(250)
            shot = Image.open(io.BytesIO(page.screenshot(clip=clip))).convert("RGB")
            yield shot, STEP_MS if step else PAUSE_MS


def main():
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        with serving(home, "lab", str(home / "course")) as server, chromium() as browser:
            source = "import mlr_teach as mlr\nmlr.widgets.drag_a_point()"
            write_notebook(home / "course" / "film.ipynb", source)
            page = new_page(browser)
            open_notebook(page, server, "film.ipynb")
            shots, times = zip(*photograph(run_cell(page, 0)), strict=True)
    palette = shots[STEPS].quantize(64, Image.Quantize.MAXCOVERAGE)
    first, *rest = (shot.quantize(palette=palette, dither=Image.Dither.NONE) for shot in shots)
    first.save(GIF, save_all=True, append_images=rest, duration=list(times), loop=0)
    print(f"{GIF}: {GIF.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
