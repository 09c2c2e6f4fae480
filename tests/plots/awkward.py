"""Models of the kinds that students bring, by name."""

import warnings

import numpy as np
import pandas as pd

import mlr_teach as mlr


def table(n=60, p=2):
    rng = np.random.default_rng(3)
    data = pd.DataFrame(rng.normal(5, 1, (n, p)), columns=[f"x{j}" for j in range(p)])
    data["g"] = np.resize(["a", "b", "c"], n)
    data["y"] = 10 + data.x0 + 0.5 * data.x1 + (data.g == "b") + rng.normal(0, 1, n)
    return data


def odd_names():
    names = {"x0": "área <m²>", "x1": "_cost $ in $^", "g": "_price $band$", "y": "rent $ or $_"}
    data = table().replace({"g": {"a": "_$1 to $^", "b": "<b>é</b>"}}).rename(columns=names)
    data.index = [f"${k}_$" for k in range(60)]
    return "`rent $ or $_` ~ .", data


def missing():
    data = table().convert_dtypes().set_axis(list("abc") * 20)
    data.iloc[[1, 7], 0] = data.iloc[9, 2] = pd.NA
    return "y ~ x0 + x1 + g", data


CASES = {
    "odd names": odd_names,
    "missing values and a repeated index": missing,
    "dates": lambda: (
        "y ~ day + x0",
        table()
        .assign(day=pd.date_range("2020-01-01", periods=60, freq="W"))
        .set_index("day", drop=False)
        .rename_axis(None),
    ),
    "8 rows": lambda: ("y ~ x0 + x1 + g", table(8)),
    "leverage 1": lambda: ("y ~ x0 + g", table().assign(g=["solo"] + ["a", "b"] * 29 + ["a"])),
    "perfect": lambda: ("y ~ x0 + x1", table().assign(y=lambda d: 1 + 2 * d.x0 + d.x1)),
    "aliased": lambda: ("y ~ x0 + twice + g", table().assign(twice=lambda d: 2 * d.x0)),
    "intercept only": lambda: ("y ~ 1", table()),
    "no intercept": lambda: ("y ~ 0 + x0", table()),
    "booleans": lambda: ("y ~ g + x0", table().assign(g=lambda d: d.g == "b")),
    "one balanced factor": lambda: ("y ~ g", table()),
    "30 levels": lambda: (
        "y ~ x0 + g",
        table(300).assign(g=[f"County number {k % 30}" for k in range(300)]),
    ),
    "40 predictors": lambda: ("y ~ . - g", table(300, 40)),
    "100,000 rows": lambda: ("y ~ x0 + x1 + g", table(100_000)),
}


def awkward(case):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return mlr.lm(*CASES[case]())
