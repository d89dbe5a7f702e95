"""The mechanisms that a case can be built from, in the order in which they are built."""

from collections.abc import Callable
from typing import NamedTuple

from gen_tasks.rulebooks.annual.sampling import delegations, limits, orders, pay, revisions
from gen_tasks.rulebooks.annual.sampling.draft import Draft, Employee
from gen_tasks.rulebooks.annual.sampling.dry_run import DryRun

ANY_NUMBER, ONCE_EACH, ONCE = "any number", "once for each employee", "once in a case"


class Mechanism(NamedTuple):
    """One that has neither function is built with the contracts or the timesheets."""

    since: int  # the lowest level that has it
    mistake: str  # the mechanism counts only if this mistake changes the answer
    add_letters: Callable[[Draft, Employee], None] | None = None
    after_dry_run: Callable[[DryRun, Employee], None] | None = None
    repeats: str = ANY_NUMBER
    # The percentage of cases, from level 3 up, that may get it as filler. Limits are kept rare, because
    # a limit that binds hides the errors made in earlier steps.
    chance: int = 100


MECHANISMS = {
    "joining": Mechanism(1, "ignore-start-date", repeats=ONCE_EACH),
    "leaving": Mechanism(1, "ignore-leaving", pay.leaving, repeats=ONCE_EACH),
    "peg": Mechanism(4, "freeze-peg", pay.peg),
    "match": Mechanism(4, "follow-match", pay.match),
    "linked_start": Mechanism(4, "stale-start", revisions.linked_start),
    "leave": Mechanism(1, "ignore-leave", pay.leave),
    "recovery": Mechanism(2, "unlimited-recovery", revisions.recovery, repeats=ONCE_EACH, chance=35),
    "amendment": Mechanism(1, "contract-salary", pay.amendment),
    "overtaken_amendment": Mechanism(3, "latest-signed-governs", pay.overtaken),
    "relative_rise": Mechanism(4, "rise-on-contract", pay.relative_rise),
    "proposal": Mechanism(4, "accept-proposal", pay.proposal),
    "late_letter": Mechanism(1, "known-when-signed", revisions.late_letter),
    "back_pay": Mechanism(2, "no-back-pay", revisions.back_pay),
    "settled_back_pay": Mechanism(3, "repeat-back-pay", revisions.settled_back_pay),
    "revocation": Mechanism(1, "ignore-revocation", revisions.revocation),
    "restoration": Mechanism(3, "revocation-is-final", revisions.restoration),
    "idle_revocation": Mechanism(4, "anyone-revokes", revisions.idle_revocation),
    "correction": Mechanism(2, "ignore-correction", revisions.correction),
    "rival_corrections": Mechanism(5, "first-correction", revisions.rival_corrections),
    "signing_limit": Mechanism(4, "ignore-authority", delegations.signing_limit),
    "sub_delegation": Mechanism(4, "ignore-delegator-limit", delegations.sub_delegation),
    "lapsed_delegation": Mechanism(4, "authority-when-received", delegations.lapsed_delegation),
    "changed_delegation": Mechanism(4, "authority-in-hindsight", delegations.changed_delegation),
    "early_signature": Mechanism(4, "ignore-first-day", delegations.early_signature),
    "wrong_subject": Mechanism(4, "ignore-subject", delegations.wrong_subject),
    "outsider_withdrawal": Mechanism(4, "anyone-ends-delegations", delegations.outsider_withdrawal),
    "second_thoughts": Mechanism(4, "author-may-revoke", delegations.second_thoughts),
    "namesake": Mechanism(5, "merge-namesakes", pay.namesake, repeats=ONCE_EACH),
    "bonus": Mechanism(1, "ignore-bonus", pay.bonus),
    "pool": Mechanism(5, "equal-pool-shares", pay.pool),
    "net_bonus": Mechanism(5, "net-bonus-as-gross", pay.net_bonus, repeats=ONCE_EACH),
    "overtime": Mechanism(1, "ignore-overtime", repeats=ONCE_EACH),
    "replaced_timesheet": Mechanism(2, "first-timesheet", repeats=ONCE_EACH),
    "deductions": Mechanism(1, "ignore-election", pay.deductions, repeats=ONCE_EACH),
    "new_election": Mechanism(2, "first-election", pay.new_election, repeats=ONCE_EACH),
    "dues_cap": Mechanism(1, "ignore-dues-cap", pay.deductions, limits.dues_cap, ONCE, chance=50),
    "year_cap": Mechanism(2, "ignore-year-caps", pay.deductions, limits.year_cap, ONCE, chance=50),
    "budget": Mechanism(1, "ignore-budget", pay.heavy_election, limits.budget, ONCE, chance=50),
    "ceiling": Mechanism(2, "ignore-ceiling", None, limits.ceiling, ONCE, chance=60),
    "taper": Mechanism(1, "ignore-taper", None, limits.taper, ONCE, chance=60),
    "refund": Mechanism(2, "wrong-refund", None, limits.refund, ONCE, chance=40),
    "order": Mechanism(1, "ignore-orders", None, orders.order, ONCE_EACH, chance=50),
    "order_balance": Mechanism(2, "ignore-balance", None, orders.order_balance, ONCE_EACH, chance=40),
    "direct_payment": Mechanism(3, "ignore-receipt", None, orders.direct_payment, ONCE_EACH, chance=50),
    "priority": Mechanism(3, "orders-by-date", None, orders.priority, ONCE, chance=25),
    "floor": Mechanism(1, "ignore-floor", None, orders.floor, ONCE, chance=20),
}
