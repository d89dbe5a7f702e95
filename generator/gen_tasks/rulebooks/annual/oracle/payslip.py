"""A9 to A14: from earnings to net pay, for one employee in one run."""

from bisect import bisect_left
from typing import NamedTuple

from gen_tasks.rulebooks.annual.facts import ROUNDINGS, Lines, Policy, Row
from gen_tasks.rulebooks.annual.letters import Election, Order
from gen_tasks.rulebooks.annual.oracle.earnings import Earnings

LCR = 100

# No gross-up is sought beyond this many times the promised sum. Generated rates need under a tenth of it.
_LARGEST_GROSS_UP = 256


class Inputs(NamedTuple):
    """All that one payslip depends on."""

    employee: str
    policy: Policy
    row: Row
    earnings: Earnings
    earlier: list[Earnings]  # as this run sees them
    prior: Lines
    election: Election | None
    orders: list[tuple[Order, int]]  # the active ones with their balances, in the order of taking
    net_bonus: int  # the sum promised, if it is to be paid now


class WorkedSlip(NamedTuple):
    """A payslip as the oracle works it out."""

    inputs: Inputs
    lines: Lines
    taken: list[int]  # for each of `inputs.orders`
    overpayment: int
    refund_carried: int

    @property
    def month(self) -> int:
        return self.inputs.earnings.month

    @property
    def ytd(self) -> Lines:
        return self.inputs.prior.plus(self.lines)

    @property
    def by_order(self) -> list[tuple[Order, int, int]]:
        """Each active order, with the sum taken and the balance left."""
        pairs = zip(self.inputs.orders, self.taken, strict=True)
        return [(order, taken, balance - taken) for (order, balance), taken in pairs]


class PayslipRules:
    def pay_with(self, inputs: Inputs, gross_up: int) -> WorkedSlip:
        """The payslip that a given gross-up leads to."""
        earned, prior = inputs.earnings, inputs.prior
        owed = sum([month.total for month in inputs.earlier]) - prior.earnings - prior.back_pay
        back_pay, overpayment = self.back_pay(inputs, owed)
        regular = earned.base_pay + earned.overtime + back_pay
        gross = regular + earned.bonus + gross_up
        pension, health, dues = self.deductions(inputs, regular, gross)
        base, contribution = self.contribution(inputs, regular, gross, pension)
        taxable_pay = gross - pension - health - contribution
        tax, refund_carried = self.tax(inputs, taxable_pay, months=len(inputs.earlier) + 1)
        disposable = taxable_pay - dues - tax
        taken = self.garnishments(inputs, disposable)
        to_gross = (earned.base_pay, earned.overtime, earned.bonus, back_pay, gross_up, gross)
        to_tax = (pension, health, dues, base, contribution, taxable_pay, tax)
        lines = Lines(*to_gross, *to_tax, garnished=sum(taken), net_pay=disposable - sum(taken))
        return WorkedSlip(inputs, lines, taken, overpayment, refund_carried)

    def back_pay(self, inputs: Inputs, owed: int) -> tuple[int, int]:
        """A9: the line, and the overpayment left."""
        policy, earned = inputs.policy, inputs.earnings
        limit = ROUNDINGS[policy.rounding](policy.recovery_limit_rate * (earned.base_pay + earned.overtime))
        back_pay = max(owed, -limit)
        return back_pay, back_pay - owed

    def deductions(self, inputs: Inputs, regular: int, gross: int) -> tuple[int, int, int]:
        """A10: pension, health and dues."""
        election, row, prior, policy = inputs.election, inputs.row, inputs.prior, inputs.policy
        if election is None:
            return 0, 0, 0
        rounded = ROUNDINGS[policy.rounding]
        pension = rounded(election.pension_rate * regular)
        lines = {
            "pension": min(pension, max(0, row.pension_year_cap - prior.pension)),
            "health": min(election.health_amount, max(0, row.health_year_cap - prior.health)),
            "dues": min(rounded(election.dues_rate * gross), row.dues_month_cap),
        }
        budget = rounded(policy.deduction_budget_rate * gross)
        for name in policy.deduction_order:
            lines[name] = min(lines[name], budget)
            budget -= lines[name]
        return lines["pension"], lines["health"], lines["dues"]

    def contribution(self, inputs: Inputs, regular: int, gross: int, pension: int) -> tuple[int, int]:
        """A11: the base, and the contribution."""
        policy, row = inputs.policy, inputs.row
        contributory = max(0, (gross if policy.bonus_bears_contribution else regular) - pension)
        base = min(contributory, max(0, row.contribution_ceiling - inputs.prior.contribution_base))
        return base, ROUNDINGS[policy.rounding](row.contribution_rate * base)

    def tax(self, inputs: Inputs, taxable_pay: int, months: int) -> tuple[int, int]:
        """A12: the line, and the refund carried."""
        row, rounded = inputs.row, ROUNDINGS[inputs.policy.rounding]
        to_date = inputs.prior.taxable_pay + taxable_pay
        taper = rounded(row.taper_rate * max(0, to_date - months * row.taper_start))
        untaxed = max(0, to_date - max(0, months * row.allowance - taper))
        exact = 0
        for threshold, rate in reversed(row.brackets):
            part = max(0, untaxed - months * threshold)
            exact += rate * part
            untaxed -= part
        due = rounded(exact) - inputs.prior.tax
        tax = due if inputs.policy.tax_refund == "pay_now" else max(0, due)
        return tax, tax - due

    def garnishments(self, inputs: Inputs, disposable: int) -> list[int]:
        """A13: the sum that each order takes."""
        rounded = ROUNDINGS[inputs.policy.rounding]
        available = max(0, disposable - inputs.row.protected_floor)
        taken = []
        for order, balance in inputs.orders:
            taken.append(min(rounded(order.rate * max(0, disposable)), balance, available))
            available -= taken[-1]
        return taken

    def gross_up(self, inputs: Inputs) -> int:
        """A14. One more LCR of gross adds more to net pay than rounding can take away, so bisection works."""
        if not inputs.net_bonus:
            return 0
        goal = self.pay_with(inputs, 0).lines.net_pay + inputs.net_bonus
        sums = range(0, inputs.net_bonus * _LARGEST_GROSS_UP, LCR)
        return LCR * bisect_left(sums, goal, key=lambda amount: self.pay_with(inputs, amount).lines.net_pay)
