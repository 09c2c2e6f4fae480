"""What all widgets must do. `pytest tests/widgets -k NAME` tests one."""

import base64
import io
import random
import re

import matplotlib.pyplot as plt
import pytest
from matplotlib.text import Text
from PIL import Image

from mlr_teach import widgets
from tests.widgets.helpers import check_corners, check_state, corners, extremes

# matplotlib 3.9 calls pyparsing by names that it has since retired
pytestmark = pytest.mark.filterwarnings("error", "ignore:.*deprecated - use")


@pytest.fixture(scope="module", params=widgets.NAMES)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def shared(name):
    return getattr(widgets, name)()


@pytest.fixture
def widget(shared):
    return shared.reset()


def on_screen(widget):
    frame = widget.canvas.frame
    return widget.canvas.background["runs"], frame["runs"], frame["sentence"], frame["table"]


def matters(widget, control):
    before = on_screen(widget)
    for end in extremes(control):
        control.value = end
        if on_screen(widget) != before:
            return True
    return False


def test_starts_in_a_possible_state(widget):
    assert widget.numbers is not None
    assert widget.scene.moving, "nothing was drawn with animated=True"
    check_state(widget)


def test_no_corner_gives_a_traceback_or_a_point_off_the_axes(widget):
    check_corners(widget)


def test_each_control_does_something_and_reset_undoes_it(widget):
    start = on_screen(widget)
    for key, control in widget.controls.items():
        states = [widget.reset().values, *corners(widget)]
        assert any(matters(widget.set(**state), control) for state in states), key
    widget.bar.children[-1].click()
    assert on_screen(widget) == start


def test_a_frame_drawn_ahead_is_the_one_that_the_input_then_brings(widget):
    rng, canvas = random.Random(0), widget.canvas
    for serial, (which, dial) in enumerate(2 * list(enumerate(widget.dials))):
        before, position = (widget.values, on_screen(widget)), rng.randint(0, dial.last)
        canvas.wanted = [which, [position], serial]
        (ahead,) = canvas.ahead["frames"]
        assert (widget.values, on_screen(widget)) == before
        background = ahead["background"] or canvas.background
        if dial.trait:
            kind = type(getattr(dial.part, dial.trait))
            setattr(dial.part, dial.trait, kind(dial.low + position * dial.step))
            assert canvas.frame["place"] == ahead["place"]
        else:
            dial.part.click()
        expected = background["runs"], ahead["runs"], ahead["sentence"], ahead["table"]
        assert on_screen(widget) == expected, widget.values


def test_another_copy_is_the_same_and_leaves_no_figure_open(widget, name):
    before = plt.get_fignums()
    assert on_screen(getattr(widgets, name)()) == on_screen(widget)
    assert plt.get_fignums() == before


def test_a_reader_without_a_kernel_gets_a_picture_and_the_numbers(widget):
    data, _ = widget._repr_mimebundle_()
    picture = Image.open(io.BytesIO(base64.b64decode(data["image/png"])))
    assert len(picture.getcolors(10**6)) > 100
    assert re.search(r" = -?\d", data["text/plain"]), "compute returns no plain number"
    assert widget.sentence in data["text/plain"]
    assert "application/vnd.jupyter.widget-view+json" in data


def test_no_words_are_cut_off_or_left_as_tex(widget):
    figure = widget.scene.figure
    texts = [*figure.texts, *figure.legends]
    for ax in figure.axes:
        texts += [ax.xaxis.label, ax.yaxis.label, ax._left_title, ax.get_legend()] * ax.axison
    for text in filter(None, texts):
        box, page = text.get_window_extent(), figure.bbox.padded(2)
        assert not box.width or (page.contains(*box.min) and page.contains(*box.max)), text
    assert not [text for text in figure.findobj(Text) if "\\" in text.get_text()]


def test_its_demo_is_complete(name):
    demo = getattr(widgets, name).demo
    assert re.fullmatch(r"\d\d_[a-z_]+", demo.lesson)
    assert "?" in demo.question
    assert len(demo.title) <= 40 and len(demo.question) <= 170 and 20 < len(demo.answer) <= 260
    assert len(demo.moves) >= 2 and demo.point and 1 <= demo.minutes <= 15
