from statsmodels.stats.weightstats import DescrStatsW

from tests.grading.helpers import assert_keys


def answers(apts):
    return {"median_rent": DescrStatsW(apts["price"].astype(float)).quantile(0.5)}


def test_keys_agree_with_statsmodels():
    assert_keys("00_start_here", answers)
