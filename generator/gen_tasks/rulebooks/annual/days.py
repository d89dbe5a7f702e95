"""The calendar. A day is a `date` ordinal, and a month is 1 to 12 of the one tax year."""

from bisect import bisect_right
from datetime import date

YEAR = 2026
MONTHS = range(1, 13)
FOREVER = date.max.toordinal()

# The days of the week, from Monday on, that each day count counts.
DAYS_A_WEEK = {"calendar": 7, "mon_fri": 5, "mon_sat": 6}

_FIRST_DAYS = [date(YEAR, month, 1).toordinal() for month in MONTHS] + [date(YEAR + 1, 1, 1).toordinal()]


def first_day(month: int) -> int:
    return _FIRST_DAYS[month - 1]


def last_day(month: int) -> int:
    return _FIRST_DAYS[month] - 1


def month_of(day: int) -> int:
    """0 before the year, and 13 after it."""
    return bisect_right(_FIRST_DAYS, day)


def is_weekend(day: int) -> bool:
    return (day - 1) % 7 >= 5  # ordinal 1 is a Monday


def monday_after(day: int) -> int:
    return day + 7 - (day - 1) % 7


def count_days(first: int, last: int, days_a_week: int) -> int:
    if first > last:
        return 0
    weeks, rest = divmod(last, 7)
    weeks_before, rest_before = divmod(first - 1, 7)
    return (weeks - weeks_before) * days_a_week + min(rest, days_a_week) - min(rest_before, days_a_week)


def format_day(day: int) -> str:
    return date.fromordinal(day).isoformat()


def format_month(month: int) -> str:
    return f"{YEAR}-{month:02d}"
