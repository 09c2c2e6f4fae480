"""The `ex` of a student's notebook."""

import copy
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from mlr_teach.grading import feedback, memory
from mlr_teach.grading.catalog import Quiz, open_paper
from mlr_teach.grading.draw import same_id
from mlr_teach.grading.key import key_for
from mlr_teach.grading.marking import Verdict, check_form, mark
from mlr_teach.grading.questions import ExerciseSet
from mlr_teach.grading.records import MIME, Answer, Record

LONGEST_ID = 200


class Exercise:
    """One student's work on one set: `data`, then `check` for each answer, then `score`."""

    def __init__(self, paper: ExerciseSet | Quiz, student: str) -> None:
        self.paper, self.student = paper, student
        if isinstance(paper, Quiz):
            self._key, self._sample = None, paper.sample(student)
        else:
            self._key = key_for(paper, student)
            self._sample = self._key.sample
        self._answers: dict[str, Answer] = {}
        self._mistakes = memory.recall(self._sample.fingerprint) if student else {}
        self._left_over: dict[str, object] = {}  # variables from before this ID was entered

    def __repr__(self) -> str:
        return f"<{self.paper.name}, for {self.student or 'practice'}>"

    @property
    def data(self) -> dict[str, Any]:
        """A fresh copy of your data, by name."""
        return copy.deepcopy(self._sample.data)

    @property
    def points(self) -> float:
        """The points that your checked answers earn."""
        return sum(verdict.points for verdict in self._verdicts().values())

    def check(self, name: str, answer: object) -> None:
        """Give feedback on an answer, and record it in this cell's output."""
        _display(self.check_output(name, answer))

    def score(self) -> None:
        """Show the score by question, and record every answer again."""
        _display(self.score_output(sys._getframe(1).f_globals))

    def start_output(self) -> feedback.Bundle:
        return feedback.welcome(self.paper, self.student) | self._record("start", {})

    def check_output(self, name: str, answer: object) -> feedback.Bundle:
        question = self.paper.question(name)
        if question.kind == "written":
            raise ValueError(f"{name} needs no check. Write it in the text cell under its prompt.")
        before = self._answers.get(name, Answer())
        self._answers[name] = replace(before, value=self._sample.value(question, answer))
        verdict = self._verdicts()[name]
        mistakes = self._mistakes.setdefault(name, [])
        if verdict.mistake and verdict.mistake not in mistakes:
            mistakes.append(verdict.mistake)
            memory.remember(self._sample.fingerprint, self._mistakes)
        attempts = before.attempts + (verdict.status != "blank")
        self._answers[name] = Answer(verdict.value, attempts, tuple(mistakes))
        shown = feedback.verdict_card(verdict, quiz=self._key is None)
        return shown | self._record("check", {name: self._answers[name]})

    def score_output(self, variables: Mapping[str, object]) -> feedback.Bundle:
        """An answer that no check has seen is taken from the notebook's variable of that name."""
        answers = {}
        for question in self.paper.automatic:
            answer = self._answers.get(question.name, Answer())
            variable = variables.get(question.name)
            if answer.value.form == "blank" and variable is not self._left_over.get(question.name):
                answer = replace(answer, value=self._sample.value(question, variable))
            answers[question.name] = answer
        verdicts = self._verdicts(answers)
        shown = feedback.score_card(self.paper, self.student, verdicts, quiz=self._key is None)
        return shown | self._record("score", answers)

    def _verdicts(self, answers: Mapping[str, Answer] | None = None) -> dict[str, Verdict]:
        values = {name: answer.value for name, answer in (answers or self._answers).items()}
        return (
            mark(self._key, values) if self._key else check_form(self.paper, self._sample, values)
        )

    def _record(self, cell: str, answers: Mapping[str, Answer]) -> feedback.Bundle:
        paper, fingerprint = self.paper, self._sample.fingerprint
        record = Record(cell, paper.name, paper.version, self.student, fingerprint, answers)
        return {MIME: record.to_json()}


_open: dict[str, Exercise] = {}


def exercise(name: str | Path, student: str | int | None = "") -> Exercise:
    """Start an exercise set on your own sample of the data. With no ID, on a practice sample."""
    if not isinstance(student, str | int | None) or len(str(student)) > LONGEST_ID:
        raise ValueError(
            f'Give your ID in quotes, as in student="jdoe" ({LONGEST_ID} letters at most).'
        )
    started = Exercise(open_paper(name), "" if student is None else str(student).strip())
    before = _open.get(started.paper.name)
    if before and same_id(before.student) == same_id(started.student):
        started._answers, started._left_over = before._answers, before._left_over
        started._mistakes = before._mistakes
    elif before:
        variables = sys._getframe(1).f_globals
        started._left_over = {q.name: variables.get(q.name) for q in started.paper.automatic}
    _open[started.paper.name] = started
    _display(started.start_output())
    return started


def _display(bundle: feedback.Bundle) -> None:
    from IPython import get_ipython
    from IPython.display import display

    if get_ipython():
        display(bundle, raw=True)
    else:
        print(bundle["text/plain"])
