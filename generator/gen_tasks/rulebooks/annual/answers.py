"""A16: the answer's shape, and its values one by one for the grader."""

from gen_tasks.core.money import format_money
from gen_tasks.core.records import Json
from gen_tasks.rulebooks.annual.days import format_month
from gen_tasks.rulebooks.annual.facts import YTD_LINES, Lines
from gen_tasks.rulebooks.annual.oracle.payslip import Slip
from gen_tasks.rulebooks.annual.oracle.replay import Outcome
from gen_tasks.rulebooks.base import Field

# In working order. A base pay or a bonus can also go wrong in the letters behind it.
LINE_CLAUSES = {
    "base_pay": ("A6", "A5"),
    "overtime": ("A7",),
    "bonus": ("A8",),
    "back_pay": ("A9",),
    "gross_up": ("A14",),
    "gross": ("A9",),
    "pension": ("A10",),
    "health": ("A10",),
    "dues": ("A10",),
    "contribution_base": ("A11",),
    "contribution": ("A11",),
    "taxable_pay": ("A12",),
    "tax": ("A12",),
    "garnished": ("A13",),
    "net_pay": ("A13",),
}


def answer_of(outcome: Outcome) -> Json:
    if blocker := outcome.blocker:
        return clarification(blocker.reason_code, blocker.documents, blocker.months)
    employees = {
        slips[0].inputs.employee: {
            "payslips": {format_month(slip.month): format_lines(slip.lines) for slip in slips},
            "closing": _closing(slips[-1]),
        }
        for slips in zip(*outcome.runs, strict=True)
    }
    return {"decision": "calculate", "employees": employees}


def clarification(reason_code: str, documents: list[str], months: list[str]) -> Json:
    return {"decision": "clarify", "reason_code": reason_code, "documents": [*documents], "months": [*months]}


def blank_calculation() -> Json:
    closing = {
        "ytd": dict.fromkeys(YTD_LINES, "0.00"),
        "overpayment": "0.00",
        "refund_carried": "0.00",
        "order_balances": {},
    }
    entry = {"payslips": {format_month(1): format_lines(Lines())}, "closing": closing}
    return {"decision": "calculate", "employees": {"E00000": entry}}


def format_lines(lines: Lines) -> dict[str, str]:
    return dict(zip(Lines._fields, map(format_money, lines), strict=True))


def _closing(slip: Slip) -> Json:
    ytd = slip.ytd
    return {
        "ytd": {name: format_money(getattr(ytd, name)) for name in YTD_LINES},
        "overpayment": format_money(slip.overpayment),
        "refund_carried": format_money(slip.refund_carried),
        "order_balances": dict(sorted((order.ref, format_money(left)) for order, _, left in slip.by_order)),
    }


def fields_of(answer: Json) -> dict[str, Field]:
    """Month by month, as the runs are made, and then each employee's closing figures."""
    fields = {"decision": Field(answer["decision"], ("A15",))}
    if answer["decision"] == "clarify":
        fields["reason_code"] = Field(answer["reason_code"], ("A15",))
        for name in ("documents", "months"):
            fields[name] = Field(", ".join(sorted(answer[name])) or "none", ("A15",), computed=True)
        return fields
    employees = sorted(answer["employees"].items())
    payslips = {
        (month, employee): lines
        for employee, entry in employees
        for month, lines in entry["payslips"].items()
    }
    for (month, employee), lines in sorted(payslips.items()):
        for name, clauses in LINE_CLAUSES.items():
            fields[f"{employee} {month} {name}"] = _amount(lines[name], clauses)
    for employee, entry in employees:
        closing, prefix = entry["closing"], f"{employee} closing"
        for name in YTD_LINES:
            fields[f"{prefix} ytd {name}"] = _amount(closing["ytd"][name], ("A16", *LINE_CLAUSES[name]))
        fields[f"{prefix} overpayment"] = _amount(closing["overpayment"], ("A9",))
        fields[f"{prefix} refund_carried"] = _amount(closing["refund_carried"], ("A12",))
        for ref, balance in sorted(closing["order_balances"].items()):
            fields[f"{prefix} balance of {ref}"] = _amount(balance, ("A13",))
    return fields


def _amount(text: str, clauses: tuple[str, ...]) -> Field:
    return Field("0.00" if text == "-0.00" else text, clauses, computed=True)
