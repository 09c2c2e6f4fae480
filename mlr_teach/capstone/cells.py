"""A saved notebook's cells, read from its JSON without relying on any metadata."""

import json
import re
from pathlib import Path
from typing import Any

from mlr_teach.tables.limits import MAX_BYTES

Json = dict[str, Any]
GUIDE = re.compile(r"^> \*\*Guide\b.*(?:\n>.*)*", re.MULTILINE)
PLACEHOLDER = re.compile(r"\*Write here\.\*")
COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
CHECK = re.compile(r"^[^#\n]*\bcheck_report\(", re.MULTILINE)


def load_notebook(path: Path) -> Json:
    """A notebook file's JSON."""
    if not path.is_file():
        raise ValueError(f"There is no notebook {path.name!r} in {path.resolve().parent}.")
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path.name} is over {MAX_BYTES:,} bytes. Clear its largest outputs.")
    try:
        notebook = json.loads(path.read_bytes())
    except ValueError:
        notebook = None
    if not cells_of(notebook):
        raise ValueError(f"{path.name} is not a whole notebook. Save it again in JupyterLab.")
    return notebook


def dicts(items: object) -> list[Json]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def cells_of(notebook: object) -> list[Json]:
    return dicts(notebook.get("cells")) if isinstance(notebook, dict) else []


def outputs(cell: Json) -> list[Json]:
    return dicts(cell.get("outputs"))


def mapping(item: Json, key: str) -> Json:
    return found if isinstance(found := item.get(key), dict) else {}


def joined(text: object) -> str:
    """Text that a notebook may have stored as a list of lines."""
    return "".join(map(str, text)) if isinstance(text, list) else str(text or "")


def markdown(cell: Json) -> str:
    """A text cell's source; nothing for any other cell."""
    return joined(cell.get("source")) if cell.get("cell_type") == "markdown" else ""


def code(cell: Json) -> str:
    """A code cell's source; nothing for any other cell."""
    return joined(cell.get("source")) if cell.get("cell_type") == "code" else ""


def own_text(cell: Json) -> str:
    """A text cell without the guidance and the placeholders that it came with."""
    return PLACEHOLDER.sub("", GUIDE.sub("", COMMENT.sub("", markdown(cell)))).strip()


def is_check(cell: Json) -> bool:
    """Whether a cell calls `check_report`, and so is no part of the report itself."""
    return CHECK.search(code(cell)) is not None
