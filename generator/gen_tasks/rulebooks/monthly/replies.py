"""A monthly reply's values, one by one."""

from gen_tasks.core import schema
from gen_tasks.rulebooks.monthly.oracle import BLOCKER_CLAUSES, ORACLE, RETRIEVABLE, MonthlyReply, Payslip
from gen_tasks.rulebooks.reply_format import Field, ReplyFormat, Verdict

REASONS = {
    "MISSING_GROSS_PAY": "The payroll record has no gross pay. Please provide the gross pay for this month.",
    "MISSING_PAYROLL_MONTH": "The payroll record has no payroll month. Please tell me which month it is for.",
    "NO_APPLICABLE_REFERENCE": (
        "No reference row covers the payroll month. Please correct the month, or supply a row that covers it."
    ),
    "CONFLICTING_GROSS_PAY": (
        "The contract and the payroll record disagree on gross pay, and no amendment resolves that. "
        "Please confirm the right amount, or provide an approved amendment for it."
    ),
}

# Name, clauses, and whether it is computed.
_PAYSLIP_FIELDS = (
    ("currency", ("R1",), False),
    ("gross_pay", ("R1",), False),
    ("employee_contribution", ("R2", "R3"), True),
    ("allowed_deduction", ("R4",), False),
    ("taxable_pay", ("R4",), True),
    ("income_tax", ("R2", "R5"), True),
    ("net_pay", ("R6",), True),
)


def _fields(reply: MonthlyReply) -> dict[str, Field]:
    decision = reply["decision"]
    fields = {"decision": Field(decision, ("R8",) if decision == "retrieve" else ("R7",))}
    if decision == "calculate":
        for name, clauses, computed in _PAYSLIP_FIELDS:
            fields[name] = Field(str(reply.get(name)), clauses, computed)
    elif decision == "clarify":
        code = reply["reason_code"]
        fields["reason_code"] = Field(code, BLOCKER_CLAUSES.get(code, ("R7",)))
    else:
        field = reply["field"]
        fields["field"] = Field(field, ("R8",))
        sources = RETRIEVABLE[field].clauses if field in RETRIEVABLE else ("R8",)
        fields["value"] = Field(_by_value(reply["value"]), sources, computed=True)
    return fields


def _by_value(number: str) -> str:
    """One spelling for 3500, 3500.0 and 3500.00."""
    whole, _, fraction = number.partition(".")
    return f"{whole.lstrip('0') or '0'}.{fraction.rstrip('0'):0<2}"


def _check_explanation(reason_code: str, text: str) -> Verdict:
    # Its patterns are slow to compile, and generation never needs them.
    from gen_tasks.rulebooks.monthly.explanation import check_explanation

    return check_explanation(reason_code, text)


REPLY_FORMAT = ReplyFormat(
    schema.load("monthly-reply"),
    _fields,
    guesses={
        "calculate": ORACLE.calculation(Payslip(3000_00, 150_00, 0, 2850_00, 185_00, 2665_00), False),
        "clarify": ORACLE.clarification(["CONFLICTING_GROSS_PAY"]),
    },
    check_explanation=_check_explanation,
)
