"""The terms of the four records, and of a reference row."""

from typing import Any

from gen_tasks.core.errors import CaseError, clip
from gen_tasks.core.money import format_money, parse_money
from gen_tasks.core.records import Json
from gen_tasks.rulebooks.annual.days import DAYS_A_WEEK, format_month
from gen_tasks.rulebooks.annual.documents.terms import (
    DAY,
    MONEY,
    MONTH,
    RATE,
    RATIO,
    TEXT,
    TEXTS,
    Term,
    one_of,
    parse_list,
    parse_mapping,
    parse_month,
    parse_signed_money,
    read_terms,
    write_terms,
)
from gen_tasks.rulebooks.annual.facts import (
    DEDUCTIONS,
    PRINTED_YTD_LINES,
    REFUNDS,
    ROUNDINGS,
    Lines,
    PayRun,
    Row,
)

_SIGNED_MONEY = Term(format_money, parse_signed_money)


def _group(table: dict[str, Term]) -> Term:
    """An object with these keys, held as a tuple in their order."""

    def read(terms: object) -> tuple[Any, ...]:
        values = read_terms(parse_mapping(terms), table)
        return tuple(values[name] for name in table)

    return Term(lambda values: write_terms(dict(zip(table, values, strict=True)), table), read)


def _several(term: Term) -> Term:
    return Term(
        lambda items: list(map(term.write, items)), lambda items: tuple(map(term.read, parse_list(items)))
    )


def _parse_truth(value: object) -> bool:
    if isinstance(value, bool):
        return value
    raise CaseError(f"expected true or false, not {clip(value)}")


def _parse_deduction_order(names: object) -> tuple[str, ...]:
    order: tuple[str, ...] = TEXTS.read(names)
    if sorted(order) != sorted(DEDUCTIONS):
        raise CaseError(f"expected {', '.join(DEDUCTIONS)} in some order, not {clip(names)}")
    return order


_RUN = _group({"month": MONTH, "cut_off": DAY})
_LINES = _group(dict.fromkeys(Lines._fields, _SIGNED_MONEY))

PAYROLL_RUN = {
    "employer": TEXT,
    "employees": TEXTS,
    "runs": _several(Term(_RUN.write, lambda run: PayRun(*_RUN.read(run)))),
    "director": TEXT,
    "registrar": TEXT,
    "references": TEXTS,
}
POLICY = {
    "day_count": Term(str, one_of(DAYS_A_WEEK)),
    "rounding": Term(str, one_of(ROUNDINGS)),
    "weekday_multiplier": RATIO,
    "weekend_multiplier": RATIO,
    "recovery_limit_rate": RATE,
    "deduction_budget_rate": RATE,
    "deduction_order": Term(list, _parse_deduction_order),
    "bonus_bears_contribution": Term(bool, _parse_truth),
    "tax_refund": Term(str, one_of(REFUNDS)),
}
CONTRACT = {
    "name": TEXT,
    "staff_number": TEXT,
    "job_title": TEXT,
    "start_date": DAY,
    "monthly_salary": MONEY,
    "monthly_hours": MONEY,
}
PAYSLIP = {
    "employee": TEXT,
    "month": MONTH,
    "cut_off": DAY,
    "lines": Term(_LINES.write, lambda lines: Lines(*_LINES.read(lines))),
    "orders": Term(
        lambda orders: {ref: format_money(taken) for ref, taken in orders},
        lambda orders: tuple(
            sorted((ref, parse_money(taken)) for ref, taken in parse_mapping(orders).items())
        ),
    ),
    "ytd": _group(dict.fromkeys(PRINTED_YTD_LINES, _SIGNED_MONEY)),
}
_ROW = {
    "reference": TEXT,
    "months": Term(
        lambda ends: list(map(format_month, ends)), lambda ends: list(map(parse_month, parse_list(ends)))
    ),
    "contribution_rate": RATE,
    **dict.fromkeys(("contribution_ceiling", "pension_year_cap", "health_year_cap", "dues_month_cap"), MONEY),
    "allowance": MONEY,
    "taper_start": MONEY,
    "taper_rate": RATE,
    "brackets": _several(_group({"from": MONEY, "rate": RATE})),
    "protected_floor": MONEY,
}


def write_row(row: Row) -> Json:
    months = (row.first_month, row.last_month)
    return write_terms({"reference": row.reference, "months": months, **row._asdict()}, _ROW)


def read_row(terms: Json) -> Row:
    values = read_terms(terms, _ROW)
    months = values.pop("months")
    if len(months) != 2 or months[0] > months[1]:
        raise CaseError("a row's months must be its first and its last")
    return Row(first_month=months[0], last_month=months[1], **values)
