"""A dry run of a draft's whole year. It shows where a limit must lie to bind, and it writes the history."""

from typing import Any

from gen_tasks.rulebooks.annual.facts import PRINTED_YTD_LINES, Case, Payslip, Policy, Row, Run
from gen_tasks.rulebooks.annual.oracle.earnings import RunView
from gen_tasks.rulebooks.annual.oracle.payslip import Slip
from gen_tasks.rulebooks.annual.oracle.replay import Oracle
from gen_tasks.rulebooks.annual.sampling.draft import DIRECTOR, REGISTRAR, Draft, Person


class Rehearsal:
    """Earnings are worked out once, so from here on a draft may gain only court orders and receipts."""

    def __init__(self, draft: Draft, policy: Policy, rows: tuple[Row, ...]) -> None:
        self.draft = draft
        self.policy = policy
        self.rows = rows
        self._ref = draft.ref()
        case = self._case()
        self._views = [RunView(case, Run(month, day)) for month, day in enumerate(draft.cut_offs)]
        self._years: dict[str, list[Slip]] = {}

    def _case(self, payslips: tuple[Payslip, ...] = ()) -> Case:
        draft = self.draft
        people = sorted((*draft.asked, *draft.colleagues), key=lambda person: person.staff)
        return Case(
            ref=self._ref,
            employees=tuple(sorted(person.staff for person in draft.asked)),
            runs=tuple(Run(month, draft.cut_offs[month]) for month in draft.runs),
            director=DIRECTOR,
            registrar=REGISTRAR,
            policy=self.policy,
            contracts={person.staff: person.contract for person in people},
            payslips=payslips,
            letters=tuple(draft.letters),
            rows=self.rows,
            prose=draft.level.prose,
        )

    def _pay(self, until: int) -> dict[str, list[Slip]]:
        oracle = Oracle(self._case())
        return {
            person.staff: list(oracle.payslips(person.staff, self._views[person.first_month : until + 1]))
            for person in self.draft.asked
        }

    def year(self, person: Person) -> list[Slip]:
        self._years = self._years or self._pay(self.draft.runs[-1])
        return self._years[person.staff]

    def slips(self, months: range) -> list[Slip]:
        return [slip for person in self.draft.asked for slip in self.year(person) if slip.month in months]

    def forget(self) -> None:
        self._years = {}

    def set_rows(self, **numbers: Any) -> None:
        self.rows = tuple(row._replace(**numbers) for row in self.rows)
        self.forget()

    def finished_case(self) -> Case:
        history = [slip for year in self._pay(self.draft.runs[0] - 1).values() for slip in year]
        return self._case(tuple(map(self._payslip, history)))

    def _payslip(self, slip: Slip) -> Payslip:
        ytd = slip.ytd
        return Payslip(
            ref=self.draft.ref(),
            employee=slip.inputs.employee,
            month=slip.month,
            cut_off=self.draft.cut_offs[slip.month],
            lines=slip.lines,
            orders=tuple(sorted((order.ref, taken) for order, taken, _ in slip.by_order)),
            ytd=tuple(getattr(ytd, name) for name in PRINTED_YTD_LINES),
        )
