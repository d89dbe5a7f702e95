"""The mistakes of A2 to A8: in reading the letters, and in what each month earned."""

from typing import Any

from gen_tasks.core.money import RATE_UNIT
from gen_tasks.rulebooks.annual import facts, letters
from gen_tasks.rulebooks.annual.facts import UNLIMITED
from gen_tasks.rulebooks.annual.letters import Amendment, Correction, Delegation, Leave, Letter, Timesheet
from gen_tasks.rulebooks.annual.mistakes import misreadings as read
from gen_tasks.rulebooks.annual.mistakes.registry import L1_L3, L2_L3, L3, L4_UP, L5_UP, early
from gen_tasks.rulebooks.annual.oracle.earnings import OvertimeEntry, RunView
from gen_tasks.rulebooks.annual.oracle.salary import Timeline

# A2 and A3
early(
    "wrong-rounding",
    "Rounds half up against the policy, or down where the policy says half up",
    L1_L3,
    read.policy_swapped("rounding", "half_up", "down"),
)
early("ignore-cut-off", "Uses every letter, however late it came", L1_L3, read.cut_offs_moved(1000))
early(
    "known-when-signed",
    "Holds the signing date against the cut-off, not the received date",
    L1_L3,
    read.known_when_signed,
)
early(
    "cut-off-day-excluded",
    "Leaves out a letter received on the cut-off day itself",
    L1_L3,
    read.cut_offs_moved(-1),
)
early("ignore-revocation", "Applies letters that were revoked", L1_L3, read.without(letters.Revocation))
early(
    "revocation-is-final",
    "Does not restore a letter when its revocation is revoked",
    L3,
    read.revocations_final,
)
early("ignore-correction", "Reads letters as first written", L2_L3, read.without(Correction))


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


early("accept-proposal", "Takes a suggested raise for an amendment", L4_UP, read.proposals_accepted)
early(
    "merge-namesakes",
    "Applies the letters of a colleague with a similar name to the employee",
    L5_UP,
    read.merged_with(facts.namesake_of),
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


early(
    "ignore-first-day",
    "Counts a delegation from its signing, not from its first day",
    L4_UP,
    read.with_terms(Delegation, first_day=0),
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
early("contract-salary", "Pays the contract's salary despite amendments", L1_L3, read.without(Amendment))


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


early("ignore-leaving", "Pays a leaver's last month in full", L1_L3, read.without(letters.LeavingNotice))


@early("ignore-leave", "Pays days of unpaid leave", L1_L3)
class IgnoreLeave(RunView):
    def paid_periods(self, first: int, last: int, leaves: list[Leave]) -> list[tuple[int, int]]:
        return [(first, last)]


early(
    "wrong-day-count",
    "Counts calendar days against the policy, or weekdays where the policy says calendar",
    L1_L3,
    read.policy_swapped("day_count", "calendar", "mon_fri"),
)


# A7 and A8
early(
    "ignore-overtime", "Pays no overtime", L1_L3, read.with_policy(weekday_multiplier=0, weekend_multiplier=0)
)
early(
    "weekday-rate-at-weekend",
    "Uses the weekday multiplier on Saturday and Sunday",
    L1_L3,
    lambda case: read.with_policy(weekend_multiplier=case.policy.weekday_multiplier)(case),
)


@early("unrounded-hourly-rate", "Does not round the hourly rate", L1_L3)
class UnroundedHourlyRate(RunView):
    def entry_pay(self, entry: OvertimeEntry) -> int:
        return self.round(entry.hours * entry.salary * entry.multiplier, entry.monthly_hours * RATE_UNIT)


@early("first-timesheet", "Keeps a timesheet that was replaced", L2_L3)
class FirstTimesheet(RunView):
    def in_force(self, sheets: list[Timesheet]) -> dict[int, Timesheet]:
        return super().in_force(sheets[::-1])


early("ignore-bonus", "Pays no plain bonus", L1_L3, read.without(letters.Bonus))


@early("equal-pool-shares", "Shares a pool equally, not by paid days", L5_UP)
class EqualPoolShares(RunView):
    def pool_days(self, pool: letters.Pool) -> list[int]:
        return [1] * len(pool.members)
