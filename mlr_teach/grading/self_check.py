"""What `mlr-teach check` tells a student about their saved file."""

import re
from dataclasses import replace
from pathlib import Path

from mlr_teach.grading import feedback
from mlr_teach.grading.catalog import HANDOUT, Quiz, bundled_sets, find_set, open_paper
from mlr_teach.grading.marking import check_form
from mlr_teach.grading.records import read_notebook
from mlr_teach.grading.results import RUN_ALL, latest, mark_submission, own_records, screen


def self_check(file: Path, key: Path | None = None) -> str:
    """The score by question. A file that cannot be marked raises a ValueError with the remedy."""
    submission = read_notebook(file)
    name = submission.set_name
    if not name:
        raise ValueError(
            f"{file} is not an exercise notebook: it never calls mlr.exercise. "
            "To check a capstone, run mlr.check_report() in it."
        )
    if key is None and name not in bundled_sets():  # a file beside it may not be the instructor's
        raise ValueError(
            _printable(
                f"{name} is not one of the course's sets. Name the file that your instructor "
                f"handed out with it: add --key {name}{HANDOUT}"
            )
        )
    paper = open_paper(key) if key else find_set(name)
    quiz = isinstance(paper, Quiz)
    if isinstance(paper, Quiz):
        values = {n: a.value for n, a in latest(own_records(submission, paper)).items()}
        verdicts = check_form(paper, paper.sample(submission.student), values)
        result = replace(screen(submission, paper), verdicts=verdicts)
    else:
        result = mark_submission(submission, paper)
    if result.status != "ok":
        raise ValueError(
            _printable(f"{file.name} cannot be marked ({result.status}). {result.reason}")
        )
    lines = [f"{paper.name}, for {result.student or 'the practice sample'}", ""]
    lines += [feedback.as_text(feedback.score_rows(paper, result.verdicts, quiz, result.written))]
    lines += ["", feedback.score_heading(paper, result.verdicts, quiz)]
    if result.flags:
        lines += ["", *result.flags.values(), f"Make sure that your ID is entered. {RUN_ALL}"]
    return _printable("\n".join(lines))


def _printable(text: str) -> str:
    """Text from a notebook, without the control characters that steer a terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "?", text)
