"""A dry run of a draft's whole year. It shows where a limit must lie to bind, and it writes the history."""

from dataclasses import replace
from operator import attrgetter
from typing import Any

from gen_tasks.rulebooks.annual.facts import PRINTED_YTD_LINES, Case, PayRun, Payslip, Policy, Row
from gen_tasks.rulebooks.annual.oracle.earnings import RunView
from gen_tasks.rulebooks.annual.oracle.payslip import WorkedSlip
from gen_tasks.rulebooks.annual.oracle.replay import Oracle
from gen_tasks.rulebooks.annual.sampling.draft import DIRECTOR, REGISTRAR, Draft, Employee


class DryRun:
    """Earnings are worked out once, so from here on a draft may gain only court orders and receipts."""

    def __init__(self, draft: Draft, policy: Policy, rows: tuple[Row, ...]) -> None:
        self.draft = draft
        people = sorted((*draft.asked, *draft.colleagues), key=attrgetter("staff"))
        self.case = Case(
            ref=draft.ref(),
            employees=tuple(sorted(person.staff for person in draft.asked)),
            runs=tuple(PayRun(month, draft.cut_offs[month]) for month in draft.runs),
            director=DIRECTOR,
            registrar=REGISTRAR,
            policy=policy,
            contracts={person.staff: person.contract for person in people},
            payslips=(),
            letters=tuple(draft.letters),
            rows=rows,
            prose=draft.level.prose,
        )
        self._views = [RunView(self.case, PayRun(month, day)) for month, day in enumerate(draft.cut_offs)]
        self._years: dict[str, list[WorkedSlip]] = {}

    def update(self, **parts: Any) -> None:
        """Replace parts of the case, take in the draft's new letters, and discard the payslips."""
        self.case = replace(self.case, letters=tuple(self.draft.letters), **parts)
        self._years = {}

    def set_rows(self, **numbers: Any) -> None:
        self.update(rows=tuple(row._replace(**numbers) for row in self.case.rows))

    def _pay(self, person: Employee, until: int) -> list[WorkedSlip]:
        return list(Oracle(self.case).payslips(person.staff, self._views[person.first_month : until + 1]))

    def year(self, person: Employee) -> list[WorkedSlip]:
        if not self._years:
            self._years = {one.staff: self._pay(one, self.draft.runs[-1]) for one in self.draft.asked}
        return self._years[person.staff]

    def slips(self, *months: int) -> list[WorkedSlip]:
        return [slip for person in self.draft.asked for slip in self.year(person) if slip.month in months]

    def finished_case(self, rows: tuple[Row, ...]) -> Case:
        self.update(rows=rows)
        history = [slip for one in self.draft.asked for slip in self._pay(one, self.draft.runs[0] - 1)]
        return replace(self.case, payslips=tuple(map(self._payslip, history)))

    def _payslip(self, slip: WorkedSlip) -> Payslip:
        orders = tuple(sorted((order.ref, taken) for order, taken, _ in slip.by_order))
        cut_off, ytd = self.draft.cut_offs[slip.month], attrgetter(*PRINTED_YTD_LINES)(slip.ytd)
        return Payslip(self.draft.ref(), slip.inputs.employee, slip.month, cut_off, slip.lines, orders, ytd)
