"""CSV that a spreadsheet opens as it was meant, and numbers as people type them there."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from mlr_teach.tables import Cells, read_cells

MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
CONVERTED = re.compile(
    r"\s*[=+\-@＝＋－＠'].*"  # a formula
    r"|(?![1-9]\d{0,10}$)[$£€(.]?\d[\d\s.,:/%)-]*(e[+-]?\d+|[ap]m?)?"  # 00123, 1e5, 3/4
    rf"|{MONTH}[\s/-]?\d+|\d+[\s/-]?{MONTH}[\s/-]?\d*|true|false",
    re.IGNORECASE,
)
Cell = str | float | None


def inert(text: str) -> str:
    """Text on one line, behind an apostrophe if a spreadsheet would compute or convert it."""
    text = re.sub(r"[\x00-\x1f\x7f]+", " ", text).strip()
    text = re.sub(r";(?=[\s\"]*[=+\-@])", ";'", text)  # where ; separates, a cell starts there
    return f"'{text}" if CONVERTED.fullmatch(text) else text


def figure(number: float | None, mark: str = ".") -> str:
    """A number of points, to at most two decimals. No number is an empty cell."""
    return "" if number is None else f"{number:.2f}".rstrip("0").rstrip(".").replace(".", mark)


def number(text: str) -> float | None:
    """The points in a cell, with a decimal point or a decimal comma; None if it holds none."""
    text = text.strip().removeprefix("'").replace(",", ".")
    return float(text) if re.fullmatch(r"\+?(\d+\.?\d*|\.\d+)([eE][+-]?\d\d?)?", text) else None


def as_cells(row: Iterable[Cell], mark: str = ".") -> list[str]:
    return [inert(cell) if isinstance(cell, str) else figure(cell, mark) for cell in row]


def as_csv(rows: Iterable[Sequence[str]], delimiter: str = ",", bom: bool = True) -> bytes:
    """Excel needs the byte order mark to read UTF-8."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode("utf-8-sig" if bom else "utf-8")


def heading(cell: str) -> str:
    """A column's title, whatever its case and spacing."""
    return " ".join(cell.replace("_", " ").split()).casefold()


def find_table(path: Path, is_header: Callable[[list[str]], bool]) -> tuple[Cells, int] | None:
    """A file's cells and the row of its header, split at the delimiter that gives that header.

    These sheets hold sentences, whose commas would mislead a guess from the rows.
    """
    failure = None
    for delimiter in ",;\t|":
        try:
            cells = read_cells(path, delimiters=delimiter)
        except ValueError as error:
            failure = failure or error
            continue
        for top, row in enumerate(cells.rows[:20]):
            if is_header([heading(cell) for cell in row]):
                width = len(row)
                cells.rows[:] = [row + [""] * (width - len(row)) for row in cells.rows]
                return cells, top
    if failure:
        raise failure
    return None
