"""grades.csv: a row a submission, and a column a question. What is not known is left blank."""

from mlr_teach.grading.classroom.entries import NO_SET, Entry, all_points
from mlr_teach.grading.classroom.review import papers
from mlr_teach.grading.classroom.spreadsheet import Cell, as_cells, as_csv

FIRST = ["student", "set", "score", "possible", "written", "total", "status"]
LAST = ["out of", "name", "file", "notes"]


def grades_csv(entries: list[Entry]) -> bytes:
    names = list(dict.fromkeys(q.name for paper in papers(entries) for q in paper.questions))
    titles = [f"{name} (question)" if name in FIRST + LAST else name for name in names]
    return as_csv([FIRST + titles + LAST, *(as_cells(_row(entry, names)) for entry in entries)])


def _row(entry: Entry, questions: list[str]) -> list[Cell]:
    paper, known = entry.paper, entry.paper is not NO_SET
    points = {name: answer.points for name, answer in entry.answers.items()}
    by_hand = {name: mark.points for name, mark in entry.marks.items()}
    notes = [entry.reason, *entry.flags.values()]
    notes += ["Written marks to enter."] if entry.stands and entry.total is None else []
    return [
        entry.student or entry.name or entry.file.name,
        paper.name,
        entry.score,
        paper.possible if known else None,
        entry.written_points if entry.marks.keys() & entry.written.keys() or entry.stands else None,
        entry.total,
        entry.state,
        *((points | by_hand).get(name) for name in questions),
        all_points(paper) if known else None,
        entry.name,
        entry.file.name,
        " ".join(filter(None, notes)),
    ]
