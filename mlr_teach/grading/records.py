"""The records that checks leave in a notebook, and reading them back from the saved file.

A saved notebook is untrusted. It is read as JSON, and nothing in it is run or used as a path.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mlr_teach.grading.draw import same_id
from mlr_teach.grading.values import BLANK, Value, as_text, from_json, to_json

MIME = "application/vnd.mlr-teach.record+json"
FORMAT = 1
LARGEST_FILE = 200 * 2**20
ANSWER_MARK = "<!-- the answer to {} goes in the next cell -->"
END_MARK = "<!-- end of answer -->"
PLACEHOLDER = "*Double-click here, and replace this line with your answer.*"
CALL = re.compile(
    r"""\.exercise\(\s*["']([\w-]{1,100})["'](?:,\s*student\s*=\s*["'](.{0,200}?)["'])?"""
)


@dataclass(frozen=True)
class Answer:
    """The latest value for a question, its kernel's count of attempts, and the mistakes met."""

    value: Value = BLANK
    attempts: int = 0
    mistakes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Record:
    """What one output states. `cell` is "start", "check" or "score"."""

    cell: str
    set_name: str
    version: int
    student: str
    fingerprint: str
    answers: Mapping[str, Answer] = field(default_factory=dict)
    format: int = FORMAT

    def to_json(self) -> dict[str, Any]:
        answers = {
            name: {"value": to_json(a.value), "attempts": a.attempts, "mistakes": list(a.mistakes)}
            for name, a in self.answers.items()
        }
        return vars(self) | {"answers": answers}


@dataclass(frozen=True)
class Submission:
    """What a saved notebook holds. Every string in it is the student's, and may be anything."""

    set_name: str  # "" if it is no exercise notebook
    student: str
    records: tuple[Record, ...]  # in document order; none if the notebook was not run
    written: Mapping[str, str]


def read_notebook(file: Path | str | bytes | Mapping[str, Any]) -> Submission:
    """The submission in a notebook: a path, the file's bytes, or its parsed JSON."""
    cells = [cell for cell in _cells(file) if isinstance(cell, dict)]
    records = tuple(record for cell in cells for record in _records(cell))
    if records:
        owner = _owner(records)
        return Submission(owner.set_name, owner.student, records, _written(cells))
    calls = (CALL.search(_source(cell)) for cell in cells if cell.get("cell_type") == "code")
    call = next(filter(None, calls), None)
    name, student = call.groups("") if call else ("", "")
    return Submission(name, student.strip(), (), _written(cells))


def _owner(records: tuple[Record, ...]) -> Record:
    """Where sets or IDs are mixed, a record of the one with the most questions answered."""
    answered: dict[tuple[str, str], set[str]] = defaultdict(set)
    for r in records:
        names = (name for name, answer in r.answers.items() if answer.value.form != "blank")
        answered[r.set_name, same_id(r.student)].update(names)

    def weight(record: Record) -> tuple[bool, int, bool]:
        count = len(answered[record.set_name, same_id(record.student)])
        return bool(record.student and count), count, bool(record.student)

    return max(reversed(records), key=weight)


def _cells(file: Path | str | bytes | Mapping[str, Any]) -> list[Any]:
    if isinstance(file, Path | str):
        with Path(file).open("rb") as stream:
            file = stream.read(min(Path(file).stat().st_size, LARGEST_FILE) + 1)
    notebook: Any = file
    if isinstance(file, bytes):
        if len(file) > LARGEST_FILE:
            raise ValueError(
                f"The file is over {LARGEST_FILE // 2**20} MB. Remove the cells with very large "
                "outputs, and save it again."
            )
        try:
            notebook = json.loads(file)
        except (ValueError, RecursionError):
            notebook = None
    if not isinstance(notebook, Mapping) or not isinstance(notebook.get("cells"), list):
        raise ValueError(
            "The file is not a whole Jupyter notebook: it is empty, cut short or of another "
            "type. Save the notebook again, and use the .ipynb file itself."
        )
    return notebook["cells"]


def _records(cell: dict[str, Any]) -> Iterator[Record]:
    outputs = cell.get("outputs")
    for output in outputs if isinstance(outputs, list) else ():
        try:
            stored = output["data"][MIME]
            current = stored["format"] == FORMAT
            yield Record(
                as_text(stored["cell"]),
                as_text(stored["set_name"]),
                int(stored["version"]),
                as_text(stored["student"]),
                as_text(stored["fingerprint"]),
                {as_text(name): _answer(a) for name, a in stored["answers"].items() if current},
                int(stored["format"]),
            )
        except (TypeError, ValueError, LookupError, AttributeError, OverflowError, RecursionError):
            continue  # some other output, or a record that was edited past reading


def _answer(stored: dict[str, Any]) -> Answer:
    attempts = min(max(int(stored["attempts"]), 0), 10**6)
    return Answer(from_json(stored["value"]), attempts, tuple(map(as_text, stored["mistakes"])))


def _source(cell: dict[str, Any]) -> str:
    source = cell.get("source")
    lines = source if isinstance(source, list) else [source]
    return as_text("".join(line for line in lines if isinstance(line, str)), None)


def _written(cells: list[dict[str, Any]]) -> dict[str, str]:
    """The cells between a prompt's mark and the end mark. Both are text, not metadata."""
    found: dict[str, list[str]] = {}
    answer: list[str] = []
    for cell in cells:
        text = _source(cell)
        if mark := re.search(ANSWER_MARK.format(r"(\w{1,100})"), text):
            answer = found.setdefault(mark[1], [])
            text = text[mark.end() :]
        elif END_MARK in text:
            answer.append(text.partition(END_MARK)[0])
            answer, text = [], ""
        answer.append(text.replace(PLACEHOLDER, ""))
    return {name: "\n\n".join(filter(None, map(str.strip, texts))) for name, texts in found.items()}
