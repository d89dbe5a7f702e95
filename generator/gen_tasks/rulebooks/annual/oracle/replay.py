"""A1: the runs in order, done rightly or with one named mistake."""

from collections.abc import Iterator
from typing import NamedTuple

from gen_tasks.rulebooks.annual.facts import Case
from gen_tasks.rulebooks.annual.mistakes import FAULTS
from gen_tasks.rulebooks.annual.oracle.blockers import Blocker, find_blocker
from gen_tasks.rulebooks.annual.oracle.earnings import Desk
from gen_tasks.rulebooks.annual.oracle.ledger import Ledger
from gen_tasks.rulebooks.annual.oracle.payslip import Slip


class Outcome(NamedTuple):
    runs: list[list[Slip]]  # as far as they got
    blocker: Blocker | None


def desks_of(case: Case) -> list[Desk]:
    """What each run rightly makes of the letters."""
    if "desks" not in case.memo:
        case.memo["desks"] = [Desk(case, run.cut_off) for run in case.runs]
    desks: list[Desk] = case.memo["desks"]
    return desks


def outcome(case: Case, mistake: str | None = None) -> Outcome:
    if mistake is None and "outcome" in case.memo:
        known: Outcome = case.memo["outcome"]
        return known
    steps = list(_replay(case, _as_read(case, mistake), mistake))
    runs = [step for step in steps if isinstance(step, list)]
    result = Outcome(runs, steps[-1] if isinstance(steps[-1], Blocker) else None)
    if mistake is None:
        case.memo["outcome"] = result
    return result


def changes_answer(case: Case, mistake: str) -> bool:
    """Whether the mistake gives another answer. It stops at the first run that shows this."""
    verdicts: dict[str, bool] = case.memo.setdefault("changes", {})
    if mistake not in verdicts:
        verdicts[mistake] = _differs(case, mistake)
    return verdicts[mistake]


def _differs(case: Case, mistake: str) -> bool:
    right, misread = outcome(case), _as_read(case, mistake)
    if misread is case and FAULTS[mistake].misread:
        return False
    if right.blocker:
        other = outcome(case, mistake).blocker
        return other is None or other._replace(month=0) != right.blocker._replace(month=0)
    slips: list[Slip] = []
    for right_slips, step in zip(right.runs, _replay(case, misread, mistake), strict=False):
        if isinstance(step, Blocker) or [s.lines for s in step] != [s.lines for s in right_slips]:
            return True
        slips = step
    return list(map(_closing, slips)) != list(map(_closing, right.runs[-1]))


def _closing(slip: Slip) -> object:
    balances = {order.ref: left for order, _, left in slip.by_order}
    return slip.ytd, slip.overpayment, slip.refund_carried, balances


def _as_read(case: Case, mistake: str | None) -> Case:
    misread = FAULTS[mistake].misread if mistake else None
    return misread(case) if misread else case


def _replay(case: Case, read: Case, mistake: str | None) -> Iterator[list[Slip] | Blocker]:
    """Each run's payslips, ending early with a blocker if there is one. `read` is the case as it was read."""
    rereads = mistake is not None and FAULTS[mistake].alters_earnings
    ledgers = [Ledger(read, employee, mistake) for employee in read.employees]
    for number, run in enumerate(read.runs):
        desk = Desk(read, run.cut_off, mistake) if rereads else desks_of(case)[number]
        if blocker := find_blocker(read, run.month, desk, mistake):
            yield blocker
            return
        yield [ledger.run(run, desk) for ledger in ledgers]
