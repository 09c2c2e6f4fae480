import numpy as np
import pytest
import statsmodels.formula.api as smf

import mlr_teach as mlr
from tests.widgets.helpers import check_corners

BEST_BY_BIC = ("width", "curbWeight", "compressionRatio", "horsepower", "cityMpg", "highwayMpg")


@pytest.fixture(scope="module")
def widget():
    return mlr.widgets.pick_terms()


@pytest.mark.parametrize("terms", [(), ("height",), ("curbWeight", "horsepower"), BEST_BY_BIC])
def test_criteria_agree_with_statsmodels_on_the_full_models_rows(widget, terms):
    full, small = (
        smf.ols(f"np.log(price) ~ {' + '.join(['1', *right])}", widget.fit.data).fit()
        for right in (widget.fit.terms, terms)
    )
    n, constant = widget.set(terms=terms).numbers, 195 * (1 + np.log(2 * np.pi))
    assert small.nobs == 195
    assert (n.aic, n.bic) == pytest.approx((small.aic - constant, small.bic - constant))
    assert n.adj_r2 == pytest.approx(small.rsquared_adj, abs=1e-10)
    assert n.cp == pytest.approx(small.ssr / full.scale - 195 + 2 * (len(terms) + 1))
    assert n.press == pytest.approx(small.get_influence().ess_press)


def test_the_demos_winners(widget):
    assert "BIC is at its lowest" in widget.set(terms=BEST_BY_BIC).sentence
    assert list(widget.table["p"]) == ["6", "10", "6"]


def test_an_empty_model_is_explained(widget):
    assert "predicts the mean" in widget.set(terms=()).sentence


def test_a_factor_moves_whole_and_an_interaction_needs_its_parts():
    fit = mlr.lm("log(price) ~ city * log(sqft) + pets", mlr.load("sc_apartments"))
    widget = mlr.widgets.pick_terms(fit)
    check_corners(widget)
    assert widget.set(terms=("city",)).numbers.slopes == 3
    assert widget.set(terms=("city", "city:log(sqft)")).numbers is None
    assert "Tick log(sqft)" in widget.sentence


def test_a_level_with_one_row_has_no_press():
    widget = mlr.widgets.pick_terms(mlr.lm("price ~ make + width", mlr.load("automobile")))
    assert widget.set(terms=("make",)).table.loc["Yours", "PRESS"] == "none"


def test_a_model_with_nothing_to_choose_is_refused():
    with pytest.raises(ValueError, match="2 to 16 terms"):
        mlr.widgets.pick_terms(mlr.lm("price ~ sqft", mlr.load("sc_apartments")))
