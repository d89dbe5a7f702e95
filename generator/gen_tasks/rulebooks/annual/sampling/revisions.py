"""Mechanisms that change what payroll knows: late letters, revocations and corrections."""

from collections.abc import Callable

from gen_tasks.rulebooks.annual.days import first_day, monday_after
from gen_tasks.rulebooks.annual.letters import Amendment, Bonus, Leave, Letter
from gen_tasks.rulebooks.annual.sampling.draft import DIRECTOR, REGISTRAR, Draft, Employee, Header

Decision = Amendment | Bonus | Leave


def _decision(person: Employee, month: int, header: Callable[[str], Header]) -> Decision:
    """An amendment, a bonus or a leave for the month. `header` dates it for its signer."""
    kind = person.draws.below(10)
    if kind < 8:
        return (person.new_salary if kind < 5 else person.bonus)(month, header(person.signer()))
    return person.leave(month, header(REGISTRAR))


def _early_decision(draft: Draft, person: Employee, follow_ups: int) -> Decision:
    """A decision that came on time, early enough for some letters to follow it."""
    month = person.recent_month()
    return _decision(person, month, lambda signer: draft.header(month, signer, room=3 + follow_ups))


def _reviser(person: Employee, root: Decision) -> str:
    return REGISTRAR if isinstance(root, Leave) else person.signer()


def late_letter(draft: Draft, person: Employee) -> None:
    """Signed by the cut-off, but received just after it."""
    month = draft.run_month()
    signed = draft.cut_offs[month] - draft.draws.below(5)
    received = draft.cut_offs[month] + draft.draws.between(1, 3)
    _decision(person, month, lambda signer: draft.dated(signer, signed, received))


def _backdated(person: Employee, month: int) -> None:
    add = person.new_salary if person.draws.chance(75) else person.bonus
    add(person.month_before(month), person.approval(month))


def back_pay(draft: Draft, person: Employee) -> None:
    _backdated(person, draft.run_month())


def settled_back_pay(draft: Draft, person: Employee) -> None:
    """Back pay that a payslip before the last has already paid."""
    earliest = min(max(person.first_month + 1, draft.runs[0] - 4), draft.runs[-1] - 1)
    _backdated(person, draft.draws.between(earliest, draft.runs[-1] - 1))


def recovery(draft: Draft, person: Employee) -> None:
    """A late letter reveals an overpayment that is too large to recover at once."""
    month = draft.run_month()
    earlier = person.month_before(month)
    if draft.draws.chance(40):
        person.leave(earlier, draft.header(month, REGISTRAR), low=11, high=15)
    else:
        paid = person.bonus(earlier, person.approval(earlier, room=6), low=35, high=60)
        draft.revise(paid, person.approval(month))


def _revoke(draft: Draft, person: Employee, times: int) -> None:
    root = _early_decision(draft, person, times)
    target: Letter = root
    for to_come in reversed(range(times)):
        target = draft.revise(target, draft.after(target, _reviser(person, root), to_come))


def revocation(draft: Draft, person: Employee) -> None:
    _revoke(draft, person, 2 * draft.draws.below(draft.level.chain) + 1)


def restoration(draft: Draft, person: Employee) -> None:
    _revoke(draft, person, 2 * draft.draws.between(1, draft.level.chain))


def idle_revocation(draft: Draft, person: Employee) -> None:
    """A revocation or correction by someone who has power, but over something else."""
    root = _early_decision(draft, person, 1)
    header = draft.after(root, person.officers[-1] if isinstance(root, Leave) else REGISTRAR)
    draft.revise(root, header, **({} if draft.draws.chance(60) else _changed_term(draft, root)))


def _changed_term(draft: Draft, root: Decision, of_start: bool = False) -> dict[str, int]:
    shift = draft.draws.pick((-1, 1))
    if isinstance(root, Leave):
        days = draft.draws.between(2, 5) if shift > 0 or root.last_day - root.first_day < 3 else -3
        return {"last_day": root.last_day + days}
    if isinstance(root, Bonus):
        return {"amount": root.amount + shift * draft.share(root.amount, 10, 40)}
    assert root.start is not None and root.monthly_salary is not None
    if of_start:
        return {"start": max(first_day(1), root.start - draft.draws.between(3, 12))}
    return {"monthly_salary": root.monthly_salary + shift * draft.draws.between(18_00, 140_00, 9_00)}


def correction(draft: Draft, person: Employee) -> None:
    root = _early_decision(draft, person, 1)
    header = draft.after(root, _reviser(person, root))
    draft.revise(root, header, **_changed_term(draft, root, of_start=draft.draws.chance(35)))


def rival_corrections(draft: Draft, person: Employee) -> None:
    """Several corrections of one term. Of three or more, the last may be revoked in its turn."""
    count = draft.draws.between(2, 1 + draft.level.chain)
    root = _early_decision(draft, person, count + 1)
    latest: Letter = root
    for to_come in reversed(range(count)):
        header = draft.after(latest, _reviser(person, root), to_come)
        latest = draft.revise(root, header, **_changed_term(draft, root))
    if count > 2 and draft.draws.chance(50):
        draft.revise(latest, draft.after(latest, DIRECTOR))


def linked_start(draft: Draft, person: Employee) -> None:
    """A raise that starts by reference to another letter, whose date is then corrected."""
    draws, month = draft.draws, draft.draws.pick(draft.runs[:-1])
    colleague = draws.pick([other for other in (draft.colleagues[0], *draft.asked) if other is not person])
    named: Letter
    if draws.chance(60):
        named = person.leave(month, draft.header(month, REGISTRAR, room=8))
        start, link = monday_after(named.last_day), {"start_after_leave": named.ref}
        moved, reviser = {"last_day": named.last_day + draws.between(7, 9)}, REGISTRAR
    else:
        named = colleague.new_salary(month, colleague.approval(month, room=8))
        start, link = named.start or 0, {"start_with": named.ref}
        moved, reviser = {"start": start + draws.between(4, 9)}, colleague.signer()
    person.starts.append((start, start + 10))
    received = named.received + draws.between(4, 8)
    header = draft.dated(person.signer(), received, received)
    person.amend(header, monthly_salary=person.salary_on(start), **link)
    draft.revise(named, draft.after(named, reviser), **moved)
