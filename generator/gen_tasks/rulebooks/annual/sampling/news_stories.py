"""Stories in which what payroll knows changes: late letters, revocations and corrections."""

from collections.abc import Callable

from gen_tasks.rulebooks.annual.days import first_day, monday_after
from gen_tasks.rulebooks.annual.letters import Amendment, Bonus, Correction, Leave, Letter, Revocation
from gen_tasks.rulebooks.annual.sampling.draft import DIRECTOR, REGISTRAR, Draft, Person, Stamp

Decision = Amendment | Bonus | Leave


def _decision(draft: Draft, person: Person, month: int, stamp: Callable[[str], Stamp]) -> Decision:
    """An amendment, a bonus or a leave for the month. `stamp` dates it for its signer."""
    kind = draft.draws.below(10)
    if kind < 5:
        return draft.new_salary(person, month, stamp(draft.signer(person)))
    if kind < 8:
        return draft.bonus(person, month, stamp(draft.signer(person)))
    return draft.leave(person, month, stamp(REGISTRAR))


def _open_decision(draft: Draft, person: Person, sequels: int) -> Decision:
    """A decision that came on time, early enough for some letters to follow it."""
    month = draft.recent_month(person)
    return _decision(draft, person, month, lambda signer: draft.stamp(month, signer, room=3 + sequels))


def _reviser(draft: Draft, person: Person, root: Decision) -> str:
    return REGISTRAR if isinstance(root, Leave) else draft.signer(person)


def late_letter(draft: Draft, person: Person) -> None:
    """Signed by the cut-off, but received just after it."""
    month = draft.run_month()
    signed = draft.cut_offs[month] - draft.draws.below(5)
    received = draft.cut_offs[month] + draft.draws.between(1, 3)
    _decision(draft, person, month, lambda signer: draft.dated(signer, signed, received))


def _backdated(draft: Draft, person: Person, month: int) -> None:
    add = draft.new_salary if draft.draws.chance(75) else draft.bonus
    add(person, draft.month_before(person, month), draft.stamp(month, draft.signer(person)))


def back_pay(draft: Draft, person: Person) -> None:
    _backdated(draft, person, draft.run_month())


def settled_back_pay(draft: Draft, person: Person) -> None:
    """Back pay that a payslip before the last has already paid."""
    earliest = min(max(person.first_month + 1, draft.runs[0] - 4), draft.runs[-1] - 1)
    _backdated(draft, person, draft.draws.between(earliest, draft.runs[-1] - 1))


def recovery(draft: Draft, person: Person) -> None:
    """News of an overpayment too large to recover at once."""
    month = draft.run_month()
    earlier = draft.month_before(person, month)
    if draft.draws.chance(40):
        draft.leave(person, earlier, draft.stamp(month, REGISTRAR), shortest=11, longest=15)
    else:
        paid = draft.bonus(
            person, earlier, draft.stamp(earlier, draft.signer(person), room=6), low=35, high=60
        )
        draft.add(Revocation(**draft.stamp(month, draft.signer(person)), target=paid.ref))


def _revoke(draft: Draft, person: Person, times: int) -> None:
    root = _open_decision(draft, person, times)
    target: Letter = root
    for to_come in reversed(range(times)):
        stamp = draft.after(target, _reviser(draft, person, root), to_come)
        target = draft.add(Revocation(**stamp, target=target.ref))


def revocation(draft: Draft, person: Person) -> None:
    _revoke(draft, person, 2 * draft.draws.below(draft.level.chain) + 1)


def restoration(draft: Draft, person: Person) -> None:
    _revoke(draft, person, 2 * draft.draws.between(1, draft.level.chain))


def idle_revocation(draft: Draft, person: Person) -> None:
    """A revocation or correction by someone who has power, but over something else."""
    root = _open_decision(draft, person, 1)
    stamp = draft.after(root, person.officers[-1] if isinstance(root, Leave) else REGISTRAR)
    draft.add(
        Revocation(**stamp, target=root.ref) if draft.draws.chance(60) else _corrected(draft, root, stamp)
    )


def _corrected(draft: Draft, root: Decision, stamp: Stamp, of_start: bool = False) -> Correction:
    shift = draft.draws.pick((-1, 1))
    if isinstance(root, Leave):
        days = draft.draws.between(2, 5) if shift > 0 or root.last_day - root.first_day < 3 else -3
        return Correction(**stamp, target=root.ref, last_day=root.last_day + days)
    if isinstance(root, Bonus):
        return Correction(
            **stamp, target=root.ref, amount=root.amount + shift * draft.share(root.amount, 10, 40)
        )
    assert root.start is not None and root.monthly_salary is not None
    if of_start:
        start = max(first_day(1), root.start - draft.draws.between(3, 12))
        return Correction(**stamp, target=root.ref, start=start)
    salary = root.monthly_salary + shift * draft.draws.between(18_00, 140_00, 9_00)
    return Correction(**stamp, target=root.ref, monthly_salary=salary)


def correction(draft: Draft, person: Person) -> None:
    root = _open_decision(draft, person, 1)
    stamp = draft.after(root, _reviser(draft, person, root))
    draft.add(_corrected(draft, root, stamp, of_start=draft.draws.chance(35)))


def rival_corrections(draft: Draft, person: Person) -> None:
    """Several corrections of one term. Of three or more, the last may be revoked in its turn."""
    count = draft.draws.between(2, 1 + draft.level.chain)
    root = _open_decision(draft, person, count + 1)
    latest: Letter = root
    for to_come in reversed(range(count)):
        latest = draft.add(
            _corrected(draft, root, draft.after(latest, _reviser(draft, person, root), to_come))
        )
    if count > 2 and draft.draws.chance(50):
        draft.add(Revocation(**draft.after(latest, DIRECTOR), target=latest.ref))


def linked_start(draft: Draft, person: Person) -> None:
    """A raise that starts by reference to another letter, whose date is then corrected."""
    draws, month = draft.draws, draft.draws.pick(draft.runs[:-1])
    colleague = draws.pick([other for other in (draft.colleagues[0], *draft.asked) if other is not person])
    named: Letter
    if draws.chance(60):
        named = draft.leave(person, month, draft.stamp(month, REGISTRAR, room=8))
        start, link = monday_after(named.last_day), {"start_after_leave": named.ref}
        moved, reviser = {"last_day": named.last_day + draws.between(7, 9)}, REGISTRAR
    else:
        named = draft.new_salary(colleague, month, draft.stamp(month, draft.signer(colleague), room=8))
        start, link = named.start or 0, {"start_with": named.ref}
        moved, reviser = {"start": start + draws.between(4, 9)}, draft.signer(colleague)
    person.starts.append((start, start + 10))
    received = named.received + draws.between(4, 8)
    stamp = draft.dated(draft.signer(person), received, received)
    draft.amend(person, stamp, monthly_salary=draft.salary_on(person, start), **link)
    draft.add(Correction(**draft.after(named, reviser), target=named.ref, **moved))
