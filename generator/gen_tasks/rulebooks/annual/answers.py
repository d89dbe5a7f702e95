"""A16: the answer's shape, and its values one by one for the grader."""

from typing import TypedDict

from gen_tasks.core import schema
from gen_tasks.core.money import format_money
from gen_tasks.core.records import Reply, Task
from gen_tasks.rulebooks.annual.days import format_month
from gen_tasks.rulebooks.annual.documents.reading import read_run
from gen_tasks.rulebooks.annual.facts import YTD_LINES, Lines
from gen_tasks.rulebooks.annual.oracle.payslip import WorkedSlip
from gen_tasks.rulebooks.annual.oracle.replay import Outcome
from gen_tasks.rulebooks.reply_format import Field, ReplyFormat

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


class Closing(TypedDict):
    ytd: dict[str, str]
    overpayment: str
    refund_carried: str
    order_balances: dict[str, str]


class EmployeeResult(TypedDict):
    payslips: dict[str, dict[str, str]]  # by month, and then by line
    closing: Closing


class AnnualReply(Reply, total=False):
    employees: dict[str, EmployeeResult]
    documents: list[str]  # a clarification has only this and `months`
    months: list[str]


def answer_of(outcome: Outcome) -> AnnualReply:
    if blocker := outcome.blocker:
        return clarification(blocker.reason_code, blocker.documents, blocker.months)
    employees: dict[str, EmployeeResult] = {
        slips[0].inputs.employee: {
            "payslips": {format_month(slip.month): format_lines(slip.lines) for slip in slips},
            "closing": _closing(slips[-1]),
        }
        for slips in zip(*outcome.runs, strict=True)
    }
    return {"decision": "calculate", "employees": employees}


def clarification(reason_code: str, documents: list[str], months: list[str]) -> AnnualReply:
    return {"decision": "clarify", "reason_code": reason_code, "documents": [*documents], "months": [*months]}


def _blank_calculation() -> AnnualReply:
    closing = Closing(
        ytd=dict.fromkeys(YTD_LINES, "0.00"), overpayment="0.00", refund_carried="0.00", order_balances={}
    )
    result = EmployeeResult(payslips={format_month(1): format_lines(Lines())}, closing=closing)
    return {"decision": "calculate", "employees": {"E00000": result}}


def format_lines(lines: Lines) -> dict[str, str]:
    return dict(zip(Lines._fields, map(format_money, lines), strict=True))


def _closing(slip: WorkedSlip) -> Closing:
    ytd = slip.ytd
    return {
        "ytd": {name: format_money(getattr(ytd, name)) for name in YTD_LINES},
        "overpayment": format_money(slip.overpayment),
        "refund_carried": format_money(slip.refund_carried),
        "order_balances": dict(sorted((order.ref, format_money(left)) for order, _, left in slip.by_order)),
    }


def _fields(answer: AnnualReply) -> dict[str, Field]:
    """Month by month, as the runs are made, and then each employee's closing figures."""
    fields = {"decision": Field(answer["decision"], ("A15",))}
    if answer["decision"] == "clarify":
        fields["reason_code"] = Field(answer["reason_code"], ("A15",))
        for name, listed in (("documents", answer["documents"]), ("months", answer["months"])):
            fields[name] = Field(", ".join(sorted(listed)) or "none", ("A15",), computed=True)
        return fields
    employees = sorted(answer["employees"].items())
    payslips = {
        (month, employee): lines
        for employee, entry in employees
        for month, lines in entry["payslips"].items()
    }

    def add(section: tuple[str, str], name: str, amount: str, clauses: tuple[str, ...]) -> None:
        value = "0.00" if amount == "-0.00" else amount
        fields[" ".join((*section, name))] = Field(value, clauses, True, section)

    for (month, employee), lines in sorted(payslips.items()):
        for name, clauses in LINE_CLAUSES.items():
            add((employee, month), name, lines[name], clauses)
    for employee, entry in employees:
        closing, section = entry["closing"], (employee, "closing")
        for name in YTD_LINES:
            add(section, f"ytd {name}", closing["ytd"][name], ("A16", *LINE_CLAUSES[name]))
        add(section, "overpayment", closing["overpayment"], ("A9",))
        add(section, "refund_carried", closing["refund_carried"], ("A12",))
        for ref, balance in sorted(closing["order_balances"].items()):
            add(section, f"balance of {ref}", balance, ("A13",))
    return fields


def _payslips_asked_for(task: Task) -> int:
    runs = [read_run(document) for document in task["documents"] if document["kind"] == "payroll_run"]
    return sum(len(run["employees"]) * len(run["runs"]) for run in runs)


REPLY_FORMAT = ReplyFormat(
    schema.load("annual-reply"),
    _fields,
    _payslips_asked_for,
    {
        "calculate": _blank_calculation(),
        "clarify": clarification("MISSING_TIMESHEET", [], [format_month(12)]),
    },
)
