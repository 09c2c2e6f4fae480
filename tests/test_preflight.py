"""check_data names each kind of trouble, and keeps quiet about clean data."""

import numpy as np
import pandas as pd
import pytest

import mlr_teach as mlr

pytestmark = pytest.mark.filterwarnings("error")


def clean(seed=0, n=120):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({"x": rng.uniform(1, 9, n), "z": rng.uniform(1, 9, n)})
    return data.assign(g=["a", "b"] * (n // 2), y=20 + data.x + rng.normal(size=n))


def findings(formula, data):
    return dict(mlr.check_data(formula, data).findings)


@pytest.mark.parametrize("seed", range(10))
def test_clean_data_have_no_findings(seed):
    assert findings("y ~ .", clean(seed)) == {}


@pytest.mark.parametrize(
    ("w", "kind", "words"),
    [
        (lambda d: (d.x * d.z).where(d.index >= 12), "Missing values", "keep 12 more"),
        (lambda d: d.index % 4, "Numbers or categories", "factor(w)"),
        (lambda d: d.index + 1, "ID-like column", "w is different"),
        (lambda d: [f"case {i}" for i in d.index], "ID-like column", "w is different"),
        (lambda d: 7, "Constant column", "w is 7"),
        (lambda d: "same", "Constant column", "w is same"),
        (lambda d: np.where(d.index < 1, "odd", "usual"), "Rare levels", "odd (1)"),
        (lambda d: [f"k{i // 12}" for i in d.index], "Few rows", "or 182 rows"),
        (lambda d: d.x + d.z, "Redundant predictor", "w = x + z"),
        (lambda d: (d.y * 1.2).round(1), "Response given away", "w can all but"),
        (lambda d: np.exp(d.y), "Response given away", "w can all but"),
        (lambda d: d.y - 3 * d.z, "Response given away", "a sum or a product"),
        (lambda d: (d.y / d.z).round(3), "Response given away", "a sum or a product"),
        (lambda d: (d.z * d.x).round().astype(str) + " ", "Cannot fit", "stored as text"),
    ],
)
def test_each_trouble_is_found_alone(w, kind, words):
    found = findings("y ~ .", clean().assign(w=w))
    assert list(found) == [kind]
    assert words in found[kind]


def test_repeats_are_found_behind_an_id_and_a_repeated_index():
    data = pd.concat([clean(), clean()[:3]]).assign(ObsID=range(500, 623))
    assert findings("y ~ x", data)["Repeated rows"].startswith("3 rows (at index 0, 1, 2)")


def test_a_code_inside_factor_is_not_questioned():
    assert findings("y ~ factor(w)", clean().assign(w=lambda d: d.index % 4)) == {}


def test_the_rule_of_14_at_its_edge():
    assert "Few rows" not in findings("y ~ x", clean()[:28])
    assert "Few rows" in findings("y ~ x", clean()[:27])


@pytest.mark.parametrize("rows", [0, 1, 2])
def test_too_few_rows_to_fit_is_a_finding(rows):
    assert "Cannot fit" in findings("y ~ x + z", clean()[:rows].assign(y=1.0))


def test_the_courses_data():
    assert findings("price ~ .", mlr.load("sc_apartments"))["Repeated rows"].startswith("6 rows")
    assert "ObsID" in findings("PriceUnitArea ~ .", mlr.load("real_estate"))["ID-like column"]
    assert mlr.check_data("body_mass_g ~ .", mlr.load("penguins")).summary.startswith("333 of 344")


def test_names_stay_text_and_a_wrong_one_is_refused():
    data = clean().assign(**{"<b>$": 1})
    assert "&lt;b&gt;$ is 1" in mlr.check_data("y ~ .", data)._repr_html_()
    with pytest.raises(ValueError, match="no column called 'xx'"):
        mlr.check_data("y ~ xx", data)
