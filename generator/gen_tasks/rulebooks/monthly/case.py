"""The facts of a monthly case. Money is cents, a rate is millionths, a month is year * 12 + month - 1."""

import re
from functools import cache
from typing import NamedTuple

from gen_tasks.core.errors import CaseError, clip
from gen_tasks.rulebooks.office.distractors import Distractors

ROW_NAMES = ("first-half", "second-half")
ROW_MONTHS = (("2026-01", "2026-06"), ("2026-07", "2026-12"))
FIRST_COVERED = 2026 * 12
LAST_COVERED = FIRST_COVERED + 11

_MONTH = re.compile(r"(20[0-9]{2})-(0[1-9]|1[0-2])")


class Row(NamedTuple):
    rate: int
    cap: int
    deduction: int
    free: int
    upper: int
    middle_rate: int
    upper_rate: int


class Amendment(NamedTuple):
    gross_pay: int
    effective_month: int
    approved: bool


class Case(NamedTuple):
    rows: tuple[Row, Row]
    payroll_month: int | None
    gross_pay: int | None = None
    allowed_deduction: int | None = None
    contract_gross_pay: int | None = None
    amendment: Amendment | None = None
    ask: str | None = None  # the field to retrieve; None asks for a payslip
    nulls: tuple[str, ...] = ()  # of RECORD_FIELDS, in order: those that the record states as null
    # In office style: the case of a colleague with a similar name, and the other distractors.
    colleague: "Case | None" = None
    distractors: Distractors = Distractors()


RECORD_FIELDS = ("gross_pay", "payroll_month", "allowed_deduction")


def half_of(month: int) -> int:
    return month % 12 // 6


@cache
def format_month(month: int) -> str:
    return f"{month // 12}-{month % 12 + 1:02d}"


def parse_month(text: object, name: str = "a month") -> int:
    match = _MONTH.fullmatch(text) if isinstance(text, str) else None
    if match is None:
        raise CaseError(f"{name} must be YYYY-MM, from 2000-01 to 2099-12, not {clip(text)}")
    return int(match[1]) * 12 + int(match[2]) - 1


def differences(case: Case, other: Case) -> list[str]:
    """The facts in which two cases differ."""
    found = [
        name
        for name in (*RECORD_FIELDS, "contract_gross_pay", "ask", "rows")
        if getattr(case, name) != getattr(other, name) or (name in case.nulls) != (name in other.nulls)
    ]
    if case.amendment and other.amendment:
        pairs = zip(Amendment._fields, case.amendment, other.amendment, strict=True)
        found += [f"amendment.{name}" for name, ours, theirs in pairs if ours != theirs]
    elif case.amendment != other.amendment:
        found.append("amendment")
    return found
