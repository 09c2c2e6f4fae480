"""Every figure that Karl Gregory's lecture prints, to its printed digits."""

import numpy as np
import pytest

import mlr_teach as mlr
from tests.regression.printed import assert_printed

FLAT = {"city": "Greenville", "nbath": 1, "nbed": 2, "sqft": 900, "pets": "yes"}
QUARTILES = [0, 0.25, 0.5, 0.75, 1]


@pytest.fixture
def crossed(fit):
    return fit.refit([*fit.terms, "log(sqft):city"])


def test_the_data(apts):
    assert len(apts) == 214
    assert apts.duplicated().sum() == 6
    assert_printed(
        apts.iloc[:6, :4],
        "1199 2 3 1200  1199 2 3 1450  1299 2 3 1950  1175 2 3 1312  1349 2 4 2015  1225 2 3 1336",
    )


def test_the_fitted_model_and_its_reading(fit):
    assert_printed(fit.coef, "3.933 -0.241 -0.12 -0.145 -0.107 0.065 0.473 -0.019")
    bedroom, pets = np.exp(fit.coef[["nbed", "petsyes"]])
    assert_printed([bedroom, 100 * (bedroom - 1), pets, 100 * (1 - pets)], "1.067 6.666 0.982 1.84")
    assert_printed([fit.mse, fit.sigma, fit.r2, fit.adj_r2], "0.043 0.208 0.414 0.394")
    assert_printed(fit.residuals.quantile(QUARTILES), "-0.6528 -0.1243 -0.0150 0.0876 0.7166")


def test_intervals_and_tests(fit):
    assert_printed(
        fit.confint(),
        """2.98394 4.8816  -0.32071 -0.1611  -0.19093 -0.0481  -0.23972 -0.0510
        -0.19270 -0.0219  -0.00261 0.1317  0.31884 0.6268  -0.07826 0.0411""",
    )
    assert_printed(
        fit.t_tests(),
        """3.9327 0.4812 8.172 3.0e-14  -0.2409 0.0405 -5.951 1.1e-08  -0.1195 0.0362 -3.299 0.0011
        -0.1454 0.0479 -3.037 0.0027  -0.1073 0.0433 -2.476 0.0141  0.0645 0.0341 1.895 0.0595
        0.4728 0.0781 6.053 6.6e-09  -0.0186 0.0303 -0.614 0.5402""",
    )


def test_the_summary_reads_as_in_r(fit):
    text = " ".join(str(fit.summary()).split())
    assert "cityRock Hill -0.1454 0.0479 -3.04 0.0027 ** nbath" in text
    assert "nbed 0.0645 0.0341 1.89 0.0595 . log(sqft) 0.4728 0.0781 6.05 6.6e-09 ***" in text
    assert "0.2082 on 206 degrees of freedom" in text
    assert "F-statistic: 20.79 on 7 and 206 DF, p-value: <2e-16" in text


def test_the_greenville_apartment(fit):
    ends = ["lower", "upper"]
    assert_printed(fit.predict(FLAT, "confidence", scale="original")[ends], "1040.545 1234.266")
    assert_printed(fit.predict(FLAT, "prediction", scale="original")[ends], "745.099 1723.675")
    assert_printed(100 * np.expm1(fit.mse / 2), "2.2")  # the mean, above the median


def test_the_anova_table(fit):
    table = mlr.anova(fit, "overall")
    assert_printed(table[["df", "ss"]], "7 6.31  206 8.93  213 15.24")
    assert_printed([*table.ms[:2], table.F.iloc[0]], "0.9 0.04 20.79")
    assert 0 < table.p.iloc[0] < 2e-16


def test_sequential_sums_of_squares_in_both_orders(fit):
    rest = "1 1.87 1.867 43.04 4.2e-10  1 1.60 1.602 36.94 5.8e-09  1 0.02 0.016 0.38 0.54"
    table = mlr.anova(fit)
    assert_printed(table[:-1], f"3 1.03 0.345 7.95 4.9e-05  1 1.79 1.792 41.32 8.8e-10  {rest}")
    assert_printed(table.iloc[-1, :3], "206 8.93 0.043")
    order = ["nbath", "city", "nbed", "log(sqft)", "pets"]
    table = mlr.anova(fit.refit(order))
    assert_printed(table[:-1], f"1 1.31 1.309 30.18 1.2e-07  3 1.52 0.506 11.66 4.3e-07  {rest}")
    refits = [fit.refit(order[:k]).ssr for k in range(6)]
    assert_printed(np.diff(refits), "1.309 1.517 1.867 1.602 0.016")


def test_the_most_influential_row(fit):
    distance = mlr.influence(fit).cooks_d
    assert_printed([distance.idxmax(), distance.max()], "120 0.229")


def test_the_interaction_model(fit, crossed):
    assert_printed(
        crossed.t_tests(),
        """2.88590 0.68527 4.21 3.8e-05  1.52500 0.75905 2.01 0.0459  0.87340 0.88640 0.99 0.3256
        0.33480 1.36863 0.24 0.8070  -0.13511 0.04508 -3.00 0.0031  0.07974 0.03470 2.30 0.0226
        0.62871 0.10617 5.92 1.3e-08  -0.00804 0.03089 -0.26 0.7949  -0.25861 0.11112 -2.33 0.0209
        -0.14616 0.13059 -1.12 0.2644  -0.07234 0.19835 -0.36 0.7157""",
    )
    assert_printed(crossed.residuals.quantile(QUARTILES), "-0.582 -0.133 -0.004 0.093 0.684")
    assert_printed([crossed.sigma, crossed.r2, crossed.adj_r2], "0.207 0.43 0.402")
    overall = mlr.anova(crossed, "overall")
    assert_printed([overall.F.iloc[0], *overall.df[:2]], "15.3 10 203")
    joint = mlr.f_test(fit, crossed)
    assert_printed([joint.F, joint.p], "1.897 0.131")


def test_one_line_for_each_city(crossed):
    b, columns = crossed.coef, crossed.columns
    assert_printed(b["(Intercept)"] + np.r_[0, b[columns["city"]]], "2.886 4.411 3.759 3.221")
    slopes = b["log(sqft)"] + np.r_[0, b[columns["city:log(sqft)"]]]
    assert_printed(slopes, "0.629 0.37 0.483 0.556")
