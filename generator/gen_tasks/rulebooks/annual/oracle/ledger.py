"""One employee's year so far, and the payslip that comes next."""

from collections import Counter

from gen_tasks.rulebooks.annual.facts import Case, Lines, Row, Run
from gen_tasks.rulebooks.annual.letters import Election, Order, Receipt
from gen_tasks.rulebooks.annual.oracle.earnings import Desk
from gen_tasks.rulebooks.annual.oracle.payslip import Inputs, Slip, pay


class Ledger:
    def __init__(self, case: Case, employee: str, mistake: str | None = None) -> None:
        self.case = case
        self.employee = employee
        self.mistake = mistake
        self.prior = Lines()
        self.taken: Counter[str] = Counter()
        for payslip in case.history[employee]:
            self.prior = self.prior.plus(payslip.lines)
            for ref, taken in payslip.orders:
                self.taken[ref] += taken

    def run(self, run: Run, desk: Desk) -> Slip:
        """Pay a month, and enter it."""
        employee = self.employee
        earlier = range(self.case.contracts[employee].first_month, run.month)
        inputs = Inputs(
            employee=employee,
            policy=self.case.policy,
            row=self._row(run.month),
            earnings=desk.earnings(employee, run.month),
            earlier=[desk.earnings(employee, month) for month in earlier],
            prior=self.prior,
            election=self._election(run),
            orders=self._orders(run),
            net_bonus=0 if self.prior.gross_up else desk.net_bonus(employee, run.month),
        )
        slip = pay(inputs, self.mistake)
        self.prior = slip.ytd
        for order, taken, _ in slip.by_order:
            self.taken[order.ref] += taken
        return self._as_quoted(slip) if self.mistake == "copy-quoted-figure" else slip

    def _as_quoted(self, slip: Slip) -> Slip:
        quote = self.case.distractors.quote
        if quote and (quote.person, self.case.runs[-1].month) == (self.employee, slip.month):
            return slip._replace(lines=slip.lines._replace(net_pay=quote.amount))
        return slip

    def _row(self, month: int) -> Row:
        def distance(row: Row) -> int:
            return max(0, row.first_month - month, month - row.last_month)

        # Only a mistake gets past A15 without a row of the month's own, and it takes the nearest.
        choose = max if self.mistake == "wrong-row" else min
        return choose(self.case.rows, key=distance)

    def _election(self, run: Run) -> Election | None:
        elections = [
            election
            for election in self.case.filed(Election, self.employee)
            if election.received <= run.cut_off and election.first_month <= run.month
        ]
        if not elections or self.mistake == "ignore-election":
            return None
        elections.sort(key=lambda election: election.first_month)
        return elections[0 if self.mistake == "first-election" else -1]

    def _orders(self, run: Run) -> list[tuple[Order, int]]:
        orders = [
            order
            for order in self.case.filed(Order, self.employee)
            if order.received <= run.cut_off and order.first_month <= run.month
        ]
        if self.mistake == "ignore-orders":
            return []
        if self.mistake != "orders-by-date":
            orders.sort(key=lambda order: order.priority)
        return [(order, self._balance(order, run)) for order in orders]

    def _balance(self, order: Order, run: Run) -> int:
        receipts = () if self.mistake == "ignore-receipt" else self.case.filed(Receipt, order.ref)
        paid = sum(receipt.amount for receipt in receipts if receipt.received <= run.cut_off)
        return max(0, order.total - self.taken[order.ref] - paid)
