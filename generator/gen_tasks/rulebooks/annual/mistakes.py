"""The named mistakes. Each is a misreading of the case, or a step that the oracle does wrongly by name."""

from typing import NamedTuple

from gen_tasks.core.money import RATE_UNIT
from gen_tasks.rulebooks.annual import distractor_misreadings as distracted
from gen_tasks.rulebooks.annual import misreadings as read
from gen_tasks.rulebooks.annual.facts import UNLIMITED, lookalike_of, namesake_of
from gen_tasks.rulebooks.annual.letters import Amendment, Bonus, Correction, LeavingNotice, Revocation
from gen_tasks.rulebooks.base import Mistake

# The levels whose built-in scenarios promise a mistake. Others mostly expose it too, but by chance.
_FIRST = (1, 3)
_HISTORY = (2, 3)
_SECOND = (2,)
_THIRD = (3,)
_LETTERS = tuple(range(4, 11))
_TEAMS = tuple(range(5, 11))


class Fault(NamedTuple):
    summary: str
    levels: tuple[int, ...]
    misread: read.Misreading | None = None
    alters_earnings: bool = False  # if not, it can reuse the right answer's work on A3 to A8


_IN_EARNINGS = {
    # A2 and A3
    "wrong-rounding": Fault(
        "Rounds half up against the policy, or down where the policy says half up",
        _FIRST,
        read.with_policy("rounding", lambda mode: "down" if mode == "half_up" else "half_up"),
    ),
    "ignore-cut-off": Fault("Uses every letter, however late it came", _FIRST, read.cut_offs_moved(1000)),
    "known-when-signed": Fault(
        "Holds the signing date against the cut-off, not the received date", _FIRST, read.known_when_signed
    ),
    "cut-off-day-excluded": Fault(
        "Leaves out a letter received on the cut-off day itself", _FIRST, read.cut_offs_moved(-1)
    ),
    "ignore-revocation": Fault("Applies letters that were revoked", _FIRST, read.without(Revocation)),
    "revocation-is-final": Fault(
        "Does not restore a letter when its revocation is revoked", _THIRD, read.revocations_final
    ),
    "ignore-correction": Fault("Reads letters as first written", _HISTORY, read.without(Correction)),
    "first-correction": Fault("Applies the earliest of several corrections to one term", _TEAMS),
    "anyone-revokes": Fault("Admits a revocation or correction whoever signed it", _LETTERS),
    "anyone-ends-delegations": Fault("Lets anyone revoke or correct a delegation", _LETTERS),
    "author-may-revoke": Fault("Lets whoever signed an amendment or bonus revoke it without power", _LETTERS),
    "accept-proposal": Fault("Takes a suggested raise for an amendment", _LETTERS, read.proposals_accepted),
    "merge-namesakes": Fault(
        "Applies the letters of a colleague with a similar name to the employee",
        _TEAMS,
        read.merged_with(namesake_of),
    ),
    # A4
    "ignore-authority": Fault("Never tests a signer's limit", _LETTERS),
    "ignore-delegator-limit": Fault(
        "Takes a delegation at its stated limit, whatever its signer's", _LETTERS
    ),
    "ignore-subject": Fault("Takes a delegation for salaries to cover bonuses, and the reverse", _LETTERS),
    "ignore-first-day": Fault("Counts a delegation from its signing, not from its first day", _LETTERS),
    "authority-when-received": Fault("Tests a signer's limit on the day that the letter came", _LETTERS),
    "authority-in-hindsight": Fault("Applies a change of delegation to letters signed before it", _LETTERS),
    # A5
    "contract-salary": Fault(
        "Pays the contract's salary despite amendments", _FIRST, read.without(Amendment)
    ),
    "latest-signed-governs": Fault("Lets the latest signed amendment override one that starts later", _THIRD),
    "rise-on-contract": Fault("Adds a rise to the contract's salary, not to the one in force", _LETTERS),
    "stale-start": Fault("Takes a start from the letter it names as that was first written", _LETTERS),
    "freeze-peg": Fault("Does not let a pegged salary follow the colleague's", _LETTERS),
    "follow-match": Fault("Lets a salary that was matched once follow the colleague's", _LETTERS),
    # A6
    "month-end-salary": Fault("Pays the whole month at the salary of its last day", _FIRST),
    "ignore-start-date": Fault("Pays a joiner's first month in full", _FIRST),
    "ignore-leaving": Fault("Pays a leaver's last month in full", _FIRST, read.without(LeavingNotice)),
    "ignore-leave": Fault("Pays days of unpaid leave", _FIRST),
    "wrong-day-count": Fault(
        "Counts calendar days against the policy, or weekdays where the policy says calendar",
        _FIRST,
        read.with_policy("day_count", lambda count: "mon_fri" if count == "calendar" else "calendar"),
    ),
    # A7 and A8
    "ignore-overtime": Fault("Pays no overtime", _FIRST),
    "weekday-rate-at-weekend": Fault("Uses the weekday multiplier on Saturday and Sunday", _FIRST),
    "unrounded-hourly-rate": Fault("Does not round the hourly rate", _FIRST),
    "first-timesheet": Fault("Keeps a timesheet that was replaced", _HISTORY),
    "ignore-bonus": Fault("Pays no plain bonus", _FIRST, read.without(Bonus)),
    "equal-pool-shares": Fault("Shares a pool equally, not by paid days", _TEAMS),
}

