"""A saved notebook as one web page that needs no other file and no network."""

import base64
import html
import mimetypes
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from bs4 import BeautifulSoup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from mlr_teach.capstone.cells import (
    Json,
    cells_of,
    code,
    is_check,
    joined,
    mapping,
    outputs,
    own_text,
)
from mlr_teach.capstone.prose import prose_html
from mlr_teach.capstone.report import read_report

IMAGES = ["image/png", "image/jpeg", "image/gif"]
ACTIVE = ["script", "iframe", "object", "embed", "link", "meta", "base", "form", "title"]
# Any style but that of a pandas Styler's own cells would reach the whole page.
CELL_STYLES = re.compile(r"(\s*#T_\w+(,\s*#T_\w+)*\s*\{[^{}]*\})+\s*")
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<main>
{body}
</main>
</body>
</html>
"""


@dataclass
class Page:
    """How to draw cells, and what could not be drawn. Pictures may come from `folder` only."""

    show_code: bool = True
    folder: Path | None = None
    problems: list[str] = field(default_factory=list)

    def render(self, notebook: Json) -> str:
        """The whole page."""
        report = read_report(notebook)
        body = self.cells(cells_of(notebook))
        if report.student:
            byline = f'<p class="byline">{html.escape(report.student)}</p>'
            body = body.replace("</h1>", f"</h1>{byline}", 1) if "</h1>" in body else byline + body
        title = html.escape(report.title or "Report")
        return PAGE.format(policy=POLICY, title=title, style=stylesheet(), body=body)

    def cells(self, cells: list[Json]) -> str:
        """Cells as HTML, without the guidance and the check of the parts."""
        return "\n".join(filter(None, (self.cell(cell) for cell in cells if not is_check(cell))))

    def cell(self, cell: Json) -> str:
        if cell.get("cell_type") == "markdown":
            return self.contained(prose_html(own_text(cell)), mapping(cell, "attachments"))
        source = code(cell).strip() if self.show_code else ""
        listing = highlight(source, PythonLexer(), HtmlFormatter(cssclass="code")) if source else ""
        shown = filter(None, map(self.output, outputs(cell)))
        return listing + "".join(f'<div class="output">{output}</div>' for output in shown)

    def output(self, output: Json) -> str:
        """An output in the richest form that needs no script."""
        data = mapping(output, "data")
        if output.get("output_type") == "error":
            return preformatted(f"{output.get('ename')}: {output.get('evalue')}", "error")
        if output.get("name") == "stderr":  # a warning, without the kernel's file and line
            text = re.sub(
                r"(?m)^\S.*:\d+: \w*Warning: (.*\n)(  .*\n)?", r"\1", joined(output.get("text"))
            )
            return preformatted(text, "warning")
        if source := image_source(data):
            width = mapping(mapping(output, "metadata"), "image/png").get("width")
            size = f' width="{width}"' if isinstance(width, int) else ""
            return f'<img src="{html.escape(source)}"{size} alt="Figure">'
        if "text/html" in data:
            return self.contained(joined(data["text/html"]), {})
        if text := joined(data.get("text/markdown") or data.get("text/latex")):
            return self.contained(prose_html(text), {})
        return preformatted(joined(output.get("text") or data.get("text/plain")), "text")

    def contained(self, fragment: str, attachments: Json) -> str:
        """HTML with its tags closed, its pictures inside it, and nothing that runs."""
        if not fragment.strip():
            return ""
        soup = BeautifulSoup(f"<div>{fragment}</div>", "html.parser")
        for tag in soup.find_all(ACTIVE):
            tag.extract()
        for tag in soup.find_all("style"):
            if not CELL_STYLES.fullmatch(tag.text):
                tag.extract()
        for tag in soup.find_all("code", class_="unread"):
            self.problems.append(f"The formula {tag.text.strip()!r} is shown as you typed it.")
        for tag in soup.find_all("img"):
            name = unquote(str(tag.get("src", "")))
            if not name.startswith("data:"):
                attached = image_source(mapping(attachments, name.removeprefix("attachment:")))
                if source := attached or self.picture(name):
                    tag["src"] = source
                else:
                    self.problems.append(
                        f"The picture {name!r} was left out. Paste it into the cell, or put its "
                        "file in the notebook's folder."
                    )
                    tag.replace_with(f"[picture: {tag.get('alt') or name}]")
        return str(soup)

    def picture(self, name: str) -> str | None:
        """A picture file in the notebook's folder, as a data address."""
        kind = mimetypes.guess_type(name)[0] or ""
        if self.folder is None or not kind.startswith("image/"):
            return None
        file = (self.folder / name).resolve()
        inside = file.is_relative_to(self.folder.resolve()) and file.is_file()
        return data_address(kind, file.read_bytes()) if inside else None


def image_source(data: Json) -> str | None:
    """The picture in an output or an attachment, as a data address."""
    if "image/svg+xml" in data:
        return data_address("image/svg+xml", joined(data["image/svg+xml"]).encode())
    kind = next((kind for kind in IMAGES if kind in data), None)
    return kind and f"data:{kind};base64,{''.join(joined(data[kind]).split())}"


def data_address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def preformatted(text: str, kind: str) -> str:
    """Printed text, without a terminal's colour codes."""
    text = re.sub(r"\x1b\[[\d;]*m", "", text).rstrip()
    return f'<pre class="{kind}">{html.escape(text)}</pre>' if text else ""


def stylesheet() -> str:
    own = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
    return HtmlFormatter().get_style_defs(".code") + own
