"""Writing and reading the documents that have authority, each as JSON, a letter or a table."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import TypeVar

from gen_tasks.core.draws import Draws
from gen_tasks.core.errors import CaseError
from gen_tasks.core.money import format_money
from gen_tasks.core.records import Json, Task
from gen_tasks.rulebooks.monthly.case import Case, Row, format_month
from gen_tasks.rulebooks.monthly.documents import read_case, write_documents
from gen_tasks.rulebooks.monthly.oracle import CURRENCY
from gen_tasks.rulebooks.office.distractors import Vocabulary
from gen_tasks.rulebooks.office.grammar import Grammar
from gen_tasks.rulebooks.office.people import Person
from gen_tasks.rulebooks.office.prose import find_amount, find_month, write_amount, write_month

T = TypeVar("T")

VOCABULARY = Vocabulary(
    CURRENCY,
    re.compile(r"(?<![A-Z])[A-Z]{2}-[0-9]{5}(?![0-9])"),
    {
        "income tax": "order_no_tax",
        "employee contribution": "order_no_contribution",
        "conflict in gross pay": "order_hold",
    },
    "december_shortcut",
)
_LABELS = {name: name.replace("_", " ") for name in ("payroll_month", "gross_pay", "allowed_deduction")}
_FACT = re.compile(rf"({'|'.join(_LABELS.values())})(.*?)(?:\.(?![0-9])|$)", re.IGNORECASE | re.MULTILINE)
_UNAPPROVED = re.compile(r"\b(not yet|awaiting)\b")


def write_forms(
    case: Case, person: Person, office: Mapping[str, str], grammar: Grammar, key: bytes
) -> Iterator[Json]:
    """The case's documents without ids. Each has its own draws, so both twins get it in one form."""
    values = {**office, "name": person.name, "number": person.number, "job": person.job}
    for plain in write_documents(case, ""):
        kind = plain["kind"]
        draws = Draws(key, f"{person.number} {kind}")
        form = draws.pick(("json", "letter", "table"))
        if form == "json":
            facts = {name: value for name, value in plain.items() if name not in ("id", "kind")}
            yield {"kind": kind, "employee": person.name, "employee_number": person.number, **facts}
        else:
            own = _values(case, kind, form, grammar, Draws(key, f"{person.number} {kind} facts"))
            symbol = f"{'record' if kind == 'payroll' else kind}_{form}"
            yield {"kind": kind, "text": grammar.compose(symbol, draws, values | own)}


def _values(case: Case, kind: str, form: str, grammar: Grammar, draws: Draws) -> dict[str, str]:
    if kind == "contract":
        return {"amount": write_amount(case.contract_gross_pay or 0, CURRENCY)}
    if kind == "amendment" and case.amendment:
        amount, month, approved = case.amendment
        return {
            "amount": write_amount(amount, CURRENCY),
            "month": write_month(month),
            "approval": grammar.compose("approved" if approved else "unapproved", draws, {}),
            "status": "Approved" if approved else "Draft, awaiting approval",
        }
    lines = []
    for fact, label in _LABELS.items():
        number = getattr(case, fact)
        if number is None and fact not in case.nulls:
            continue
        value = ""
        if number is not None:
            value = write_month(number) if fact == "payroll_month" else write_amount(number, CURRENCY)
        if form == "table":
            lines.append(f"| {label.capitalize()} | {value or '(blank)'} |")
        else:
            symbol = f"stated_{fact}" if value else "blank"
            lines.append(grammar.compose(symbol, draws, {"label": label, "value": value}))
    if form == "table":
        return {"facts": "\n".join(lines)}
    return {"facts": " ".join(lines) or "Nothing else has been entered."}


@lru_cache(maxsize=16)  # plain tasks share a few prompts
def employee_number(text: str) -> str | None:
    match = VOCABULARY.person_number.search(text)
    return match[0] if match else None


def read_office(task: Task, number: str, rows: tuple[Row, Row], ask: str | None) -> Case:
    own: list[Json] = []
    others: list[Json] = []
    for document in task["documents"]:
        if document["kind"] in ("payroll", "contract", "amendment"):
            whose = document.get("employee_number", employee_number(document.get("text", "")))
            (own if whose == number else others).append(_as_json(document))
    return read_case(own, rows, ask)._replace(
        colleague=read_case(others, rows, ask) if others else None,
        distractors=VOCABULARY.read(task["prompt"], task["documents"]),
    )


def _as_json(document: Json) -> Json:
    kind, text = document["kind"], document.get("text")
    if text is None:
        return document
    if kind == "payroll":
        return {"kind": kind, "record": dict(map(_fact, _FACT.findall(text)))}
    amount = _required(find_amount(text, CURRENCY), f"the {kind} states no amount")
    found = {"kind": kind, "gross_pay": format_money(amount)}
    if kind == "amendment":
        found["effective_month"] = format_month(_required(find_month(text), "the amendment states no month"))
        found["approved"] = not _UNAPPROVED.search(text)
    return found


def _fact(statement: tuple[str, str]) -> tuple[str, str | None]:
    label, rest = statement
    name = label.lower().replace(" ", "_")
    if "blank" in rest:
        return name, None
    unreadable = f"the record's {label} cannot be read"
    if name == "payroll_month":
        return name, format_month(_required(find_month(rest), unreadable))
    return name, format_money(_required(find_amount(rest, CURRENCY), unreadable))


def _required(value: T | None, cause: str) -> T:
    if value is None:
        raise CaseError(cause)
    return value
