"""A1: the runs in order, and what each payslip takes from the records and from the payslips before it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gen_tasks.rulebooks.annual.facts import Case, Lines, Row
from gen_tasks.rulebooks.annual.letters import Election, Order, Receipt
from gen_tasks.rulebooks.annual.oracle.blockers import Blocker, BlockerRules
from gen_tasks.rulebooks.annual.oracle.earnings import RunView
from gen_tasks.rulebooks.annual.oracle.payslip import Inputs, PayslipRules, WorkedSlip


class Outcome(NamedTuple):
    runs: list[list[WorkedSlip]]  # those made before any blocker
    blocker: Blocker | None


class Oracle(BlockerRules, PayslipRules):
    def __init__(self, case: Case) -> None:
        self.case = case

    def outcome(self, views: list[RunView]) -> Outcome:
        steps = list(self.replay(views))
        runs = [step for step in steps if isinstance(step, list)]
        return Outcome(runs, steps[-1] if isinstance(steps[-1], Blocker) else None)

    def replay(self, views: list[RunView]) -> Iterator[list[WorkedSlip] | Blocker]:
        """Each run's payslips, ending early with a blocker if there is one."""
        years = [self.payslips(employee, views) for employee in self.case.employees]
        for view in views:
            if blocker := self.blocker(view):
                yield blocker
                return
            yield [next(year) for year in years]

    def payslips(self, employee: str, views: Iterable[RunView]) -> Iterator[WorkedSlip]:
        """One employee's payslip in each run."""
        history = self.case.history[employee]
        prior = Lines(*map(sum, zip(*[payslip.lines for payslip in history], strict=True)))
        garnished: Counter[str] = Counter()
        for payslip in history:
            for ref, taken in payslip.orders:
                garnished[ref] += taken
        for view in views:
            elections, orders = self.elections(employee, view), self.active_orders(employee, view)
            inputs = Inputs(
                employee=employee,
                policy=self.case.policy,
                row=self.row(view.month),
                earnings=view.earnings(employee, view.month),
                earlier=[view.earnings(employee, month) for month in view.earlier_months(employee)],
                prior=prior,
                election=elections[-1] if elections else None,
                orders=[(order, self.balance(order, garnished[order.ref], view)) for order in orders],
                net_bonus=0 if prior.gross_up else view.net_bonus(employee),
            )
            yield (slip := self.pay_with(inputs, self.gross_up(inputs)))
            prior = slip.ytd
            for order, taken, _ in slip.by_order:
                garnished[order.ref] += taken

    def row(self, month: int) -> Row:
        row = self.case.row_for(month)
        assert row is not None, "A15 stops a run that has no row"
        return row

    def elections(self, employee: str, view: RunView) -> list[Election]:
        """A10: the known elections that have begun. The last is in force."""
        begun = [one for one in self.case.filed(Election, employee) if _has_begun(one, view)]
        return sorted(begun, key=lambda election: election.first_month)

    def active_orders(self, employee: str, view: RunView) -> list[Order]:
        """A13: in the order in which they take their sums."""
        active = [one for one in self.case.filed(Order, employee) if _has_begun(one, view)]
        return sorted(active, key=lambda order: order.priority)

    def balance(self, order: Order, garnished: int, view: RunView) -> int:
        paid = sum(one.amount for one in self.case.filed(Receipt, order.ref) if one.received <= view.cut_off)
        return max(0, order.total - garnished - paid)


def _has_begun(letter: Election | Order, view: RunView) -> bool:
    return letter.received <= view.cut_off and letter.first_month <= view.month


def views_of(case: Case) -> list[RunView]:
    if "views" not in case.memo:
        case.memo["views"] = [RunView(case, run) for run in case.runs]
    views: list[RunView] = case.memo["views"]
    return views


def outcome(case: Case) -> Outcome:
    if "outcome" not in case.memo:
        case.memo["outcome"] = Oracle(case).outcome(views_of(case))
    known: Outcome = case.memo["outcome"]
    return known
