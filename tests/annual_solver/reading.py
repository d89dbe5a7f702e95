"""A1: fetches a task's documents and rows through the tools, and makes a `Case` of them."""

import re
from collections import defaultdict
from datetime import date
from decimal import Decimal

from .case import Case, Letter, Unsettled
from .prose import read_prose

_RECORDS = ("payroll_run", "policy", "contract", "payslip")
_LETTERS = (
    *("letter", "revocation", "correction", "delegation", "amendment", "unpaid_leave", "leaving_notice"),
    *("timesheet", "bonus", "bonus_pool", "election", "court_order", "court_receipt", "net_bonus"),
)


def read_case(call):
    documents = [_listed(document) for document in _fetch(call) if document["kind"] in _RECORDS + _LETTERS]
    contracts = [document["terms"] for document in documents if document["kind"] == "contract"]
    numbers = {contract["name"]: contract["staff_number"] for contract in contracts}
    if len(set(numbers.values())) != len(contracts):
        raise Unsettled("two contracts have the same name or staff number")

    records, letters = defaultdict(list), {}
    for document in documents:
        if document["kind"] in _RECORDS:
            records[document["kind"]].append(_typed(document["terms"], numbers) | {"ref": document["ref"]})
        elif document["kind"] in _LETTERS:  # which a mere suggestion is not
            letters[document["ref"]] = _letter(document, numbers)

    [run], [policy] = records["payroll_run"], records["policy"]
    return Case(
        asked=run["employees"],
        director=run["director"],
        registrar=run["registrar"],
        runs=[(entry["month"], entry["cut_off"]) for entry in run["runs"]],
        rows=[_typed(call("lookup_reference", {"reference": name}), {}) for name in run["references"]],
        policy=policy,
        contracts={contract["staff_number"]: contract for contract in records["contract"]},
        payslips=[slip | slip["lines"] for slip in records["payslip"]],
        letters=list(letters.values()),
    )


def _fetch(call):
    first = call("search_documents", {"text": ""})
    others = [call("search_documents", {"text": "", "page": page}) for page in range(2, first["pages"] + 1)]
    return [document for page in [first, *others] for document in page["documents"]]


def _listed(document):
    """The document with its terms listed under its own kind, whichever form it came in."""
    if "text" in document:
        kind, terms = read_prose(document["text"])
        return document | {"kind": kind, "terms": terms}
    if "table" in document:
        return document | {"terms": _read_table(document["table"])}
    return document


def _read_table(table):
    terms = {}
    for row in table.split("\n")[2:]:
        item, value = (cell.strip() for cell in row.strip("|").split("|"))
        term, _, entry = map(_key, item.partition(": "))
        if entry:
            terms.setdefault(term, {})[entry] = value
        else:
            terms[term] = {} if value == "(none)" else value
    return terms


def _key(label):
    """`Start date` is `start_date`. A ref stays as it is written."""
    return label if re.fullmatch(r"D-\d+", label) else label.lower().replace(" ", "_")


def _letter(document, numbers):
    kind, terms = document["kind"], document["terms"]
    if kind == "timesheet":
        terms = terms | {"entries": [list(entry) for entry in terms["hours"].items()]}
    heading = {key: document[key] for key in ("ref", "signed_by", "signed", "received")}
    return Letter(kind=kind, **_typed(heading | {"terms": terms}, numbers))


def _typed(value, numbers):
    """With numbers and days parsed, and each name on a contract replaced by its staff number."""
    if isinstance(value, dict):
        return {key: _typed(part, numbers) for key, part in value.items()}
    if isinstance(value, list):
        return [_typed(part, numbers) for part in value]
    if not isinstance(value, str):
        return value
    if re.fullmatch(r"-?\d+(\.\d+)?", value):
        return Decimal(value)
    if re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        return date.fromisoformat(value)
    return numbers.get(value, value)
