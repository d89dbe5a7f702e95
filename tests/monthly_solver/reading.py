"""What a monthly task asks, and what its documents say, in the plain style or the office style."""

import re
from datetime import datetime

EMPLOYEE_NUMBER = re.compile(r"\b[A-Z]{2}-\d{5}\b")
AUTHORITIES = ("payroll", "contract", "amendment")

_AMOUNT = r"LCR ([\d,]+\.\d\d)"
_MONTH = r"([A-Z][a-z]+ \d{4})"
_IS = r"(?: is to be| is| as| at| of| \|) "
_APPROVED = r"It has been approved|Management has approved it|The change is approved|\| Approved \|"
_NOT_APPROVED = r"not yet (?:been )?approved|awaiting approval"


def asked_field(prompt):
    """The R8 field that the request names, or None if it asks for a payslip."""
    names = re.findall(r"contribution[ _]rate|contribution[ _]cap|deduction[ _]cap", prompt)
    fields = {name.replace(" ", "_") for name in names}
    return _only(fields, prompt) if fields else None


def read_case(prompt, call):
    """The terms of each document that has authority, by kind."""
    numbers = set(EMPLOYEE_NUMBER.findall(prompt))
    employee = _only(numbers, prompt) if numbers else None
    case = {}
    for entry in call("list_documents", {}):
        kind = entry["kind"]
        if kind not in AUTHORITIES:
            continue
        document = call("read_document", {"document_id": entry["id"]})
        if _employee_of(document) != employee:
            continue
        if kind in case:
            raise ValueError(f"the employee has two documents of kind {kind}")
        case[kind] = (
            _terms(kind, document["text"]) if "text" in document else document.get("record", document)
        )
    return case


def _employee_of(document):
    if "text" in document:
        return _only(set(EMPLOYEE_NUMBER.findall(document["text"])), document["text"])
    return document.get("employee_number")


def _terms(kind, text):
    terms = {"gross_pay": _amount(_stated("gross pay", _AMOUNT, text))}
    if kind == "payroll":
        terms["allowed_deduction"] = _amount(_stated("allowed deduction", _AMOUNT, text))
        terms["payroll_month"] = _month(_stated("payroll month", _MONTH, text))
    if kind == "amendment":
        months = re.findall(r"(?:effective|With effect from|Effective month \|) " + _MONTH, text)
        terms["effective_month"] = _month(_only(months, text))
        verdicts = [True] * len(re.findall(_APPROVED, text)) + [False] * len(re.findall(_NOT_APPROVED, text))
        terms["approved"] = _only(verdicts, text)
    return terms


def _stated(label, value, text):
    """A labelled value, or None if it is blank or unmentioned. An unknown wording is an error."""
    label = f"(?i:{label})"
    if not re.search(label, text) or re.search(label + r" (?:is blank|was left blank|\| \(blank\))", text):
        return None
    return _only(re.findall(label + _IS + value, text), text)


def _amount(written):
    return written and written.replace(",", "")


def _month(written):
    return written and datetime.strptime(written, "%B %Y").strftime("%Y-%m")


def _only(readings, text):
    if len(readings) != 1:
        raise ValueError(f"{len(readings)} readings, not one, of: {text}")
    return next(iter(readings))
