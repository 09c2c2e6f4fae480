"""`mlr-teach demo` on a 1280 by 720 projector."""

import pytest

from mlr_teach import widgets
from tests.browser.helpers import drag, expect, fitted_canvas, new_page, pixels, serving

pytestmark = pytest.mark.browser

# Whatever sticks out of the screen, is cut short, or would need scrolling.
MISFITS = """() => [...document.querySelectorAll(
    ".mlr-screen :is(h1, p, button, label, canvas, table, .widget-readout)"
)].filter(part => {
    const box = part.getBoundingClientRect();
    const room = part.closest(".mlr-canvas")?.getBoundingClientRect();
    return box.width && (box.left < 0 || box.top < 0 || box.right > 1280 || box.bottom > 720
        || part.scrollWidth > part.clientWidth + 1
        || (room && (box.top < room.top - 1 || box.bottom > room.bottom + 1)));
}).map(part => part.outerHTML.slice(0, 200))"""


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("demo"), "demo", "drag_a_point") as running:
        yield running


@pytest.fixture(scope="module")
def page(browser, server):
    page = new_page(browser, 1280, 720)
    page.goto("{}/?token={}".format(*server))
    yield page
    page.close()


def to_gallery(page):
    page.locator(".mlr-screen").wait_for()
    if not page.locator(".mlr-cards").count():
        page.get_by_role("button", name="All demos").click()
    expect(page.locator(".mlr-cards button")).to_have_count(len(widgets.NAMES))


def test_the_named_demo_opens_without_code_and_its_point_drags(page):
    canvas = fitted_canvas(page)
    assert "import" not in page.locator("body").inner_text().split()
    start = pixels(canvas)
    drag(canvas, (0.3, 0.5), (0.9, 1.05))
    expect(page.locator(".mlr-sentence")).to_contain_text("Cook's distance is 39.23")
    assert pixels(canvas) != start


def test_the_gallery_fits(page):
    to_gallery(page)
    assert page.evaluate(MISFITS) == []


@pytest.mark.parametrize("name", widgets.NAMES)
def test_each_demo_fits_and_hides_its_answer(page, name):
    demo = getattr(widgets, name).demo
    to_gallery(page)
    page.locator(".mlr-cards button").nth(widgets.NAMES.index(name)).click()
    expect(page.locator(".mlr-question")).to_have_text(demo.question)
    canvas = fitted_canvas(page)
    expect(page.locator(".mlr-answer")).to_be_hidden()
    page.get_by_role("button", name="Show the answer").click()
    expect(page.locator(".mlr-answer")).to_be_visible()
    assert page.evaluate(MISFITS) == []
    assert page.evaluate("document.documentElement.scrollHeight") <= 720
    assert canvas.bounding_box()["height"] >= 280


def test_nobody_gets_a_kernel_without_the_token(browser, server):
    address, token = server
    assert address.startswith("http://127.0.0.1:")
    stranger = browser.new_context().request
    for query in ("", "?token=wrong"):
        reply = stranger.get(f"{address}/{query}", max_redirects=0)
        assert (reply.status, "/login" in reply.headers["location"]) == (302, True)
    renamed = stranger.get(f"{address}/?token={token}", headers={"Host": "elsewhere.invalid"})
    assert renamed.status == 403
