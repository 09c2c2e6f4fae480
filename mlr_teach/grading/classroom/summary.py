"""What a class's results say about the teaching: the spread, hard questions, common mistakes."""

from collections import Counter
from dataclasses import dataclass
from math import ceil
from statistics import mean, median

from mlr_teach.grading.classroom.entries import CAPSTONE, Entry, all_points
from mlr_teach.grading.marking import WHOLE, WHOLE_DATA
from mlr_teach.grading.questions import Paper, Question

MOST_BARS = 26


@dataclass(frozen=True)
class Difficulty:
    """How many ended right, how many of those met a known mistake first, and how many skipped."""

    question: Question
    right: int
    mended: int
    blank: int


@dataclass(frozen=True)
class Common:
    """A known mistake: how many met it, and how many handed it in."""

    question: Question
    label: str
    message: str
    met: int
    left: int


class Summary:
    """One set. Work that is held back may be a copy, so it is not counted here."""

    def __init__(self, paper: Paper, entries: list[Entry]) -> None:
        self.paper, self.entries = paper, entries
        self.counted = [entry for entry in entries if entry.stands]
        by_hand = paper is CAPSTONE
        self.out_of = all_points(paper) if by_hand else paper.possible
        scores = (entry.total if by_hand else entry.score for entry in self.counted)
        self.scores = [score for score in scores if score is not None]
        self.median = median(self.scores) if self.scores else None
        self.mean = mean(self.scores) if self.scores else None
        self.waiting = sum(entry.total is None for entry in self.counted)

    @property
    def bars(self) -> list[tuple[int, int]]:
        """Each bar's lowest score, and its count."""
        width = next(w for w in (1, 2, 5, ceil(self.out_of / 20)) if self.out_of / w < MOST_BARS)
        counts = Counter(int(score // width) for score in self.scores)
        return [(i * width, counts[i]) for i in range(int(self.out_of // width) + 1)]

    @property
    def difficulties(self) -> list[Difficulty]:
        """The hardest question first."""
        found = []
        for question in self.paper.automatic:
            answers = [entry.answers[question.name] for entry in self.counted]
            right = [answer for answer in answers if answer.points]
            mended = sum(bool(answer.met) for answer in right)
            blank = sum(answer.status == "blank" for answer in answers)
            found.append(Difficulty(question, len(right), mended, blank))
        return sorted(found, key=lambda row: (row.right, -row.mended))

    @property
    def mistakes(self) -> list[Common]:
        """The commonest first."""
        found = []
        for question in self.paper.automatic:
            answers = [entry.answers[question.name] for entry in self.counted]
            left = Counter(answer.mistake for answer in answers)
            messages = {m.label: m.message for m in question.mistakes} | {WHOLE_DATA: WHOLE}
            for label, met in Counter(label for a in answers for label in a.met).items():
                found.append(Common(question, label, messages[label], met, left[label]))
        return sorted(found, key=lambda row: (-row.met, -row.left, row.question.number, row.label))

    def hand_marks(self, question: Question) -> tuple[int, int, float | None]:
        """How many answers to a written question there are, how many are marked, and their mean."""
        marks = [e.marks[question.name] for e in self.entries if question.name in e.marks]
        points = [mark.points for mark in marks if mark.points is not None]
        return len(marks), len(points), mean(points) if points else None
