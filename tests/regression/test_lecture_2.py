"""Tables 7.1 to 7.5 of Cheng Peng's lecture, and the figures that the lessons add to them."""

import numpy as np
import pytest

import mlr_teach as mlr
from tests.regression.printed import assert_printed

Y, RAW, LOG = "PriceUnitArea", "Dist2MRT.kilo", "log(Dist2MRT.kilo)"


@pytest.fixture
def houses():
    raw = mlr.load("real_estate")
    table = raw[["HouseAge", "NumConvenStores", Y]].copy()
    table["geo.group"] = (raw.Longitude > 121.529) & (raw.Latitude > 24.96)
    table["sale.year"] = raw.TransactionYear.astype(str)
    table[RAW] = raw.Distance2MRT / 1000
    return table


def model(houses, response, distance, age="HouseAge"):
    right = f"{age} + NumConvenStores + sale.year + {distance} + geo.group"
    return mlr.lm(f"{response} ~ {right}", houses)


def test_table_7_1(houses):
    table = mlr.lm(f"{Y} ~ .", houses).t_tests()
    assert list(table.index[3:]) == ["geo.groupTRUE", "sale.year2013", RAW]
    assert_printed(
        table,
        """35.9559432 1.7134680 20.984310 0.0000000  -0.3000749 0.0390329 -7.687735 0.0000000
        1.0707846 0.1897962 5.641761 0.0000000  7.5447005 1.3420266 5.621871 0.0000000
        3.0332784 0.9447021 3.210831 0.0014283  -3.6589504 0.5317107 -6.881469 0.0000000""",
    )


def test_table_7_2(houses):
    assert_printed(
        model(houses, f"({Y})^0.5", LOG).t_tests().round(7),  # as the lecture's tables do
        """5.3978808 0.0923831 58.429342 0.0000000  -0.0209198 0.0029561 -7.076954 0.0000000
        0.0513220 0.0153946 3.333767 0.0009351  0.2951406 0.0707905 4.169214 0.0000374
        -0.4905637 0.0481611 -10.185897 0.0000000  0.5709120 0.0973966 5.861723 0.0000000""",
    )


def test_tables_7_3_and_7_5(houses):
    fit = model(houses, f"log({Y})", RAW)
    assert_printed(
        fit.t_tests().round(7),
        """3.5724282 0.0443235 80.599030 0.0000000  -0.0075712 0.0010097 -7.498507 0.0000000
        0.0274872 0.0049096 5.598667 0.0000000  0.0805519 0.0244373 3.296272 0.0010655
        -0.1445122 0.0137541 -10.506820 0.0000000  0.1825871 0.0347151 5.259583 0.0000002""",
    )
    assert_printed(100 * np.expm1(fit.coef["geo.groupTRUE"]), "20.0")
    assert "20% higher" in mlr.interpret(fit)["geo.groupTRUE"]


@pytest.mark.parametrize(
    ("response", "distance", "printed"),
    [
        (Y, RAW, "31831.19255 0.5836958 0.5785940 6.000 1809.7271 1833.8823 32792.58816"),
        (f"sqrt({Y})", LOG, "177.56943 0.6587132 0.6545308 6.000 -338.4528 -314.2976 182.95839"),
        (f"log({Y})", RAW, "21.29945 0.6651882 0.6610851 6.000 -1216.4146 -1192.2594 21.94809"),
    ],
)
def test_table_7_4(houses, response, distance, printed):
    fit = model(houses, response, distance)
    found = mlr.criteria(fit, full=fit)
    assert_printed(found[["sse", "r2", "adj_r2", "cp", "aic", "bic", "press"]], printed)


def test_the_four_box_cox_profiles_and_one_cheap_sale(houses):
    logged = "log(1 + HouseAge)"
    right = [(LOG, "HouseAge"), (RAW, "HouseAge"), (RAW, logged), (LOG, logged)]
    results = [mlr.boxcox(model(houses, Y, *terms)) for terms in right]
    assert_printed([result.best for result in results], "0.414 0.260 0.287 0.431")
    assert all(result.interval[0] > 0 for result in results)
    without = mlr.boxcox(model(houses.drop(113), Y, RAW))
    assert_printed([without.best, *without.interval], "0.065 -0.09 0.23")


def test_the_violations(houses):
    full, root = model(houses, Y, RAW), model(houses, f"sqrt({Y})", LOG)
    assert_printed(mlr.influence(full).studentized[270], "9.3")
    assert_printed(mlr.influence(model(houses, f"log({Y})", RAW)).studentized[113], "-8.6")
    assert_printed(mlr.curvature_test(root).p, "0.009")
    assert_printed([mlr.variance_test(full).p, mlr.variance_test(root).p], "0.001 0.23")
    assert_printed(mlr.variance_test(full, "studentized").p, "0.19")


def test_a_slope_need_not_share_the_sign_of_the_correlation(fit):
    assert_printed([fit.y.corr(fit.X.nbath), fit.coef["nbath"]], "0.29 -0.107")


@pytest.mark.parametrize(
    ("left_out", "printed"),
    [
        ([], "1809.7 8.90  1771.8 8.51  1734.4 8.79  1712.1 8.59  1736.8 8.74  1743.8 8.84"),
        ([113], "1785.5 8.69  1747.2 8.31  1694.4 8.58  1672.0 8.38  1667.9 8.52  1678.8 8.65"),
    ],
)
def test_six_candidates_on_the_price_scale(houses, left_out, printed):
    data = houses.drop(left_out)
    fits = [model(data, y, x) for y in (Y, f"sqrt({Y})", f"log({Y})") for x in (RAW, LOG)]
    table = mlr.compare(fits)
    assert_printed(table[["aic", "loo_rmse"]], printed)
    assert not {"sse", "r2", "adj_r2", "cp", "press"} & set(table.columns)
