"""The mistakes of A9 to A15: from earnings to net pay, and in what blocks a run."""

from collections.abc import Iterable, Iterator

from gen_tasks.core.money import RATE_UNIT
from gen_tasks.rulebooks.annual import letters
from gen_tasks.rulebooks.annual.days import MONTHS
from gen_tasks.rulebooks.annual.facts import PRINTED_YTD_LINES, UNLIMITED, Lines, Payslip, Row
from gen_tasks.rulebooks.annual.letters import Timesheet
from gen_tasks.rulebooks.annual.mistakes import misreadings as read
from gen_tasks.rulebooks.annual.mistakes.registry import L1_L3, L1_UP, L2, L2_L3, L3, L5_UP, late
from gen_tasks.rulebooks.annual.oracle.blockers import Blocker
from gen_tasks.rulebooks.annual.oracle.earnings import RunView
from gen_tasks.rulebooks.annual.oracle.payslip import Inputs, WorkedSlip
from gen_tasks.rulebooks.annual.oracle.replay import Oracle
from gen_tasks.rulebooks.annual.oracle.salary import Ruling


# A9
@late("no-back-pay", "Never reopens an earlier month", L2_L3)
class NoBackPay(Oracle):
    def back_pay(self, inputs: Inputs, owed: int) -> tuple[int, int]:
        return 0, 0


@late("repeat-back-pay", "Forgets the back pay that was already paid or recovered", L3)
class RepeatBackPay(Oracle):
    def back_pay(self, inputs: Inputs, owed: int) -> tuple[int, int]:
        return super().back_pay(inputs, owed + inputs.prior.back_pay)


@late("unlimited-recovery", "Recovers a whole overpayment at once", L2_L3)
class UnlimitedRecovery(Oracle):
    def back_pay(self, inputs: Inputs, owed: int) -> tuple[int, int]:
        return owed, 0


# A10
late("ignore-election", "Takes no deductions", L1_L3, read.without(letters.Election))


@late("first-election", "Keeps an election that was replaced", L2_L3)
class FirstElection(Oracle):
    def elections(self, employee: str, view: RunView) -> list[letters.Election]:
        return super().elections(employee, view)[:1]


late(
    "ignore-year-caps",
    "Takes pension and health past their yearly caps",
    L2_L3,
    read.with_rows(pension_year_cap=UNLIMITED, health_year_cap=UNLIMITED),
)
late("ignore-dues-cap", "Takes dues past their cap", L1_L3, read.with_rows(dues_month_cap=UNLIMITED))
late(
    "ignore-budget",
    "Takes every claim in full, past the budget",
    L1_L3,
    read.with_policy(deduction_budget_rate=100 * RATE_UNIT),
)
late(
    "reverse-deduction-order",
    "Spends the budget in the opposite order",
    L1_L3,
    lambda case: read.with_policy(deduction_order=case.policy.deduction_order[::-1])(case),
)

# A11
late(
    "ignore-ceiling",
    "Takes the contribution past the yearly ceiling",
    L2_L3,
    read.with_rows(contribution_ceiling=UNLIMITED),
)
late(
    "wrong-bonus-contribution",
    "Puts a bonus into contributory pay, or leaves it out, against the policy",
    L1_L3,
    read.policy_swapped("bonus_bears_contribution", True, False),
)


# A12
@late("wrong-row", "Uses the row of another part of the year", L1_L3)
class WrongRow(Oracle):
    def row(self, month: int) -> Row:
        return max(self.case.rows, key=lambda row: _distance(row, month))


def _distance(row: Row, month: int) -> int:
    return max(0, row.first_month - month, month - row.last_month)


@late("dues-lower-tax", "Takes dues off the pay that is taxed", L1_L3)
class DuesLowerTax(Oracle):
    def pay_with(self, inputs: Inputs, gross_up: int) -> WorkedSlip:
        # Lowering the prior total lowers the pay that is taxed, and leaves the `taxable_pay` line right.
        dues = super().pay_with(inputs, gross_up).lines.dues
        prior = inputs.prior._replace(taxable_pay=inputs.prior.taxable_pay - dues)
        return super().pay_with(inputs._replace(prior=prior), gross_up)._replace(inputs=inputs)


