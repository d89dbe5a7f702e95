"""From a case to its documents."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from gen_tasks.core.draws import Draws
from gen_tasks.core.records import Json, Task
from gen_tasks.rulebooks.annual.days import format_day
from gen_tasks.rulebooks.annual.documents import layouts
from gen_tasks.rulebooks.annual.documents.naming import CLERK, NAMES_FILE, plain_names
from gen_tasks.rulebooks.annual.documents.prose import WORDINGS_FILE, Wordings
from gen_tasks.rulebooks.annual.documents.terms import KIND_OF, LETTER_TERMS, write_terms
from gen_tasks.rulebooks.annual.facts import Case, Contract
from gen_tasks.rulebooks.annual.letters import Letter, Order, Receipt
from gen_tasks.scenarios.source import read_yaml

RECORDS = ("payroll_run", "policy", "contract", "payslip")
PROSE = "letter"


class Paper(NamedTuple):
    """A document that has not yet been given its form."""

    kind: str
    heading: Json  # its ref, and a letter's signer and dates
    terms: Json

    def as_record(self) -> Json:
        return {"kind": self.kind, **self.heading, "terms": self.terms}

    def as_prose(self, text: str) -> Json:
        return {"kind": self.kind if self.kind in RECORDS else PROSE, **self.heading, "text": text}


def contract_paper(contract: Contract, name: str) -> Paper:
    values = {"name": name, "staff_number": contract.employee, **contract._asdict()}
    return Paper("contract", {"ref": contract.ref}, write_terms(values, layouts.CONTRACT))


def letter_paper(letter: Letter, names: Mapping[str, str]) -> Paper:
    heading = {
        "ref": letter.ref,
        "signed_by": CLERK if isinstance(letter, (Order, Receipt)) else names[letter.signer],
        "signed": format_day(letter.signed),
        "received": format_day(letter.received),
    }
    terms = write_terms(vars(letter), LETTER_TERMS)
    if "holder" in terms:
        terms["holder"] = names[terms["holder"]]
    return Paper(KIND_OF[type(letter)], heading, terms)


def papers_of(case: Case, names: Mapping[str, str]) -> Iterator[Paper]:
    run = {
        "employees": case.employees,
        "runs": case.runs,
        "director": names[case.director],
        "registrar": names[case.registrar],
        "references": [row.reference for row in case.rows],
    }
    yield Paper("payroll_run", {"ref": case.ref}, write_terms(run, layouts.PAYROLL_RUN))
    yield Paper("policy", {"ref": case.policy.ref}, write_terms(case.policy._asdict(), layouts.POLICY))
    for contract in case.contracts.values():
        yield contract_paper(contract, names[contract.employee])
    for payslip in case.payslips:
        yield Paper("payslip", {"ref": payslip.ref}, write_terms(payslip._asdict(), layouts.PAYSLIP))
    for letter in case.letters:
        yield letter_paper(letter, names)


def assemble(case: Case, task_id: str, prompt: str, documents: list[Json]) -> Task:
    """The payroll run comes first. Refs are drawn at random, so their order says nothing."""
    documents.sort(key=lambda document: (document["kind"] != "payroll_run", document["ref"]))
    return {
        "id": task_id,
        "prompt": prompt,
        "documents": [{"id": f"{task_id}-{one['kind']}-{one['ref'][2:]}", **one} for one in documents],
        "references": [layouts.write_row(row) for row in case.rows],
    }


class PlainWriter:
    def __init__(self, texts: Mapping[str, str]) -> None:
        self.prompt = texts["prompt.md"].strip()
        self.wordings = Wordings(texts[WORDINGS_FILE])
        self.name_lists = read_yaml(texts[NAMES_FILE], NAMES_FILE).data

    def __call__(self, case: Case, task_id: str, key: bytes) -> Task:
        names = plain_names(case, self.name_lists, Draws(key, "names"))
        documents = []
        for paper in papers_of(case, names):
            if case.prose and paper.kind not in (*RECORDS, "timesheet"):
                # A stream for each document, so that twins word alike all that they share.
                draws = Draws(key, paper.heading["ref"])
                documents.append(paper.as_prose(self.wordings.say(paper.kind, paper.terms, names, draws)))
            else:
                documents.append(paper.as_record())
        return assemble(case, task_id, self.prompt, documents)
