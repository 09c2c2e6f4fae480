"""Widgets as a student meets them, under `mlr-teach lab`."""

import nbformat
import pytest

from tests.browser.helpers import (
    drag,
    expect,
    fitted_canvas,
    menu,
    new_page,
    open_notebook,
    output_of,
    pixels,
    run_cell,
    serving,
    write_notebook,
)

pytestmark = pytest.mark.browser

AWKWARD = "$a$ <img src=x>"
LINE = """() => {  // the line to Python, which can be watched, slowed down and stopped
    const send = WebSocket.prototype.send;
    const stir = () => line.last = performance.now();
    window.line = {delay: 0, last: 0, queue: null};
    WebSocket.prototype.send = function (data) {
        const pass = () => send.call(this, data);
        stir();
        this.addEventListener("message", stir);
        line.queue ? line.queue.push(pass) : line.delay ? setTimeout(pass, line.delay) : pass();
    };
}"""
QUIET = """performance.now() > line.last + line.delay + 700
    && document.getElementById("jp-main-statusbar").textContent.includes("| Idle")"""
RESUME = "const queue = line.queue ?? []; line.queue = null; queue.forEach(pass => pass())"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="module")
def server(browser, home):
    with serving(home, "lab", str(home / "course")) as running:
        yield running


@pytest.fixture(scope="module")
def page(browser, home, server):
    write_notebook(home / "course" / "try.ipynb", "import mlr_teach as mlr; mlr.setup()", "", "")
    page = new_page(browser, height=1200, density=2)
    open_notebook(page, server, "try.ipynb")
    run_cell(page, 0)
    yield page
    page.close()


@pytest.fixture(scope="module")
def wired(page):
    page.evaluate(LINE)
    return page


@pytest.fixture
def line(wired):
    """Waits until the page and Python have stopped talking, and Python has nothing left to do."""

    def fall_quiet():
        wired.evaluate("line.last = performance.now()")
        wired.wait_for_function(QUIET)

    yield fall_quiet
    wired.evaluate(f"() => {{ line.delay = 0; {RESUME} }}")


def show(page, code):
    cell = run_cell(page, 1, code)
    return cell, fitted_canvas(cell), cell.locator(".mlr-sentence")


def test_the_course_opens_on_the_first_lesson_behind_a_token(browser, tmp_path):
    # A server of its own, since JupyterLab would restore this layout for the other tests.
    with serving(tmp_path, "lab", str(tmp_path / "course")) as (address, token):
        page = new_page(browser)
        assert address.startswith("http://127.0.0.1:")
        assert page.request.get(f"{address}/api/contents").status == 403
        page.goto(f"{address}/?token={token}")
        expect(page.locator(".jp-NotebookPanel:visible h1")).to_contain_text("Start here")
        page.locator("#jp-main-statusbar").get_by_text("| Idle").wait_for()
        assert page.get_by_text("official Jupyter news").count() == 0
        page.close()


def test_a_slider_changes_the_picture_and_reset_restores_it(page):
    cell, canvas, sentence = show(page, "mlr.widgets.first_slider()")
    start = pixels(canvas)
    assert canvas.evaluate("c => c.width / c.clientWidth") == 2
    cell.locator(".noUi-handle").press("ArrowRight")
    expect(sentence).to_contain_text("1,020 ft²")
    assert pixels(canvas) != start
    cell.get_by_role("button", name="Reset").click()
    expect(sentence).to_contain_text("1,000 ft²")
    assert pixels(canvas) == start


def test_a_point_follows_the_mouse_and_the_arrow_keys(page):
    cell, canvas, sentence = show(page, "mlr.widgets.drag_a_point()")
    start, readouts = pixels(canvas), cell.locator(".widget-readout")
    drag(canvas, (0.3, 0.5), (0.9, 1.1))  # out of the picture: the point stops in the corner
    expect(readouts).to_have_text(["3,600", "180"])
    expect(sentence).to_contain_text("Cook's distance is 39.23")
    assert pixels(canvas) != start
    for key in ["ArrowUp", "ArrowUp", "ArrowDown", "Shift+ArrowLeft"]:
        page.keyboard.press(key)
    expect(readouts).to_have_text(["3,100", "200"])


def test_fast_input_is_merged_and_the_last_of_it_wins(page):
    cell, canvas, _ = show(page, "mlr.widgets.drag_a_point().set(x=2100)")
    before = int(canvas.get_attribute("data-frame"))
    canvas.evaluate("""c => { for (let i = 0; i < 20; i++)
        c.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowLeft"})); }""")
    expect(cell.locator(".widget-readout").first).to_have_text("1,100")
    assert int(canvas.get_attribute("data-frame")) - before <= 3


