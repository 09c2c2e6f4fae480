"""Dates as people write them."""

import re

import pandas as pd

DAY_MONTH_YEAR = [
    *(f"%d{gap}%m{gap}{year}" for gap in "/-." for year in ("%Y", "%y")),
    *(f"%m{gap}%d{gap}{year}" for gap in "/-" for year in ("%Y", "%y")),
]
FORMATS = ["%Y/%m/%d", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%B %d, %Y"]
TIMES = ["", " %H:%M", " %H:%M:%S"]


def date_readings(texts: list[str]) -> dict[str, pd.DatetimeIndex]:
    """The different dates that the texts could all spell, by format."""
    if not texts or not re.search(r"\d.*[-/. ].*\d\d", texts[0][:40]):
        return {}
    if re.match(r"\d{4}-\d\d-\d\d", texts[0]):
        formats = ["ISO8601"]
    else:
        formats = [day + TIMES[min(texts[0].count(":"), 2)] for day in DAY_MONTH_YEAR + FORMATS]
    found: dict[str, pd.DatetimeIndex] = {}
    for spelling in formats:
        try:
            zoned = re.search(r":\d\d(Z|[+-]\d\d:?\d\d)$", texts[0]) is not None
            dates = pd.to_datetime(texts, format=spelling, utc=zoned)
        except ValueError:
            continue
        if not any(dates.equals(other) for other in found.values()):
            found[spelling] = dates
    return found