@late("month-alone-tax", "Taxes the month by itself, not the year to date", L2_L3)
class MonthAloneTax(Oracle):
    def tax(self, inputs: Inputs, taxable_pay: int, months: int) -> tuple[int, int]:
        return super().tax(inputs._replace(prior=Lines()), taxable_pay, 1)


@late("count-from-january", "Gives a joiner the allowance and brackets of every month since January", L2_L3)
class CountFromJanuary(Oracle):
    def tax(self, inputs: Inputs, taxable_pay: int, months: int) -> tuple[int, int]:
        return super().tax(inputs, taxable_pay, inputs.earnings.month)


late("ignore-taper", "Gives the whole allowance however high the pay", L1_L3, read.with_rows(taper_rate=0))
late(
    "wrong-refund",
    "Pays a tax refund, or carries it, against the policy",
    L2_L3,
    read.policy_swapped("tax_refund", "pay_now", "carry"),
)

# A13 and A14
late("ignore-orders", "Takes nothing for court orders", L1_L3, read.without(letters.Order))
late("ignore-floor", "Garnishes below the protected floor", L1_L3, read.with_rows(protected_floor=0))


@late("ignore-balance", "Lets an order take more than its balance", L2_L3)
class IgnoreBalance(Oracle):
    def garnishments(self, inputs: Inputs, disposable: int) -> list[int]:
        orders = [(order, UNLIMITED) for order, _ in inputs.orders]
        return super().garnishments(inputs._replace(orders=orders), disposable)


late(
    "orders-by-date",
    "Takes court orders by date, not by priority",
    L3,
    read.with_terms(letters.Order, priority=0),
)
late("ignore-receipt", "Does not count a direct payment toward an order", L3, read.without(letters.Receipt))


@late("net-bonus-as-gross", "Pays a net bonus's figure as gross", L5_UP)
class NetBonusAsGross(Oracle):
    def gross_up(self, inputs: Inputs) -> int:
        return inputs.net_bonus


# A15
@late("ignore-blockers", "Calculates past a blocker", L1_UP)
class IgnoreBlockers(Oracle):
    def blocker(self, view: RunView) -> Blocker | None:
        return None

    def row(self, month: int) -> Row:
        """The nearest, since the month may have none of its own."""
        return min(self.case.rows, key=lambda row: _distance(row, month))


@late("last-blocker", "Reports the last blocker that holds, not the first", L2)
class LastBlocker(Oracle):
    def blocker(self, view: RunView) -> Blocker | None:
        return [None, *self.failed_tests(view)][-1]


@late("need-every-timesheet", "Asks for the timesheet of an earlier month without overtime", L2_L3)
class NeedEveryTimesheet(Oracle):
    def needs_timesheet(self, payslip: Payslip) -> bool:
        return True


@late("check-net-total", "Blocks on a wrong year-to-date net pay", L2_L3)
class CheckNetTotal(Oracle):
    checked_totals = PRINTED_YTD_LINES


@late("same-start-blocks", "Sees a conflict in amendments with one start but other signing dates", L1_L3)
class SameStartBlocks(Oracle):
    def rivals(self, same_start: list[Ruling]) -> list[Ruling]:
        return same_start


@late("last-day-excluded", "Blocks on hours worked on the last day of employment", L1_L3)
class LastDayExcluded(Oracle):
    def has_hours_after(self, sheet: Timesheet, last: int) -> bool:
        return super().has_hours_after(sheet, last - 1)


@late("replaced-hours-block", "Blocks on hours after leaving on a timesheet that was replaced", L3)
class ReplacedHoursBlock(Oracle):
    def checked_timesheets(self, view: RunView, employee: str) -> Iterable[Timesheet]:
        return view.standing(Timesheet, employee)


@late("any-gap-blocks", "Blocks on a gap in the rows in a month with no run", L1_L3)
class AnyGapBlocks(Oracle):
    def months_without_row(self, months: Iterable[int]) -> Iterator[int]:
        return super().months_without_row(MONTHS)
