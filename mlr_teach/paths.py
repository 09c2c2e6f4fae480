"""Where the course's files are: inside the package once installed, beside it in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
COURSE = PACKAGE / "course" if (PACKAGE / "course").is_dir() else PACKAGE.parent
LESSONS = COURSE / "lessons"
EXERCISES = COURSE / "exercises"
DATASETS = COURSE / "datasets"
