"""Exercises: one source a set, own data for each student, and marks from the saved notebook.

source -> questions -> draw -> key -> marking -> session (in the notebook) -> records -> results
"""

from mlr_teach.grading.catalog import bundled_sets, find_set, load_key
from mlr_teach.grading.questions import ExerciseSet, Question
from mlr_teach.grading.records import Submission, read_notebook
from mlr_teach.grading.results import Result, mark_submission
from mlr_teach.grading.session import exercise

__all__ = [
    "ExerciseSet",
    "Question",
    "Result",
    "Submission",
    "bundled_sets",
    "exercise",
    "find_set",
    "load_key",
    "mark_submission",
    "read_notebook",
]
