"""The course's data sets."""

import pandas as pd

from mlr_teach.paths import DATASETS


def load(name: str) -> pd.DataFrame:
    """A fresh copy of a course data set. datasets/README.md describes each one."""
    names = sorted(path.stem for path in DATASETS.glob("*.csv"))
    if name not in names:
        raise ValueError(
            f"The course has no data set called {name!r}. Choose from {', '.join(names)}, "
            "or read a file of your own with mlr.read_table."
        )
    return pd.read_csv(DATASETS / f"{name}.csv")
