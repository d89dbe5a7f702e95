"""A9 to A14: from earnings to net pay, for one employee in one run."""

from bisect import bisect_left
from typing import NamedTuple

from gen_tasks.rulebooks.annual.facts import ROUNDINGS, UNLIMITED, Lines, Policy, Row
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


class Slip(NamedTuple):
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


def pay(inputs: Inputs, mistake: str | None = None) -> Slip:
    if not inputs.net_bonus or mistake == "net-bonus-as-gross":
        return pay_with(inputs, inputs.net_bonus, mistake)
    goal = pay_with(inputs, 0, mistake).lines.net_pay + inputs.net_bonus
    # One more LCR of gross adds more to net pay than rounding can take away, so halving finds the smallest.
    candidates = range(0, inputs.net_bonus * _LARGEST_GROSS_UP, LCR)
    found = bisect_left(candidates, goal, key=lambda amount: pay_with(inputs, amount, mistake).lines.net_pay)
    return pay_with(inputs, found * LCR, mistake)


def pay_with(inputs: Inputs, gross_up: int, mistake: str | None = None) -> Slip:
    earnings = inputs.earnings
    back_pay, overpayment = _back_pay(inputs, mistake)
    gross = earnings.total + back_pay + gross_up
    regular = earnings.base_pay + earnings.overtime + back_pay
    pension, health, dues = _deductions(inputs, regular, gross)
    contribution_base, contribution = _contribution(inputs, regular, gross, pension)
    taxable_pay = gross - pension - health - contribution
    tax, refund_carried = _tax(inputs, taxable_pay - (dues if mistake == "dues-lower-tax" else 0), mistake)
    disposable = taxable_pay - dues - tax
    taken = _garnishments(inputs, disposable, mistake)
    lines = Lines(
        base_pay=earnings.base_pay,
        overtime=earnings.overtime,
        bonus=earnings.bonus,
        back_pay=back_pay,
        gross_up=gross_up,
        gross=gross,
        pension=pension,
        health=health,
        dues=dues,
        contribution_base=contribution_base,
        contribution=contribution,
        taxable_pay=taxable_pay,
        tax=tax,
        garnished=sum(taken),
        net_pay=disposable - sum(taken),
    )
    return Slip(inputs, lines, taken, overpayment, refund_carried)


def _back_pay(inputs: Inputs, mistake: str | None) -> tuple[int, int]:
    """A9: the line, and the overpayment left."""
    if mistake == "no-back-pay":
        return 0, 0
    policy, prior, earnings = inputs.policy, inputs.prior, inputs.earnings
    settled = 0 if mistake == "repeat-back-pay" else prior.back_pay
    owed = sum([month.total for month in inputs.earlier]) - prior.earnings - settled
    limit = ROUNDINGS[policy.rounding](policy.recovery_limit_rate * (earnings.base_pay + earnings.overtime))
    back_pay = owed if mistake == "unlimited-recovery" else max(owed, -limit)
    return back_pay, back_pay - owed


def _deductions(inputs: Inputs, regular: int, gross: int) -> tuple[int, int, int]:
    """A10: pension, health and dues."""
    election, row, prior, policy = inputs.election, inputs.row, inputs.prior, inputs.policy
    if election is None:
        return 0, 0, 0
    rounded = ROUNDINGS[policy.rounding]
    lines = {
        "pension": min(
            rounded(election.pension_rate * regular), max(0, row.pension_year_cap - prior.pension)
        ),
        "health": min(election.health_amount, max(0, row.health_year_cap - prior.health)),
        "dues": min(rounded(election.dues_rate * gross), row.dues_month_cap),
    }
    budget = rounded(policy.deduction_budget_rate * gross)
    for name in policy.deduction_order:
        lines[name] = min(lines[name], budget)
        budget -= lines[name]
    return lines["pension"], lines["health"], lines["dues"]


def _contribution(inputs: Inputs, regular: int, gross: int, pension: int) -> tuple[int, int]:
    """A11: the base, and the contribution."""
    policy, row = inputs.policy, inputs.row
    contributory = max(0, (gross if policy.bonus_bears_contribution else regular) - pension)
    base = min(contributory, max(0, row.contribution_ceiling - inputs.prior.contribution_base))
    return base, ROUNDINGS[policy.rounding](row.contribution_rate * base)


def _tax(inputs: Inputs, taxable_pay: int, mistake: str | None) -> tuple[int, int]:
    """A12: the line, and the refund carried."""
    row, prior, months = inputs.row, inputs.prior, len(inputs.earlier) + 1
    if mistake == "month-alone-tax":
        prior, months = Lines(), 1
    elif mistake == "count-from-january":
        months = inputs.earnings.month
    rounded = ROUNDINGS[inputs.policy.rounding]
    to_date = prior.taxable_pay + taxable_pay
    taper = rounded(row.taper_rate * max(0, to_date - months * row.taper_start))
    untaxed = max(0, to_date - max(0, months * row.allowance - taper))
    exact = 0
    for threshold, rate in reversed(row.brackets):
        part = max(0, untaxed - months * threshold)
        exact += rate * part
        untaxed -= part
    due = rounded(exact) - prior.tax
    tax = due if inputs.policy.tax_refund == "pay_now" else max(0, due)
    return tax, tax - due


def _garnishments(inputs: Inputs, disposable: int, mistake: str | None) -> list[int]:
    """A13: the sum that each order takes."""
    rounded = ROUNDINGS[inputs.policy.rounding]
    available = max(0, disposable - inputs.row.protected_floor)
    taken = []
    for order, balance in inputs.orders:
        share = rounded(order.rate * max(0, disposable))
        taken.append(min(share, UNLIMITED if mistake == "ignore-balance" else balance, available))
        available -= taken[-1]
    return taken
