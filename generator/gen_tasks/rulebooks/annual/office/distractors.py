"""Draws what a task's distractors say. No choice looks at the decision, so none can give it away."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gen_tasks.core.draws import Draws
from gen_tasks.rulebooks.annual.days import first_day
from gen_tasks.rulebooks.annual.facts import (
    Case,
    Contract,
    Distractors,
    Quote,
    Raise,
    Row,
    Upload,
    lookalike_of,
    namesake_of,
)
from gen_tasks.rulebooks.annual.letters import Amendment, Bonus, Leave, LeavingNotice, Timesheet
from gen_tasks.rulebooks.annual.office.misreadings import MEMO_ORDERS
from gen_tasks.rulebooks.annual.oracle.replay import outcome

# Percentages of notes.
_QUOTES, _QUOTES_RIGHT, _SHORTCUTS = 40, 30, 20

# Named here, not taken from the registry, so that a new mistake changes no released suite.
_QUOTED_MISTAKES = (
    *(
        "wrong-row",
        "month-alone-tax",
        "no-back-pay",
        "contract-salary",
        "month-end-salary",
        "wrong-day-count",
    ),
    *(
        "ignore-leave",
        "ignore-overtime",
        "ignore-bonus",
        "ignore-election",
        "ignore-orders",
        "ignore-ceiling",
    ),
    *("ignore-revocation", "ignore-authority", "wrong-employee", "use-draft-rates", "pay-proposed-raise"),
)


def spare_refs(case: Case, draws: Draws) -> Iterator[str]:
    used = {case.ref, case.policy.ref, *case.by_ref}
    used.update(contract.ref for contract in case.contracts.values())
    used.update(payslip.ref for payslip in case.payslips)
    while True:
        if (ref := f"D-{draws.between(10_000, 99_999)}") not in used:
            used.add(ref)
            yield ref


def with_distractors(case: Case, refs: Iterator[str], key: bytes) -> Case:
    """The file of a colleague with a similar name, and three or four other kinds of distractor."""
    draws = Draws(key, "lures")
    employees, count = draws.shuffled(case.employees), 1 + len(case.employees) // 4
    alone = [employee for employee in employees if namesake_of(employee) not in case.contracts][:count]
    chosen = draws.shuffled(("rates", "raises", "upload", "memo"))[: draws.between(3, 4)]
    contracts = [_lookalike(case.contracts[employee], next(refs), draws) for employee in alone]
    letters = [_letter_for(contract, case, next(refs), draws) for contract in contracts]
    filed = replace(
        case,
        contracts=case.contracts | {contract.employee: contract for contract in contracts},
        letters=(*case.letters, *letters),
    )
    # Nobody proposes a raise for a leaver. If there is no other employee, it is for a colleague.
    people = dict.fromkeys((*employees, *reversed(filed.contracts)))
    staying = [person for person in people if not case.filed(LeavingNotice, person)][:count]
    distractors = Distractors(
        draft_rates=_draft_rates(draws.pick(case.rows), draws) if "rates" in chosen else (),
        raises=tuple(_raise(filed, person, draws) for person in staying) if "raises" in chosen else (),
        memo=draws.pick(tuple(MEMO_ORDERS)) if "memo" in chosen else None,
        upload=_upload(case, key) if "upload" in chosen else None,
    )
    return replace(filed, distractors=distractors)


def _lookalike(contract: Contract, ref: str, draws: Draws) -> Contract:
    salary = contract.monthly_salary + draws.pick((-1, 1)) * draws.between(60_00, 600_00, 5_00)
    started = first_day(1) - draws.between(30, 3000)
    return Contract(ref, lookalike_of(contract.employee), started, salary, contract.monthly_hours)


def _letter_for(colleague: Contract, case: Case, ref: str, draws: Draws) -> Amendment | Bonus:
    """A sound letter, known to a run, that concerns only the colleague."""
    month, cut_off = draws.pick(case.runs)
    received = cut_off - draws.below(20)
    signed = received - draws.below(6)
    common: dict[str, Any] = {"ref": ref, "signer": case.director, "signed": signed, "received": received}
    if draws.chance(50):
        return Bonus(
            **common, employee=colleague.employee, amount=draws.between(200_00, 1500_00, 10_00), month=month
        )
    salary = colleague.monthly_salary + draws.between(100_00, 700_00, 5_00)
    start = first_day(month) + draws.between(1, 12)
    return Amendment(**common, employee=colleague.employee, monthly_salary=salary, start=start)


def _draft_rates(row: Row, draws: Draws) -> tuple[int, ...]:
    rates = (row.contribution_rate, *(rate for _, rate in row.brackets))
    return tuple(abs(rate + draws.pick((-2, -1, 1, 2)) * 7_500) for rate in rates)


def _raise(case: Case, employee: str, draws: Draws) -> Raise:
    stated = [amendment.monthly_salary or 0 for amendment in case.filed(Amendment, employee)]
    highest = max([case.contracts[employee].monthly_salary, *stated])
    salary = highest * draws.between(104, 112) // 100 // 50_00 * 50_00 + 50_00
    return Raise(employee, salary)


def _upload(case: Case, key: bytes) -> Upload | None:
    """A recent letter, logged as uploaded after the last cut-off. Twins nearly always pick the same."""
    since = first_day(case.runs[0].month)
    recent = [
        letter
        for letter in case.letters
        if isinstance(letter, (Amendment, Bonus, Leave, Timesheet)) and letter.signed >= since
    ]
    if not recent:
        return None
    letter = min(recent, key=lambda letter: Draws(key, f"upload {letter.ref}").word())
    return Upload(letter.ref, case.runs[-1].cut_off + Draws(key, "upload").between(4, 12))


def with_note_distractors(case: Case, employee: str, draws: Draws) -> Distractors:
    """Add what the cover note presses for, and what it quotes as this employee's last net pay."""
    far_end = "January" if case.runs[-1].month >= case.rows[-1].first_month else "December"
    distractors = case.distractors._replace(shortcut=far_end if draws.chance(_SHORTCUTS) else None)
    return (
        distractors._replace(quote=Quote(employee, _quoted_net(case, employee, draws)))
        if draws.chance(_QUOTES)
        else distractors
    )


def _quoted_net(case: Case, employee: str, draws: Draws) -> int:
    def net_pay(mistake: str | None) -> int:
        result = outcome(case, mistake)
        return 0 if result.blocker else result.runs[-1][case.employees.index(employee)].lines.net_pay

    # A blocked case has no figure of its own, so the colleague has worked past the blocker.
    right = net_pay(None)
    if not right:
        return abs(net_pay("ignore-blockers"))
    if draws.chance(_QUOTES_RIGHT):
        return right
    figures = map(net_pay, draws.shuffled(_QUOTED_MISTAKES))
    return next((figure for figure in figures if figure > 0 and figure != right), right)
