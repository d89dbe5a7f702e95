"""The named mistakes, and the answers that they give. Each replaces a step, or misreads the case.

Importing the three modules of mistakes registers them, in the order in which they are listed.
"""

from gen_tasks.rulebooks.annual.facts import Case
from gen_tasks.rulebooks.annual.letters import Delegation, FollowUp
from gen_tasks.rulebooks.annual.mistakes import in_earnings, in_payslips, with_distractors  # noqa: F401
from gen_tasks.rulebooks.annual.mistakes.registry import METHODS
from gen_tasks.rulebooks.annual.oracle.authority import AuthorityRules
from gen_tasks.rulebooks.annual.oracle.blockers import Blocker
from gen_tasks.rulebooks.annual.oracle.earnings import RunView
from gen_tasks.rulebooks.annual.oracle.payslip import WorkedSlip
from gen_tasks.rulebooks.annual.oracle.replay import Oracle, Outcome, outcome, views_of


def oracle_and_views(case: Case, mistake: str) -> tuple[Oracle, list[RunView]]:
    misread, view, oracle = METHODS[mistake]
    read = misread(case) if misread else case
    if view is None or (view is RunView and read is case):
        return oracle(read), views_of(case)
    views = [view(read, run) for run in read.runs]
    # Signing limits are most of the work on a large case, and few mistakes can change them.
    if _authority(view, read) == _authority(RunView, case):
        for mistaken, right in zip(views, views_of(case), strict=True):
            mistaken.limits = right.limits
    return oracle(read), views


def _authority(view: type[RunView], case: Case) -> object:
    """All that signing limits depend on."""
    steps = [getattr(view, name) for name in vars(AuthorityRules) if not name.startswith("_")]
    letters = [letter for letter in case.letters if isinstance(letter, (Delegation, FollowUp))]
    return steps, letters, case.runs, case.director


def outcome_with(case: Case, mistake: str | None) -> Outcome:
    return outcome(case) if mistake is None else Oracle.outcome(*oracle_and_views(case, mistake))


def changes_answer(case: Case, mistake: str) -> bool:
    """Whether the mistake gives another answer. It stops at the first run that shows this."""
    verdicts: dict[str, bool] = case.memo.setdefault("changes", {})
    if mistake not in verdicts:
        verdicts[mistake] = _differs(case, mistake)
    return verdicts[mistake]


def _differs(case: Case, mistake: str) -> bool:
    right, (oracle, views) = outcome(case), oracle_and_views(case, mistake)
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
