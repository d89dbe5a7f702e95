"""An office-style task back to its case. templates/monthly/office/wording.yaml lists what this relies on."""

import re
from functools import lru_cache
from typing import TypeVar

from gen_tasks.core.errors import CaseError
from gen_tasks.core.money import format_money
from gen_tasks.core.records import Json, Task
from gen_tasks.rulebooks.monthly.case import Case, Distractors, Row, format_month
from gen_tasks.rulebooks.monthly.documents import read_case, read_row
from gen_tasks.rulebooks.monthly.office.forms import LABELS
from gen_tasks.rulebooks.office.people import EMPLOYEE_NUMBER
from gen_tasks.rulebooks.office.prose import find_amount, find_month

T = TypeVar("T")

_NUMBER = re.compile(EMPLOYEE_NUMBER)
_FACT = re.compile(rf"({'|'.join(LABELS.values())})(.*?)(?:\.(?![0-9])|$)", re.IGNORECASE | re.MULTILINE)
_FACT_NAMES = {label: name for name, label in LABELS.items()}
_UNAPPROVED = re.compile(r"\b(not yet|awaiting)\b")
_TABLE_LINE = re.compile(r"^\| (\w+) \| ([0-9.]+) \|$", re.MULTILINE)
_ORDERS = {
    "income tax": "no_tax",
    "employee contribution": "no_contribution",
    "conflict in gross pay": "hold",
}
_AUTHORITATIVE = ("payroll", "contract", "amendment")


@lru_cache(maxsize=16)  # plain tasks share a few prompts
def employee_number(text: str) -> str | None:
    match = _NUMBER.search(text)
    return match[0] if match else None


def read_office(task: Task, number: str, rows: tuple[Row, Row], ask: str | None) -> Case:
    own, others, texts = [], [], {}
    for document in task["documents"]:
        if document["kind"] not in _AUTHORITATIVE:
            texts[document["kind"]] = document["text"]
        elif document.get("employee_number", employee_number(document.get("text", ""))) == number:
            own.append(_as_json(document))
        else:
            others.append(_as_json(document))
    distractors = Distractors(
        colleague=read_case(others, rows, ask) if others else None,
        draft_row=_draft_row(texts.get("rate_table", "")),
        proposed_gross=find_amount(texts.get("email", "")),
        upload_month=find_month(texts.get("upload_log", "")),
        memo=next((order for words, order in _ORDERS.items() if words in texts.get("memo", "")), None),
        quoted_net=find_amount(task["prompt"]),
        december_shortcut="December's row" in task["prompt"],
    )
    return read_case(own, rows, ask)._replace(distractors=distractors)


def _draft_row(text: str) -> Row | None:
    cells = dict(_TABLE_LINE.findall(text))
    try:
        return read_row(cells)
    except (KeyError, CaseError):
        return None  # it has no authority, so no defect of it matters


def _as_json(document: Json) -> Json:
    kind, text = document["kind"], document.get("text")
    if text is None:
        return document
    if kind == "payroll":
        return {"kind": kind, "record": dict(map(_fact, _FACT.findall(text)))}
    found = {
        "kind": kind,
        "gross_pay": format_money(_required(find_amount(text), f"the {kind} states no amount")),
    }
    if kind == "amendment":
        found["effective_month"] = format_month(_required(find_month(text), "the amendment states no month"))
        found["approved"] = not _UNAPPROVED.search(text)
    return found


def _fact(statement: tuple[str, str]) -> tuple[str, str | None]:
    label, rest = statement
    name = _FACT_NAMES[label.lower()]
    if "blank" in rest:
        return name, None
    unreadable = f"the record's {label} cannot be read"
    if name == "payroll_month":
        return name, format_month(_required(find_month(rest), unreadable))
    return name, format_money(_required(find_amount(rest), unreadable))


def _required(value: T | None, cause: str) -> T:
    if value is None:
        raise CaseError(cause)
    return value
