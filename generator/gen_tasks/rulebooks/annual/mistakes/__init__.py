"""The named mistakes, and the answers that they give. Each replaces a step, or misreads the case."""

from gen_tasks.rulebooks.annual.facts import Case
from gen_tasks.rulebooks.annual.mistakes import after_earnings, in_earnings
from gen_tasks.rulebooks.annual.oracle.blockers import Blocker
from gen_tasks.rulebooks.annual.oracle.earnings import RunView
from gen_tasks.rulebooks.annual.oracle.payslip import Slip
from gen_tasks.rulebooks.annual.oracle.replay import Outcome, outcome, views_of

_DEFINITIONS = in_earnings.DEFINITIONS | after_earnings.DEFINITIONS
# In the order of the clauses, and then those of office style.
_ORDER = sorted(_DEFINITIONS, key=lambda name: _DEFINITIONS[name].mistake.office_only)
MISTAKES = {name: _DEFINITIONS[name].mistake for name in _ORDER}


def outcome_with(case: Case, mistake: str | None) -> Outcome:
    if mistake is None:
        return outcome(case)
    definition = _DEFINITIONS[mistake]
    read = definition.misread(case) if definition.misread else case
    return definition.oracle(read).outcome(_views(case, read, mistake))


def _views(case: Case, read: Case, mistake: str) -> list[RunView]:
    """`read` is the case as misread. A mistake after earnings reuses the right answer's work on A3 to A8."""
    if mistake in after_earnings.DEFINITIONS:
        return views_of(case)
    return [_DEFINITIONS[mistake].view(read, run) for run in read.runs]


def changes_answer(case: Case, mistake: str) -> bool:
    """Whether the mistake gives another answer. It stops at the first run that shows this."""
    verdicts: dict[str, bool] = case.memo.setdefault("changes", {})
    if mistake not in verdicts:
        verdicts[mistake] = _differs(case, mistake)
    return verdicts[mistake]


def _differs(case: Case, mistake: str) -> bool:
    right, definition = outcome(case), _DEFINITIONS[mistake]
    read = definition.misread(case) if definition.misread else case
    if definition.misread and read is case:
        return False
    oracle, views = definition.oracle(read), _views(case, read, mistake)
    if right.blocker:
        other = oracle.outcome(views).blocker
        return other is None or other._replace(month=0) != right.blocker._replace(month=0)
    slips: list[Slip] = []
    for right_slips, step in zip(right.runs, oracle.replay(views), strict=False):
        if isinstance(step, Blocker) or [s.lines for s in step] != [s.lines for s in right_slips]:
            return True
        slips = step
    return list(map(_closing, slips)) != list(map(_closing, right.runs[-1]))


def _closing(slip: Slip) -> object:
    balances = {order.ref: left for order, _, left in slip.by_order}
    return slip.ytd, slip.overpayment, slip.refund_carried, balances
