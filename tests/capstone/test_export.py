"""The exported page stands alone, and exporting never costs the student a file."""

import json
import shutil

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner

from mlr_teach.capstone.page import Page
from mlr_teach.cli import main
from mlr_teach.paths import EXERCISES
from tests.capstone.helpers import notebook, text


@pytest.fixture
def report(tmp_path):
    return shutil.copy(EXERCISES / "capstone_example.ipynb", tmp_path / "my report.ipynb")


def export(*args):
    return CliRunner().invoke(main, ["export", *map(str, args)])


def soup(html):
    return BeautifulSoup(html, "html.parser")


@pytest.mark.parametrize("flag", ["--code", "--no-code"])
def test_the_page_has_the_report_and_nothing_from_outside(report, flag):
    assert export(report, flag).exit_code == 0
    page = soup(report.with_suffix(".html").read_bytes())
    assert ("fclusterdata" in page.text) == (flag == "--code")
    assert len(page("h2")) == 9 and page("msqrt") and page("table")
    assert [tag["src"][:15] for tag in page(src=True)] == ["data:image/png;"] * 6
    assert not page(["script", "link"]) and not page(class_="unread")
    assert "Guide" not in page.text and "as last saved" not in page.text


def test_only_an_unchanged_export_is_replaced(report):
    page, before = report.with_suffix(".html"), report.read_bytes()
    assert export(report).exit_code == export(report, "--no-code").exit_code == 0
    page.write_bytes(edited := page.read_bytes().replace(b"slag", b"Slag", 1))
    assert "left alone" in export(report).output
    assert "must end in .html" in export(report, "-o", report).output
    assert (page.read_bytes(), report.read_bytes()) == (edited, before)


def test_an_unfinished_report_is_exported_with_a_list_of_its_gaps(tmp_path):
    result = export(EXERCISES / "capstone.ipynb", "-o", tmp_path / "new" / "draft.html")
    assert result.exit_code == 0 and "Interpretation still needs your own text" in result.output


def test_a_broken_or_unrun_notebook_is_refused(report):
    book = notebook()
    unrun = json.dumps({"cells": [{**cell, "outputs": []} for cell in book["cells"]]})
    for content, message in [(unrun, "no results saved"), (unrun[:99], "not a whole notebook")]:
        report.write_text(content, encoding="utf-8")
        result = export(report)
        assert result.exit_code == 1 and message in result.output
    assert not report.with_suffix(".html").exists()


@pytest.mark.parametrize(
    ("source", "formulas", "words"),
    [
        ("$x_1 < y_1$ and $$a * b * c$$", 2, "and"),
        ("\\begin{align}a &= b \\\\ &= c\\end{align}", 1, "a=b"),
        ("Rent rose from $900 to $1,200.", 0, "from $900 to $1,200"),
        (r"from \$9 to \\$12, and `a$b$c`", 0, "from $9 to $12, and a$b$c"),
        (r"$\text{<b>x</b>}$", 1, "<b>x</b>"),
        (r"$\left( x$", 0, r"\left( x"),
    ],
)
def test_maths_and_dollars(source, formulas, words):
    page = soup(Page().cells([text(source)]))
    assert len(page("math")) == formulas and words in page.text


def test_text_stays_text():
    printed = {"output_type": "stream", "name": "stdout", "text": "<b>$a$</b>"}
    cell = {"cell_type": "code", "source": 'student = "<b>Zoë</b>"', "outputs": [printed]}
    page = soup(Page().render({"cells": [text("# A < B\n<script>go()</script>"), cell]}))
    assert not page(["b", "script", "math"])
    assert (page.title.text, page.find(class_="byline").text) == ("A < B", "<b>Zoë</b>")


def test_only_a_tables_own_styles_are_kept():
    table = pd.DataFrame({"r": [0.1, 0.9, 0.9]}).style.background_gradient().to_html()
    cell = {"cell_type": "code", "outputs": [{"data": {"text/html": table}}]}
    hiding = ["body { display: none }", "#T_1 { top: 0 } body { display: none }"]
    page = soup(Page().cells([*(text(f"<style>{css}</style>") for css in hiding), cell]))
    assert ["background-color" in style.text for style in page("style")] == [True]


def test_pictures_come_from_attachments_and_the_notebooks_folder_only(tmp_path):
    (tmp_path / "work").mkdir()
    for name in ["work/my map.png", "private.png"]:
        (tmp_path / name).write_bytes(b"map")
    source = "![](my%20map.png) ![](attachment:a.png) ![](../private.png) ![](absent.png)"
    page = Page(folder=tmp_path / "work")
    html = page.cells([text(source, attachments={"a.png": {"image/png": "AAAA"}})])
    assert [img["src"][-4:] for img in soup(html)("img")] == ["bWFw", "AAAA"]
    assert len(page.problems) == 2


@pytest.mark.browser
def test_maths_and_figures_show_offline(report):
    from playwright.sync_api import sync_playwright

    export(report)
    address, requests = report.with_suffix(".html").as_uri(), []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_context(offline=True).new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address)
        assert page.evaluate("[...document.images].filter(i => i.naturalWidth > 500).length") == 6
        top, bottom = (part.bounding_box() for part in page.locator("mfrac > *").all()[-2:])
        assert top["y"] + top["height"] <= bottom["y"]
    assert requests == [address]
