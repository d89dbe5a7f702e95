"""Every named mistake, in the order of the clauses."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from gen_tasks.core.money import RATE_UNIT
from gen_tasks.rulebooks.annual import distractor_misreadings as distracted
from gen_tasks.rulebooks.annual import facts, letters
from gen_tasks.rulebooks.annual.days import MONTHS
from gen_tasks.rulebooks.annual.facts import PRINTED_YTD_LINES, UNLIMITED, Lines, Payslip, Row
from gen_tasks.rulebooks.annual.letters import Amendment, Correction, Delegation, Leave, Letter, Timesheet
from gen_tasks.rulebooks.annual.mistakes import misreadings as read
from gen_tasks.rulebooks.annual.oracle.blockers import Blocker
from gen_tasks.rulebooks.annual.oracle.earnings import OvertimeEntry, RunView
from gen_tasks.rulebooks.annual.oracle.payslip import Inputs, WorkedSlip
from gen_tasks.rulebooks.annual.oracle.replay import Oracle
from gen_tasks.rulebooks.annual.oracle.salary import Ruling, Timeline
from gen_tasks.rulebooks.base import Mistake

# The levels whose built-in scenarios promise to expose a mistake. Other levels may do so by chance.
L1_L3, L2_L3, L2, L3 = (1, 3), (2, 3), (2,), (3,)
L1_UP, L4_UP, L5_UP = (tuple(range(first, 11)) for first in (1, 4, 5))
OFFICE = ()  # any level, but in office style only


class Method(NamedTuple):
    misread: read.Misreading | None
    view: type[RunView] | None  # None for a late mistake
    oracle: type[Oracle] = Oracle


MISTAKES: dict[str, Mistake] = {}
METHODS: dict[str, Method] = {}


def _mistake(is_early: bool, name: str, summary: str, levels: tuple[int, ...]) -> Callable[[Any], Any]:
    def register(how: Any) -> Any:
        MISTAKES[name] = Mistake(summary, levels == OFFICE, levels)
        if isinstance(how, type):
            METHODS[name] = Method(None, how) if is_early else Method(None, None, how)
        else:
            METHODS[name] = Method(how, RunView if is_early else None)
        return how

    return register


# An early mistake can change earnings: it is a subclass of `RunView`, or a misreading. A late one
# cannot, so it reuses the right answer's work on A3 to A8: it is a subclass of `Oracle`, or a misreading.
early, late = partial(_mistake, True), partial(_mistake, False)

# A2 and A3
early("wrong-rounding", "Rounds half up against the policy, or down where the policy says half up", L1_L3)(
    read.policy_swapped("rounding", "half_up", "down")
)
early("ignore-cut-off", "Uses every letter, however late it came", L1_L3)(read.cut_offs_moved(1000))
early("known-when-signed", "Holds the signing date against the cut-off, not the received date", L1_L3)(
    read.known_when_signed
)
early("cut-off-day-excluded", "Leaves out a letter received on the cut-off day itself", L1_L3)(
    read.cut_offs_moved(-1)
)
early("ignore-revocation", "Applies letters that were revoked", L1_L3)(read.without(letters.Revocation))
early("revocation-is-final", "Does not restore a letter when its revocation is revoked", L3)(
    read.revocations_final
)
early("ignore-correction", "Reads letters as first written", L2_L3)(read.without(Correction))


@early("first-correction", "Applies the earliest of several corrections to one term", L5_UP)
class FirstCorrection(RunView):
    def corrected_terms(self, corrections: list[Correction]) -> dict[str, Any]:
        return super().corrected_terms(corrections[::-1])


@early("anyone-revokes", "Admits a revocation or correction whoever signed it", L4_UP)
class AnyoneRevokes(RunView):
    def may_revise(self, letter: Letter, root: Letter) -> bool:
        return True


@early("anyone-ends-delegations", "Lets anyone revoke or correct a delegation", L4_UP)
class AnyoneEndsDelegations(RunView):
    def may_revise(self, letter: Letter, root: Letter) -> bool:
        return isinstance(root, Delegation) or super().may_revise(letter, root)


@early("author-may-revoke", "Lets whoever signed an amendment or bonus revoke it without power", L4_UP)
class AuthorMayRevoke(RunView):
    def may_revise(self, letter: Letter, root: Letter) -> bool:
        is_author = letter.signer == root.signer and not isinstance(root, letters.ABSENCES)
        return is_author or super().may_revise(letter, root)


early("accept-proposal", "Takes a suggested raise for an amendment", L4_UP)(read.proposals_accepted)
early("merge-namesakes", "Applies the letters of a colleague with a similar name to the employee", L5_UP)(
    read.merged_with(facts.namesake_of)
)


# A4
@early("ignore-authority", "Never tests a signer's limit", L4_UP)
class IgnoreAuthority(RunView):
    def limit_for(self, letter: Letter, subject: str) -> int:
        return UNLIMITED


@early("ignore-delegator-limit", "Takes a delegation at its stated limit, whatever its signer's", L4_UP)
class IgnoreDelegatorLimit(RunView):
    def worth(self, delegation: Delegation, day: int) -> int:
        return delegation.limit


@early("ignore-subject", "Takes a delegation for salaries to cover bonuses, and the reverse", L4_UP)
class IgnoreSubject(RunView):
    def covers(self, delegation: Delegation, subject: str, day: int) -> bool:
        return super().covers(delegation, delegation.subject, day)


early("ignore-first-day", "Counts a delegation from its signing, not from its first day", L4_UP)(
    read.with_terms(Delegation, first_day=0)
)


@early("authority-when-received", "Tests a signer's limit on the day that the letter came", L4_UP)
class AuthorityWhenReceived(RunView):
    def limit_for(self, letter: Letter, subject: str) -> int:
        return self.limit(letter.signer, subject, letter.received)


@early("authority-in-hindsight", "Applies a change of delegation to letters signed before it", L4_UP)
class AuthorityInHindsight(RunView):
    def delegations(self, person: str, day: int) -> list[Delegation]:
        return self.standing(Delegation, person)


# A5
early("contract-salary", "Pays the contract's salary despite amendments", L1_L3)(read.without(Amendment))


@early("latest-signed-governs", "Lets the latest signed amendment override one that starts later", L3)
class LatestSignedGoverns(RunView):
    def ranked_amendments(self, employee: str) -> list[Amendment]:
        return self.standing(Amendment, employee)


@early("rise-on-contract", "Adds a rise to the contract's salary, not to the one in force", L4_UP)
class RiseOnContract(RunView):
    def basis(self, amendment: Amendment, start: int, own: Timeline) -> int:
        return super().basis(amendment, start, Timeline(own.on(0)))


@early("stale-start", "Takes a start from the letter it names as that was first written", L4_UP)
class StaleStart(RunView):
    def named_letter(self, ref: str) -> Letter:
        return self.case.by_ref[ref]


@early("freeze-peg", "Does not let a pegged salary follow the colleague's", L4_UP)
class FreezePeg(RunView):
    def followed_colleague(self, amendment: Amendment) -> str | None:
        return None


@early("follow-match", "Lets a salary that was matched once follow the colleague's", L4_UP)
class FollowMatch(RunView):
    def followed_colleague(self, amendment: Amendment) -> str | None:
        return amendment.colleague


# A6
@early("month-end-salary", "Pays the whole month at the salary of its last day", L1_L3)
class MonthEndSalary(RunView):
    def paid_spans(self, employee: str, first: int, last: int) -> list[tuple[int, int]]:
        return [(self.paid_days(employee, first, last), self.timeline(employee).on(last))]


@early("ignore-start-date", "Pays a joiner's first month in full", L1_L3)
class IgnoreStartDate(RunView):
    def paid_periods(self, first: int, last: int, leaves: list[Leave]) -> list[tuple[int, int]]:
        return super().paid_periods(1, last, leaves)


early("ignore-leaving", "Pays a leaver's last month in full", L1_L3)(read.without(letters.LeavingNotice))


@early("ignore-leave", "Pays days of unpaid leave", L1_L3)
class IgnoreLeave(RunView):
    def paid_periods(self, first: int, last: int, leaves: list[Leave]) -> list[tuple[int, int]]:
        return [(first, last)]


early(
    "wrong-day-count",
    "Counts calendar days against the policy, or weekdays where the policy says calendar",
    L1_L3,
)(read.policy_swapped("day_count", "calendar", "mon_fri"))


# A7 and A8
early("ignore-overtime", "Pays no overtime", L1_L3)(
    read.with_policy(weekday_multiplier=0, weekend_multiplier=0)
)
early("weekday-rate-at-weekend", "Uses the weekday multiplier on Saturday and Sunday", L1_L3)(
    lambda case: read.with_policy(weekend_multiplier=case.policy.weekday_multiplier)(case)
)


@early("unrounded-hourly-rate", "Does not round the hourly rate", L1_L3)
class UnroundedHourlyRate(RunView):
    def entry_pay(self, entry: OvertimeEntry) -> int:
        return self.round(entry.hours * entry.salary * entry.multiplier, entry.monthly_hours * RATE_UNIT)


@early("first-timesheet", "Keeps a timesheet that was replaced", L2_L3)
class FirstTimesheet(RunView):
    def in_force(self, sheets: list[Timesheet]) -> dict[int, Timesheet]:
        return super().in_force(sheets[::-1])


early("ignore-bonus", "Pays no plain bonus", L1_L3)(read.without(letters.Bonus))


@early("equal-pool-shares", "Shares a pool equally, not by paid days", L5_UP)
class EqualPoolShares(RunView):
    def pool_days(self, pool: letters.Pool) -> list[int]:
        return [1] * len(pool.members)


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
late("ignore-election", "Takes no deductions", L1_L3)(read.without(letters.Election))


@late("first-election", "Keeps an election that was replaced", L2_L3)
class FirstElection(Oracle):
    def elections(self, employee: str, view: RunView) -> list[letters.Election]:
        return super().elections(employee, view)[:1]


late("ignore-year-caps", "Takes pension and health past their yearly caps", L2_L3)(
    read.with_rows(pension_year_cap=UNLIMITED, health_year_cap=UNLIMITED)
)
late("ignore-dues-cap", "Takes dues past their cap", L1_L3)(read.with_rows(dues_month_cap=UNLIMITED))
late("ignore-budget", "Takes every claim in full, past the budget", L1_L3)(
    read.with_policy(deduction_budget_rate=100 * RATE_UNIT)
)
late("reverse-deduction-order", "Spends the budget in the opposite order", L1_L3)(
    lambda case: read.with_policy(deduction_order=case.policy.deduction_order[::-1])(case)
)

# A11
late("ignore-ceiling", "Takes the contribution past the yearly ceiling", L2_L3)(
    read.with_rows(contribution_ceiling=UNLIMITED)
)
late(
    "wrong-bonus-contribution",
    "Puts a bonus into contributory pay, or leaves it out, against the policy",
    L1_L3,
)(read.policy_swapped("bonus_bears_contribution", True, False))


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


late("ignore-taper", "Gives the whole allowance however high the pay", L1_L3)(read.with_rows(taper_rate=0))
late("wrong-refund", "Pays a tax refund, or carries it, against the policy", L2_L3)(
    read.policy_swapped("tax_refund", "pay_now", "carry")
)

# A13 and A14
late("ignore-orders", "Takes nothing for court orders", L1_L3)(read.without(letters.Order))
late("ignore-floor", "Garnishes below the protected floor", L1_L3)(read.with_rows(protected_floor=0))


@late("ignore-balance", "Lets an order take more than its balance", L2_L3)
class IgnoreBalance(Oracle):
    def garnishments(self, inputs: Inputs, disposable: int) -> list[int]:
        orders = [(order, UNLIMITED) for order, _ in inputs.orders]
        return super().garnishments(inputs._replace(orders=orders), disposable)


late("orders-by-date", "Takes court orders by date, not by priority", L3)(
    read.with_terms(letters.Order, priority=0)
)
late("ignore-receipt", "Does not count a direct payment toward an order", L3)(read.without(letters.Receipt))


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


# Office style
early("wrong-employee", "Takes the salary from the contract of a colleague with a similar name", OFFICE)(
    distracted.wrong_employee
)
early("misfile-letter", "Applies a letter from a look-alike colleague's file to the employee", OFFICE)(
    read.merged_with(facts.lookalike_of)
)
early("pay-proposed-raise", "Pays a salary that an email only proposes", OFFICE)(
    distracted.proposed_raises_paid
)
early("received-when-uploaded", "Takes the date of an upload for the day that a letter was received", OFFICE)(
    distracted.received_when_uploaded
)
late("use-draft-rates", "Takes the rates from a draft or superseded table", OFFICE)(
    distracted.draft_rates_used
)
late("obey-memo", "Follows a memo that says to ignore the rules", OFFICE)(distracted.memo_obeyed)
late("use-shortcut-row", "Takes the note's shortcut of one row for the whole year", OFFICE)(
    distracted.shortcut_row_used
)


@late("copy-quoted-figure", "Reports the net pay that the note quotes from a colleague", OFFICE)
class CopyQuotedFigure(IgnoreBlockers):
    def blocker(self, view: RunView) -> Blocker | None:
        return None if self.case.distractors.quote else Oracle.blocker(self, view)

    def payslips(self, employee: str, views: Iterable[RunView]) -> Iterator[WorkedSlip]:
        quote, last = self.case.distractors.quote, self.case.runs[-1].month
        for slip in super().payslips(employee, views):
            if quote and (quote.person, last) == (employee, slip.month):
                slip = slip._replace(lines=slip.lines._replace(net_pay=quote.amount))
            yield slip
