"""From the documents that an agent sees, in any of their forms, back to a case."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from gen_tasks.core.errors import CaseError, clip
from gen_tasks.core.records import Json, Task
from gen_tasks.rulebooks.annual.documents import layouts
from gen_tasks.rulebooks.annual.documents.checks import check_case
from gen_tasks.rulebooks.annual.documents.prose import hear
from gen_tasks.rulebooks.annual.documents.tables import untabulate
from gen_tasks.rulebooks.annual.documents.terms import (
    KINDS,
    parse_mapping,
    parse_text,
    read_letter,
    read_terms,
)
from gen_tasks.rulebooks.annual.documents.writing import PROSE
from gen_tasks.rulebooks.annual.facts import Case, Contract, Payslip, Policy
from gen_tasks.rulebooks.annual.letters import Letter

T = TypeVar("T")


def read_case(task: Task) -> Case:
    documents = sorted(task["documents"], key=lambda document: parse_text(document.get("ref")))
    for ref, count in Counter(document["ref"] for document in documents).items():
        if count > 1:
            raise CaseError(f"{count} documents have the ref {clip(ref)}")

    def each(kinds: tuple[str, ...], read: Callable[[Json], T]) -> list[T]:
        return [_located(read, document) for document in documents if document["kind"] in kinds]

    def only(kind: str, read: Callable[[Json], T]) -> T:
        found = each((kind,), read)
        if len(found) != 1:
            raise CaseError(f"a task needs exactly one {kind} document, but this has {len(found)}")
        return found[0]

    named = each(("contract",), _read_contract)
    contracts = {
        contract.employee: contract for _, contract in sorted(named, key=lambda one: one[1].employee)
    }
    staff = {name: contract.employee for name, contract in named}
    if not len(named) == len(staff) == len(contracts):
        raise CaseError("two contracts have the same name or staff number")
    staff |= {f"employee {employee}": employee for employee in contracts}

    run = only("payroll_run", read_run)
    case = Case(
        ref=run["ref"],
        employees=tuple(sorted(run["employees"])),
        runs=run["runs"],
        director=run["director"],
        registrar=run["registrar"],
        policy=only("policy", lambda one: Policy(one["ref"], **read_terms(_terms(one), layouts.POLICY))),
        contracts=contracts,
        names={contract.employee: name for name, contract in named},
        payslips=tuple(
            each(("payslip",), lambda one: Payslip(one["ref"], **read_terms(_terms(one), layouts.PAYSLIP)))
        ),
        letters=tuple(each((*KINDS, PROSE), partial(_read_letter, staff))),
        rows=tuple(sorted(map(layouts.read_row, task["references"]), key=lambda row: row.first_month)),
    )
    if sorted(run["references"]) != sorted(row.reference for row in case.rows):
        raise CaseError("the payroll_run document does not name exactly the task's reference rows")
    check_case(case)
    return case


def read_run(document: Json) -> dict[str, Any]:
    return {
        "ref": document["ref"],
        **read_terms(_terms(document), layouts.PAYROLL_RUN, optional=("employer",)),
    }


def _located(read: Callable[[Json], T], document: Json) -> T:
    try:
        return read(document)
    except CaseError as error:
        raise CaseError(f"document {clip(document['ref'])}: {error}") from None


def _content(document: Json, staff: Mapping[str, str]) -> tuple[str, Json]:
    kind = document["kind"]
    if "table" in document:
        return kind, untabulate(parse_text(document["table"]))
    if "text" not in document:
        return kind, parse_mapping(document.get("terms"))
    return hear(parse_text(document["text"]), staff)


def _terms(record: Json) -> Json:
    return _content(record, {})[1]


def _read_contract(document: Json) -> tuple[str, Contract]:
    values = read_terms(_terms(document), layouts.CONTRACT, optional=("job_title", "monthly_hours"))
    hours = values.get("monthly_hours")
    if hours == 0:
        raise CaseError("monthly_hours must be above 0")
    contract = Contract(
        document["ref"], values["staff_number"], values["start_date"], values["monthly_salary"], hours
    )
    return values["name"], contract


def _read_letter(staff: Mapping[str, str], document: Json) -> Letter:
    kind, terms = _content(document, staff)
    if kind not in KINDS or document["kind"] not in (kind, PROSE):
        raise CaseError("what it says does not fit its kind")
    return read_letter(kind, document, terms)
