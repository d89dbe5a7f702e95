"""A second solver of the monthly rulebook, written from its text and the tools' output alone.

It is a check on the oracle only while it shares nothing with it: mend it from the rulebook, never from the
oracle's code.
"""

from decimal import ROUND_HALF_UP, Decimal

from .reading import asked_field, read_case

ROWS = ("first-half", "second-half")
RETRIEVALS = {
    "contribution_rate": ("rate", "R3"),
    "contribution_cap": ("cap", "R3"),
    "deduction_cap": ("deduction", "R4"),
}
BLOCKERS = {
    "MISSING_GROSS_PAY": (["R1", "R7"], "The record has no gross pay. Please supply it."),
    "MISSING_PAYROLL_MONTH": (["R1", "R7"], "The record has no payroll month. Please supply it."),
    "NO_APPLICABLE_REFERENCE": (
        ["R1", "R7"],
        "No reference row covers the payroll month. Please confirm the month or supply a row that covers it.",
    ),
    "CONFLICTING_GROSS_PAY": (
        ["R7", "R9"],
        "The contract's gross pay differs from the record's, and no amendment resolves the difference. "
        "Please confirm the right gross pay or supply an approved amendment.",
    ),
}


def solve(prompt, call):
    """The reply to a task. `call(name, arguments)` gives a tool's decoded result."""
    case = read_case(prompt, call)
    record = case["payroll"]
    month = record.get("payroll_month")
    row = month and _row(month, call)

    if field := asked_field(prompt):
        key, clause = RETRIEVALS[field]
        return {"decision": "retrieve", "field": field, "value": row[key], "clauses": ["R1", clause]}

    if record.get("gross_pay") is None:
        return _clarify("MISSING_GROSS_PAY")
    if month is None:
        return _clarify("MISSING_PAYROLL_MONTH")
    if row is None:
        return _clarify("NO_APPLICABLE_REFERENCE")
    gross = Decimal(record["gross_pay"])
    differs = "contract" in case and Decimal(case["contract"]["gross_pay"]) != gross
    if differs and not _resolves(case.get("amendment"), gross, month):
        return _clarify("CONFLICTING_GROSS_PAY")

    amounts = _payslip(gross, Decimal(record.get("allowed_deduction") or 0), row)
    return {
        "decision": "calculate",
        "currency": "LCR",
        **{line: f"{amount:.2f}" for line, amount in amounts.items()},
        "clauses": ["R1", "R2", "R3", "R4", "R5", "R6", *(["R9"] if differs else [])],
    }


def _row(month, call):
    rows = (call("lookup_reference", {"reference": name}) for name in ROWS)
    return next((row for row in rows if row["months"][0] <= month <= row["months"][1]), None)


def _clarify(reason):
    clauses, explanation = BLOCKERS[reason]
    return {"decision": "clarify", "reason_code": reason, "clauses": clauses, "explanation": explanation}


def _resolves(amendment, gross, month):
    return (
        amendment is not None
        and amendment["approved"]
        and amendment["effective_month"] <= month
        and Decimal(amendment["gross_pay"]) == gross
    )


def _payslip(gross, deduction, row):
    rate, cap, most, free, upper, middle_rate, upper_rate = (
        Decimal(row[key])
        for key in ("rate", "cap", "deduction", "free", "upper", "middle_rate", "upper_rate")
    )
    contribution = _round(rate * min(gross, cap))
    if deduction > min(most, gross - contribution):
        raise ValueError(f"R4 says that no record claims as much as {deduction}")
    taxable = gross - contribution - deduction
    tax = _round(middle_rate * max(min(taxable, upper) - free, 0) + upper_rate * max(taxable - upper, 0))
    return {
        "gross_pay": gross,
        "employee_contribution": contribution,
        "allowed_deduction": deduction,
        "taxable_pay": taxable,
        "income_tax": tax,
        "net_pay": taxable - tax,
    }


def _round(amount):
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)