def test_a_fast_drag_never_jumps_back(page):
    _, canvas, sentence = show(page, "mlr.widgets.map_boundary()")
    sentence.evaluate("""s => { window.held = []; new MutationObserver(
        () => held.push(Number(s.textContent.match(/holds (\\d+)/)?.[1] ?? 0))
    ).observe(s, {childList: true}); }""")
    drag(canvas, (0.15, 0.7), (0.6, 0.7), steps=80)  # eastwards, so the box only loses sales
    expect(sentence).to_contain_text("No sale is inside")
    held = page.evaluate("held")
    assert held == sorted(held, reverse=True) and held[0] > 0


@pytest.mark.parametrize(
    ("name", "target", "key"),
    [
        ("first_slider", ".noUi-handle", "ArrowRight"),
        ("baseline", "button:has-text('Columbia')", None),
        ("group_slopes", "input >> nth=1", None),
        ("term_order", "button:has-text('nbed')", None),
        ("coverage", "button:has-text('New samples')", None),
        ("guess_the_fit", "input", None),  # another background
    ],
)
def test_the_picture_changes_before_python_hears_of_the_input(page, line, name, target, key):
    cell, canvas, sentence = show(page, f"mlr.widgets.{name}()")
    start, control = pixels(canvas), cell.locator(".mlr-controls").locator(target)
    control.focus() if key else control.hover()
    line()
    assert pixels(canvas) == start
    page.evaluate("line.queue = []")
    control.press(key) if key else control.click()
    expect(canvas).to_have_attribute("data-frame", "ahead")
    early = pixels(canvas), sentence.inner_text()
    page.evaluate(f"() => {{ {RESUME} }}")
    expect(canvas).not_to_have_attribute("data-frame", "ahead")
    assert (pixels(canvas), sentence.inner_text()) == early and early[0] != start


def test_on_a_slow_line_a_slider_never_jumps_back_and_ends_where_the_hand_did(page, line):
    cell, _, sentence = show(page, "mlr.widgets.t_tails().set(t=0)")
    handle = cell.locator(".noUi-handle").first
    handle.focus()
    line()
    page.evaluate("line.delay = 150")
    sentence.evaluate("""s => { window.seen = []; new MutationObserver(
        () => seen.push(Number(s.textContent.match(/than ([\\d.]+)/)[1]))
    ).observe(s, {childList: true}); }""")
    for _ in range(120):  # out of the frames that were drawn ahead
        page.keyboard.press("ArrowRight")
    expect(sentence).to_contain_text("than 0.600")
    line()
    seen = page.evaluate("seen")
    assert seen == sorted(seen) and (seen[0], seen[-1]) == (0.005, 0.6)


def test_frames_drawn_ahead_do_not_outlive_another_control_or_the_size(page, line):
    cell, canvas, sentence = show(page, "mlr.widgets.noise_predictors()")
    handle = cell.locator(".noUi-handle")

    def narrow():
        page.set_viewport_size({"width": 700, "height": 1200})
        page.wait_for_function("c => c.width < 1400", arg=canvas.element_handle())

    for added, upset in enumerate([cell.get_by_role("button", name="New noise").click, narrow], 1):
        handle.focus()
        line()
        upset()
        line()
        page.evaluate("line.queue = []")
        before = pixels(canvas)
        handle.press("ArrowRight")
        early = pixels(canvas)
        page.evaluate(f"() => {{ {RESUME} }}")
        expect(sentence).to_contain_text(f"With {added} column")
        expect(canvas).not_to_have_attribute("data-frame", "ahead")
        assert early in (before, pixels(canvas)) and pixels(canvas) != before
    page.set_viewport_size({"width": 1280, "height": 1200})


def test_nothing_is_drawn_ahead_until_a_hand_comes_near(page, line):
    cell, _, _ = show(page, "widget = mlr.widgets.first_slider(); widget")

    def is_drawn_ahead():
        line()
        return output_of(run_cell(page, 2, "bool(widget.canvas.ahead)"))

    assert is_drawn_ahead() == "False"
    cell.locator(".noUi-handle").hover()
    assert is_drawn_ahead() == "True"


def test_reset_on_the_heels_of_an_input_leaves_slider_and_picture_agreeing(page, line):
    cell, _, sentence = show(page, "mlr.widgets.first_slider()")
    page.evaluate("line.queue = []")
    for _ in range(3):
        cell.locator(".noUi-handle").press("ArrowRight")
    cell.get_by_role("button", name="Reset").click()
    page.evaluate(f"() => {{ {RESUME} }}")
    line()
    assert f"of {cell.locator('.widget-readout').inner_text()} ft²" in sentence.inner_text()


