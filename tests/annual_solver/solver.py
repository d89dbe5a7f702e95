"""A second solver of the annual rulebook, written from its text and the tools' output alone.

It is a check on the oracle only while it shares nothing with it: mend it from the rulebook, never from the
oracle's code. Where the rulebook leaves a case open, it raises `Unsettled` and does not guess.
"""

from .blockers import first_blocker
from .case import Unsettled
from .earnings import Knowledge
from .payslips import LINES, Payday
from .reading import read_case


def solve(prompt, call):
    """The reply to a task. `call(name, arguments)` gives a tool's decoded result."""
    case = read_case(call)
    reply = _make_runs(case, break_tie=min)
    if reply != _make_runs(case, break_tie=max):
        raise Unsettled("the reply depends on a tie between amendments that A5 does not break")
    return reply


def _make_runs(case, break_tie):
    paid = {
        employee: {slip["month"]: slip for slip in case.payslips if slip["employee"] == employee}
        for employee in case.asked
    }
    for month, cut_off in case.runs:
        knowledge = Knowledge(case, cut_off, break_tie)
        if clarification := first_blocker(knowledge, month, paid):
            return clarification
        for employee, slips in paid.items():
            slips[month] = Payday(knowledge, employee, month, slips).payslip()
    months = [month for month, _ in case.runs]
    return {"decision": "calculate", "employees": {who: _entry(slips, months) for who, slips in paid.items()}}


def _entry(slips, months):
    closing = ("ytd", "overpayment", "refund_carried", "order_balances")
    return _written(
        {
            "payslips": {month: {line: slips[month][line] for line in LINES} for month in months},
            "closing": {key: slips[months[-1]][key] for key in closing},
        }
    )


def _written(value):
    if isinstance(value, dict):
        return {key: _written(part) for key, part in value.items()}
    return f"{value:z.2f}"
