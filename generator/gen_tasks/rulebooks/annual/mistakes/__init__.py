"""The named mistakes, and the answers that they give. Each replaces a step, or misreads the case.

Importing the three modules of mistakes registers them, in the order in which they are listed.
"""

from gen_tasks.rulebooks.annual.facts import Case
from gen_tasks.rulebooks.annual.mistakes import in_earnings, in_payslips, with_distractors  # noqa: F401
from gen_tasks.rulebooks.annual.mistakes.registry import METHODS
from gen_tasks.rulebooks.annual.oracle.blockers import Blocker
from gen_tasks.rulebooks.annual.oracle.earnings import RunView
from gen_tasks.rulebooks.annual.oracle.payslip import WorkedSlip
from gen_tasks.rulebooks.annual.oracle.replay import Oracle, Outcome, outcome, views_of


def _mistaken(case: Case, mistake: str) -> tuple[Oracle, list[RunView]]:
    misread, view, oracle = METHODS[mistake]
    read = misread(case) if misread else case
    return oracle(read), [view(read, run) for run in read.runs] if view else views_of(case)


def outcome_with(case: Case, mistake: str | None) -> Outcome:
    return outcome(case) if mistake is None else Oracle.outcome(*_mistaken(case, mistake))


def changes_answer(case: Case, mistake: str) -> bool:
    """Whether the mistake gives another answer. It stops at the first run that shows this."""
    verdicts: dict[str, bool] = case.memo.setdefault("changes", {})
    if mistake not in verdicts:
        verdicts[mistake] = _differs(case, mistake)
    return verdicts[mistake]


def _differs(case: Case, mistake: str) -> bool:
    right, (oracle, views) = outcome(case), _mistaken(case, mistake)
    if METHODS[mistake].misread and oracle.case is case:
        return False
    if right.blocker:
        other = oracle.outcome(views).blocker
        return other is None or other._replace(month=0) != right.blocker._replace(month=0)
    slips: list[WorkedSlip] = []
    for right_slips, step in zip(right.runs, oracle.replay(views), strict=False):
        if isinstance(step, Blocker) or [s.lines for s in step] != [s.lines for s in right_slips]:
            return True
        slips = step
    return list(map(_closing, slips)) != list(map(_closing, right.runs[-1]))


def _closing(slip: WorkedSlip) -> object:
    balances = {order.ref: left for order, _, left in slip.by_order}
    return slip.ytd, slip.overpayment, slip.refund_carried, balances
