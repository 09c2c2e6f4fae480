import pytest

import mlr_teach as mlr


@pytest.fixture
def apts():
    return mlr.load("sc_apartments")


@pytest.fixture
def fit(apts):
    return mlr.lm("log(price) ~ city + nbath + nbed + log(sqft) + pets", apts)
