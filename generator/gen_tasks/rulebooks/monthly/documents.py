"""A case as the documents and references of a plain task, and back."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache, partial
from operator import call, itemgetter

from gen_tasks.core.errors import CaseError, clip
from gen_tasks.core.money import format_money, format_rate, parse_money, parse_rate
from gen_tasks.core.records import Json
from gen_tasks.rulebooks.monthly.case import (
    RECORD_FIELDS,
    ROW_MONTHS,
    ROW_NAMES,
    Amendment,
    Case,
    Row,
    format_month,
    parse_month,
)
from gen_tasks.rulebooks.monthly.defects import defect

_ASK = re.compile(r"contribution[_ ](?:rate|cap)|deduction[_ ]cap")

# Rows use only a few hundred figures. These caches save 3% of generation and 20% of validation.
_row_money = lru_cache(maxsize=1024)(format_money)
_COLUMN_READERS = [
    lru_cache(maxsize=256)(partial(parse_rate if column.endswith("rate") else parse_money, name=column))
    for column in Row._fields
]
_columns = itemgetter(*Row._fields)


def write_record(case: Case) -> Json:
    record: Json = {}
    for name in RECORD_FIELDS:
        if (value := getattr(case, name)) is not None:
            record[name] = format_month(value) if name == "payroll_month" else format_money(value)
        elif name in case.nulls:
            record[name] = None
    return record


def write_documents(case: Case, task_id: str) -> list[Json]:
    documents: list[Json] = [{"id": f"{task_id}-payroll", "kind": "payroll", "record": write_record(case)}]
    if case.contract_gross_pay is not None:
        gross = format_money(case.contract_gross_pay)
        documents.append({"id": f"{task_id}-contract", "kind": "contract", "gross_pay": gross})
    if amendment := case.amendment:
        documents.append(
            {
                "id": f"{task_id}-amendment",
                "kind": "amendment",
                "gross_pay": format_money(amendment.gross_pay),
                "effective_month": format_month(amendment.effective_month),
                "approved": amendment.approved,
            }
        )
    return documents


def write_reference(row: Row, half: int) -> Json:
    rate, cap, deduction, free, upper, middle_rate, upper_rate = row
    return {
        "reference": ROW_NAMES[half],
        "months": [*ROW_MONTHS[half]],
        "rate": format_rate(rate),
        "cap": _row_money(cap),
        "deduction": _row_money(deduction),
        "free": _row_money(free),
        "upper": _row_money(upper),
        "middle_rate": format_rate(middle_rate),
        "upper_rate": format_rate(upper_rate),
    }


def write_references(case: Case) -> list[Json]:
    return [write_reference(case.rows[0], 0), write_reference(case.rows[1], 1)]


@lru_cache(maxsize=16)
def read_ask(prompt: str) -> str | None:
    match = _ASK.search(prompt.lower())
    return match[0].replace(" ", "_") if match else None


def read_row(row: Mapping[str, str]) -> Row:
    return Row._make(map(call, _COLUMN_READERS, _columns(row)))


def read_rows(references: Iterable[Json]) -> tuple[Row, Row]:
    by_name = {reference["reference"]: reference for reference in references}
    for name, months in zip(ROW_NAMES, ROW_MONTHS, strict=True):
        if name not in by_name or tuple(by_name[name]["months"]) != months:
            raise CaseError(f"there must be a reference {name!r} for {months[0]} to {months[1]}")
    return read_row(by_name[ROW_NAMES[0]]), read_row(by_name[ROW_NAMES[1]])


def read_case(documents: Iterable[Json], rows: tuple[Row, Row], ask: str | None) -> Case:
    by_kind: dict[str, Json] = {}
    for document in documents:
        if by_kind.setdefault(document["kind"], document) is not document:
            raise CaseError(f"two documents of kind {clip(document['kind'])} apply to the employee")
    if "payroll" not in by_kind:
        raise CaseError("there is no payroll document")
    record, contract = by_kind["payroll"]["record"], by_kind.get("contract")
    gross, month, deduction = map(record.get, RECORD_FIELDS)
    case = Case(
        rows,
        None if month is None else parse_month(month, "payroll_month"),
        None if gross is None else parse_money(gross, "gross_pay"),
        None if deduction is None else parse_money(deduction, "allowed_deduction"),
        None if contract is None else parse_money(contract["gross_pay"], "contract_gross_pay"),
        _read_amendment(by_kind["amendment"]) if "amendment" in by_kind else None,
        ask,
        tuple(name for name in RECORD_FIELDS if record.get(name, "") is None),
    )
    if cause := defect(case):
        raise CaseError(cause)
    return case


def _read_amendment(document: Json) -> Amendment:
    return Amendment(
        parse_money(document["gross_pay"], "the amendment's gross_pay"),
        parse_month(document["effective_month"], "the amendment's effective_month"),
        document["approved"],
    )
