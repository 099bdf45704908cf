"""Dates and times become Excel's day serials."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import TypeAlias

import numpy as np

Moment: TypeAlias = date | time | timedelta

_DAY = timedelta(days=1)
_EPOCH = datetime(1899, 12, 30)
_MARCH_1900 = 61  # Excel counts a 29 February 1900, so earlier serials are one lower.

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3], name[:4])
}
_CLOCK = re.compile(
    r"(?:^|,? |(?<=\d)t)(\d{1,2}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?([ap]m)?(?:z| utc|[+-]\d\d:?\d\d)?$"
)
_WEEKDAYS = "mon|tue|wed|thu|fri|sat|sun"
DATE_WORDS = "|".join([_WEEKDAYS, *(name[:3] for name in _MONTH_NAMES.split())])  # How a date may begin.
_WEEKDAY = re.compile(rf"^(?:{_WEEKDAYS})[a-z]*,? ")
_YEAR = r"(?P<year>\d{4}|\d\d)"
_DAY_OF_MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_EITHER_ORDER = re.compile(rf"(\d\d?)([/.-])(\d\d?)\2{_YEAR}")
_ONE_ORDER = [
    re.compile(pattern)
    for pattern in (
        r"(?P<year>\d{4})([/.-])(?P<month>\d\d?|[a-z]+)\2(?P<day>\d\d?)",
        rf"{_DAY_OF_MONTH}[ /-]?(?P<month>[a-z]+)\.?,?[ /-]?{_YEAR}",
        rf"(?P<month>[a-z]+)\.?[ /-]{_DAY_OF_MONTH},?[ /-]{_YEAR}",
        r"(?P<month>[a-z]+)\.?[ /-](?P<year>\d{4})",
        r"(?P<month>[a-z]{3})-(?P<year>\d\d)",  # Excel's mmm-yy. It writes a day and month as 14-Mar.
        r"(?P<year>(?:19|20)\d\d)-(?P<month>\d\d)",
    )
]


def serial(moment: Moment) -> float:
    """Days since Excel's day 0, by the clock on the wall. A time or a duration is a number of days."""
    if isinstance(moment, timedelta):
        return moment / _DAY
    if isinstance(moment, time):
        return (datetime.combine(_EPOCH, moment, None) - _EPOCH) / _DAY
    clock = moment.time() if isinstance(moment, datetime) else time()
    days = (datetime.combine(moment, clock) - _EPOCH) / _DAY
    return days - (days < _MARCH_1900)


def serials(moments: np.ndarray) -> np.ndarray:
    """The same for an array of datetime64 or timedelta64. NaT becomes NaN."""
    if moments.dtype.kind == "m":
        return moments.astype("m8[us]") / np.timedelta64(1, "D")
    days = (moments.astype("M8[us]") - np.datetime64(_EPOCH)) / np.timedelta64(1, "D")
    return days - (days < _MARCH_1900)


def date_readings(text: str) -> tuple[float | None, float | None]:
    """The serial of lower-case text if the day comes first, and if the month does. None is no date."""
    if text[4:8:3] == "--":
        with suppress(ValueError):
            return (serial(datetime.fromisoformat(text.upper())),) * 2
    fraction = 0.0
    if clock := _CLOCK.search(text):
        hour, minute, second, half = clock.groups()
        hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour)
        fraction = (3600 * hours + 60 * int(minute) + float(second or 0)) / 86400
        text = text[: clock.start()]
        if not text:
            return fraction, fraction
    text = _WEEKDAY.sub("", text)
    if match := _EITHER_ORDER.fullmatch(text):
        first, _, second, year = match.groups()
        return _day(year, second, first, fraction), _day(year, first, second, fraction)
    for pattern in _ONE_ORDER:
        if match := pattern.fullmatch(text):
            day = _day(match["year"], match["month"], match.groupdict().get("day", "1"), fraction)
            return day, day
    return None, None


def _day(year: str, month: str, day: str, fraction: float) -> float | None:
    century = 0 if len(year) == 4 else 2000 if int(year) < 30 else 1900  # Excel's rule for two digits.
    try:
        return serial(date(century + int(year), _MONTHS.get(month) or int(month), int(day))) + fraction
    except ValueError:
        return None