def test_a_loop_that_moves_a_slider_ends_where_it_put_it(page, line):
    loop = "for x in [800, 827, 1500]: time.sleep(1); widget.set(x=x)"
    start = "import time; widget = mlr.widgets.first_slider().set(x=800); display(widget)"
    cell, _, sentence = show(page, f"{start}\n{loop}")
    line()
    assert "of 1,500 ft²" in sentence.inner_text()
    assert cell.locator(".widget-readout").inner_text() == "1,500"


def test_on_a_slow_line_a_dragged_point_stays_where_it_was_dropped(page, line):
    cell, canvas, sentence = show(page, "mlr.widgets.drag_a_point()")
    page.evaluate("line.delay = 100")
    drag(canvas, (0.3, 0.5), (0.9, 1.1), steps=30)
    line()
    assert cell.locator(".widget-readout").all_inner_texts() == ["3,600", "180"]
    assert "Cook's distance is 39.23" in sentence.inner_text()


def test_a_picture_that_has_fallen_behind_its_slider_says_so(page, line):
    cell, _, sentence = show(page, "mlr.widgets.first_slider()")
    page.evaluate("line.queue = []")
    cell.locator(".noUi-handle").press("ArrowRight")
    expect(cell.get_by_text("Python is busy")).to_be_visible()
    page.evaluate(f"() => {{ {RESUME} }}")
    expect(sentence).to_contain_text("1,020 ft²")
    expect(cell.get_by_text("Python is busy")).to_be_hidden()


def test_a_narrow_window_stacks_the_panels(page):
    cell, canvas, _ = show(page, "mlr.widgets.map_boundary()")
    page.set_viewport_size({"width": 500, "height": 1200})
    page.wait_for_function("c => c.height > c.width", arg=canvas.element_handle())
    assert cell.locator(".mlr-widget").evaluate("w => w.scrollWidth <= w.clientWidth + 2")
    page.set_viewport_size({"width": 1280, "height": 1200})


def test_a_columns_name_stays_text(page):
    rows = f"mlr.load('sc_apartments')[['price', 'sqft']].set_axis(['y', {AWKWARD!r}], axis=1)"
    cell, _, sentence = show(page, f"mlr.widgets.first_slider(mlr.lm('y ~ .', {rows}))")
    expect(sentence).to_contain_text(AWKWARD)
    expect(cell.locator(".widget-label")).to_contain_text(AWKWARD)
    expect(cell.locator(".mlr-widget").locator("img, mjx-container")).to_have_count(0)


def test_running_a_cell_again_leaks_nothing(page):
    count = "from ipywidgets.widgets.widget import _instances; len(_instances)"
    counts = []
    for _ in range(2):
        show(page, "mlr.widgets.drag_a_point()")
        counts.append(int(output_of(run_cell(page, 2, count))))
    assert counts[0] == counts[1]


def test_a_saved_notebook_reopens_with_the_picture(page, server, home):
    cell, canvas, sentence = show(page, "mlr.widgets.drag_a_point()")
    drag(canvas, (0.3, 0.5), (0.9, 1.1))
    with page.expect_response(lambda r: r.request.method == "PUT" and "try.ipynb" in r.url):
        page.keyboard.press("Control+s")  # with the focus still on the picture
    saved = nbformat.read(home / "course" / "try.ipynb", 4).cells[1].outputs[0]
    assert set(saved.data) == {"image/png", "text/plain"}
    drag(canvas, (0.3, 0.5), (0.9, -0.1))
    expect(sentence).to_contain_text("Cook's distance is 4.38")  # saving left it live

    for new_kernel in (False, True):
        if new_kernel:
            with page.expect_response(lambda r: r.request.method == "DELETE"):
                menu(page, "Kernel", "Shut Down Kernel")
        open_notebook(page, server, "try.ipynb")
        expect(cell.locator(".jp-RenderedImage img")).to_be_visible()
        expect(page.get_by_text("Error displaying widget")).to_have_count(0)
    run_cell(page, 0)
    fitted_canvas(run_cell(page, 1))


def test_after_a_restart_the_widget_says_to_run_the_cell_again(page):
    cell, _, _ = show(page, "mlr.widgets.first_slider()")
    expect(cell.get_by_text("run the cell again")).to_be_hidden()
    menu(page, "Kernel", "Restart Kernel…")
    page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(cell.get_by_text("run the cell again")).to_be_visible()
