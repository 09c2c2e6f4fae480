"""An Excel workbook's sheet as rows of text, so that it can be read like any other file."""

import re
import warnings
import zipfile
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any

import openpyxl

from mlr_teach.tables.limits import MAX_BYTES, MAX_CELLS, MAX_UNPACKED_BYTES, check_size
from mlr_teach.tables.notes import Notes, listing


def read_sheet(path: Path, sheet: str | None, notes: Notes) -> list[list[str]]:
    """The named sheet, or else the first that holds a table."""
    check_size(path.name, path.stat().st_size, MAX_BYTES, "bytes")
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        check_size(path.name, unpacked, MAX_UNPACKED_BYTES, "bytes when unpacked")
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:  # about styles
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            with closing(book):
                return choose_sheet(book, sheet, path.name, notes)
    except (zipfile.BadZipFile, KeyError, SyntaxError) as error:  # XML errors are SyntaxErrors
        raise ValueError(
            f"{path.name} is not a readable xlsx workbook: it may be damaged, have a password or "
            "be another kind of file. Open it, and save it again as xlsx or 'CSV UTF-8'."
        ) from error


def choose_sheet(book: Any, name: str | None, file: str, notes: Notes) -> list[list[str]]:
    """One sheet's rows, with a note of the choice if there was one to make."""
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    if name is not None:
        if name not in sheets:
            raise ValueError(f"{file} has no sheet {name!r}. Choose from {listing(sheets, 20)}.")
        return sheet_rows(sheets[name], file)
    visible = [title for title, sheet in sheets.items() if sheet.sheet_state == "visible"]
    tables = [title for title in visible if holds_numbers(sheets[title])]
    name = (tables or visible or list(sheets))[0]
    if len(tables) > 1:
        notes.doubt(
            f"Sheet {name!r} was read, but there are also numbers in {listing(tables[1:])}. "
            f"To choose, add sheet={name!r} or sheet={tables[1]!r}."
        )
    if len(sheets) > 1:
        notes.did(f"took sheet {name!r}")
    return sheet_rows(sheets[name], file)


def holds_numbers(sheet: Any) -> bool:
    """Whether the top of a sheet has several rows with a number beside another cell."""
    top = sheet.iter_rows(max_row=100, max_col=100, values_only=True)
    filled = ([str(value) for value in row if value is not None] for row in top)
    return sum(len(row) > 1 and any(text[:1].isdigit() for text in row) for row in filled) > 2


def sheet_rows(sheet: Any, file: str) -> list[list[str]]:
    """Every cell of a sheet as text."""
    sheet.reset_dimensions()  # some programs record them wrongly
    rows, cells = [], 0
    for row in sheet.iter_rows():
        rows.append([cell_text(cell) for cell in row])
        cells += len(row) + 1
        check_size(file, cells, MAX_CELLS, "cells")
    return rows


def cell_text(cell: Any) -> str:
    """A cell's value in full, in a spelling that has only one reading."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if type(value) not in (int, float):
        return str(value)
    percent = "%" in re.sub(r'".*?"|\\.', "", cell.number_format or "")
    text = f"{100 * value:.15g}" if percent else repr(value)
    text = re.sub(r"(\.\d{3})$", r"\g<1>0", text)  # 1.2340 cannot be taken for a thousand
    return text + "%" * percent
