"""The values of formulas, and their types.

A number is an `int` or a `Fraction`, a date is its ordinal, and a month is 12 times its year plus 0 to 11.
A record is a dict, a table is a dict of records, and a missing value is None.
"""

import re
from collections.abc import Mapping
from datetime import date
from typing import Any, NamedTuple

# It has the interface of `fractions.Fraction`, and is about seven times as fast.
from quicktions import Fraction

from gen_tasks.core.errors import clip
from gen_tasks.rulebooks.files.formulas.syntax import FormulaError

__all__ = ["Fraction"]

Number = Any
MAX_VALUE = 10**15
TOO_LARGE = "gives a value beyond the limit of 10^15"
MAX_PLACES = 24
_MAX_DENOMINATOR = 10**150
_DAY = re.compile(r"([0-9]{4})-([0-9]{2})(?:-([0-9]{2}))?")


class Unworkable(Exception):
    """A formula has no value on this case. `step` names the step or blocker in which that showed."""

    def __init__(self, cause: str, remedy: str, step: str = "") -> None:
        super().__init__(cause)
        self.remedy = remedy
        self.step = step


class Type(NamedTuple):
    kind: str
    item: "Type | None" = None  # of a list or a table
    fields: Mapping[str, "Type"] = {}  # of a record
    sources: frozenset[str] = frozenset()  # the documents and tables that a record can come from
    choices: frozenset[str] = frozenset()  # all that a text can be, or a table's rows

    def __str__(self) -> str:
        return {"text": "text", "boolean": "true or false", "none": "None"}.get(self.kind, f"a {self.kind}")

    @property
    def numeric(self) -> bool:
        """As in Python, true counts as 1."""
        return self.kind in ("number", "boolean")

    @property
    def measurable(self) -> bool:
        return self.kind in ("number", "date", "month")


NUMBER, BOOLEAN, DATE, MONTH, NOTHING = map(Type, ("number", "boolean", "date", "month", "none"))


def common_type(first: Type, second: Type) -> Type:
    """The type of a value that can be either."""
    if "none" in (first.kind, second.kind):
        return second if first.kind == "none" else first
    if first.kind != second.kind:
        if first.numeric and second.numeric:
            return NUMBER
        raise FormulaError(f"it mixes {first} and {second}. Give both the same type")
    shared = [name for name in first.fields if name in second.fields]
    return Type(
        first.kind,
        first.item and second.item and common_type(first.item, second.item),
        {name: first.fields[name] for name in shared if first.fields[name].kind == second.fields[name].kind},
        first.sources | second.sources,
        first.choices | second.choices,
    )


def exact(text: str) -> Number:
    """The value of a plain decimal."""
    # Never give `Fraction` text. On a single digit, quicktions 1.24 overwrites Python's shared zero byte.
    digits, _, decimals = text.partition(".")
    return Fraction(int(digits + decimals), 10 ** len(decimals))


def bounded(value: Number) -> Number:
    if -MAX_VALUE <= value.numerator <= MAX_VALUE and value.denominator <= MAX_VALUE:
        return value
    if abs(value) > MAX_VALUE:
        raise Unworkable(TOO_LARGE, "Narrow the fields' ranges")
    if value.denominator > _MAX_DENOMINATOR:
        raise Unworkable("gives a value with too many digits to keep exactly", "Round an earlier step")
    return value


def whole(value: Number) -> int:
    if value.denominator != 1:
        raise Unworkable(f"has {shown(value)} where it needs a whole number", "Use floor, ceil or round")
    return int(value.numerator)


def places_of(value: Number) -> int | None:
    """How many decimals a number has, or None if they do not end."""
    return next((places for places in range(MAX_PLACES + 1) if 10**places % value.denominator == 0), None)


def decimal_text(value: Number, places: int) -> str:
    """`value` has at most that many decimals."""
    digits = str(abs(value.numerator) * 10**places // value.denominator).rjust(places + 1, "0")
    sign = "-" if value.numerator < 0 else ""
    return f"{sign}{digits[:-places]}.{digits[-places:]}" if places else sign + digits


def shown(value: Number) -> str:
    """For people, and exact: money keeps its two decimals, and a third is 1/3."""
    places = places_of(value)
    if places is None:
        return str(value)
    return decimal_text(value, places if isinstance(value, int) else max(2, places))


def day_or_month(kind: str, text: str) -> int:
    match = _DAY.fullmatch(text)
    try:
        if match and bool(match[3]) == (kind == "date"):
            day = date(int(match[1]), int(match[2]), int(match[3] or 1))
            return day.toordinal() if match[3] else month_of(day)
    except ValueError:
        pass
    raise FormulaError(f"{clip(text)} is not a {kind}. Write it as 2026-07{'-01' * (kind == 'date')}")


def month_of(day: date) -> int:
    return day.year * 12 + day.month - 1


def first_day(month: int) -> date:
    return date(month // 12, month % 12 + 1, 1)
