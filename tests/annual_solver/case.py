"""A task's documents once they are read: amounts are Decimals, days are dates, and months are `YYYY-MM`."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal

ZERO = Decimal(0)
CENT = Decimal("0.01")
MONTHS = [f"2026-{number:02d}" for number in range(1, 13)]
_MODES = {"half_up": ROUND_HALF_UP, "half_even": ROUND_HALF_EVEN, "down": ROUND_DOWN}


class Unsettled(Exception):
    """The rulebook does not say what to do here, or a document does not say one clear thing."""


@dataclass(frozen=True)
class Letter:
    ref: str
    kind: str
    signed_by: str
    signed: date
    received: date
    terms: dict


@dataclass(frozen=True)
class Case:
    """People are named by staff number wherever they have one."""

    asked: list
    director: str
    registrar: str
    runs: list  # (month, cut-off)
    rows: list
    policy: dict
    contracts: dict
    payslips: list
    letters: list

    def round(self, value):
        return value.quantize(CENT, _MODES[self.policy["rounding"]])

    def earlier_months(self, employee, month):
        first = month_of(self.contracts[employee]["start_date"])
        return [earlier for earlier in MONTHS if first <= earlier < month]

    def row(self, month):
        return at_most_one(
            [row for row in self.rows if row["months"][0] <= month <= row["months"][1]], "rows"
        )


def at_most_one(things, what):
    if len(things) > 1:
        raise Unsettled(f"several {what}: {things}")
    return things[0] if things else None


def latest_signed(letters):
    return max(letters, key=lambda letter: (letter.signed, letter.ref), default=None)


def month_of(day):
    return day.isoformat()[:7]


def days_between(first, last):
    return [first + timedelta(offset) for offset in range((last - first).days + 1)]


def days_of(month):
    first = date.fromisoformat(f"{month}-01")
    return [day for day in days_between(first, first + timedelta(30)) if day.month == first.month]