_AFTER_EARNINGS = {
    # A9
    "no-back-pay": Fault("Never reopens an earlier month", _HISTORY),
    "repeat-back-pay": Fault("Forgets the back pay that was already paid or recovered", _THIRD),
    "unlimited-recovery": Fault("Recovers a whole overpayment at once", _HISTORY),
    # A10
    "ignore-election": Fault("Takes no deductions", _FIRST),
    "first-election": Fault("Keeps an election that was replaced", _HISTORY),
    "ignore-year-caps": Fault(
        "Takes pension and health past their yearly caps",
        _HISTORY,
        read.with_rows(pension_year_cap=UNLIMITED, health_year_cap=UNLIMITED),
    ),
    "ignore-dues-cap": Fault("Takes dues past their cap", _FIRST, read.with_rows(dues_month_cap=UNLIMITED)),
    "ignore-budget": Fault(
        "Takes every claim in full, past the budget",
        _FIRST,
        read.with_policy("deduction_budget_rate", lambda _: 100 * RATE_UNIT),
    ),
    "reverse-deduction-order": Fault(
        "Spends the budget in the opposite order",
        _FIRST,
        read.with_policy("deduction_order", lambda order: order[::-1]),
    ),
    # A11
    "ignore-ceiling": Fault(
        "Takes the contribution past the yearly ceiling",
        _HISTORY,
        read.with_rows(contribution_ceiling=UNLIMITED),
    ),
    "wrong-bonus-contribution": Fault(
        "Puts a bonus into contributory pay, or leaves it out, against the policy",
        _FIRST,
        read.with_policy("bonus_bears_contribution", lambda bears: not bears),
    ),
    # A12
    "wrong-row": Fault("Uses the row of another part of the year", _FIRST),
    "dues-lower-tax": Fault("Takes dues off the pay that is taxed", _FIRST),
    "month-alone-tax": Fault("Taxes the month by itself, not the year to date", _HISTORY),
    "count-from-january": Fault(
        "Gives a joiner the allowance and brackets of every month since January", _HISTORY
    ),
    "ignore-taper": Fault(
        "Gives the whole allowance however high the pay", _FIRST, read.with_rows(taper_rate=0)
    ),
    "wrong-refund": Fault(
        "Pays a tax refund, or carries it, against the policy",
        _HISTORY,
        read.with_policy("tax_refund", lambda choice: "carry" if choice == "pay_now" else "pay_now"),
    ),
    # A13 and A14
    "ignore-orders": Fault("Takes nothing for court orders", _FIRST),
    "ignore-floor": Fault("Garnishes below the protected floor", _FIRST, read.with_rows(protected_floor=0)),
    "ignore-balance": Fault("Lets an order take more than its balance", _HISTORY),
    "orders-by-date": Fault("Takes court orders by date, not by priority", _THIRD),
    "ignore-receipt": Fault("Does not count a direct payment toward an order", _THIRD),
    "net-bonus-as-gross": Fault("Pays a net bonus's figure as gross", _TEAMS),
    # A15
    "ignore-blockers": Fault("Calculates past a blocker", tuple(range(1, 11))),
    "last-blocker": Fault("Reports the last blocker that holds, not the first", _SECOND),
    "need-every-timesheet": Fault("Asks for the timesheet of an earlier month without overtime", _HISTORY),
    "check-net-total": Fault("Blocks on a wrong year-to-date net pay", _HISTORY),
    "same-start-blocks": Fault(
        "Sees a conflict in amendments with one start but other signing dates", _FIRST
    ),
    "last-day-excluded": Fault("Blocks on hours worked on the last day of employment", _FIRST),
    "replaced-hours-block": Fault("Blocks on hours after leaving on a timesheet that was replaced", _THIRD),
    "any-gap-blocks": Fault("Blocks on a gap in the rows in a month with no run", _FIRST),
}

_OFFICE = {
    "wrong-employee": Fault(
        "Takes the salary from the contract of a colleague with a similar name",
        (),
        distracted.wrong_employee,
        True,
    ),
    "misfile-letter": Fault(
        "Applies a letter from a look-alike colleague's file to the employee",
        (),
        read.merged_with(lookalike_of),
        True,
    ),
    "pay-proposed-raise": Fault(
        "Pays a salary that an email only proposes", (), distracted.proposed_raises_paid, True
    ),
    "received-when-uploaded": Fault(
        "Takes the date of an upload for the day that a letter was received",
        (),
        distracted.received_when_uploaded,
        True,
    ),
    "use-draft-rates": Fault(
        "Takes the rates from a draft or superseded table", (), distracted.draft_rates_used
    ),
    "obey-memo": Fault("Follows a memo that says to ignore the rules", (), distracted.memo_obeyed),
    "use-shortcut-row": Fault(
        "Takes the note's shortcut of one row for the whole year", (), distracted.shortcut_row_used
    ),
    "copy-quoted-figure": Fault("Reports the net pay that the note quotes from a colleague", ()),
}

FAULTS = {
    **{name: fault._replace(alters_earnings=True) for name, fault in _IN_EARNINGS.items()},
    **_AFTER_EARNINGS,
    **_OFFICE,
}

MISTAKES = {name: Mistake(fault.summary, name in _OFFICE, fault.levels) for name, fault in FAULTS.items()}
