"""Stories of delegated power. Each hangs a branch of deputies below a department, and spoils one link."""

from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

from gen_tasks.rulebooks.annual.days import first_day, month_of
from gen_tasks.rulebooks.annual.letters import BONUS, SALARY, Correction, Delegation, Letter, Revocation
from gen_tasks.rulebooks.annual.sampling.draft import DIRECTOR, REGISTRAR, Draft, Person

# Far above any figure that a story writes.
_AMPLE = {SALARY: (18_000_00, 40_000_00), BONUS: (8_000_00, 20_000_00)}


def _delegation(draft: Draft, signer: str, holder: str, subject: str, before: int) -> Delegation:
    """Ample power, given some weeks before a day."""
    draws = draft.draws
    signed = before - draws.between(10, 25)
    return Delegation(
        **draft.dated(signer, signed, signed + draws.below(5)),
        holder=holder,
        subject=subject,
        limit=draws.between(*_AMPLE[subject], 500_00),
        first_day=signed + draws.below(8),
        last_day=None if draws.chance(60) else first_day(12) + 30 + draws.pick((0, 90, 181)),
    )


def _line(draft: Draft, people: list[str], subject: str, before: int) -> list[Delegation]:
    """A delegation from each person to the next, each in force before the one below it is signed."""
    links: list[Delegation] = []
    for signer, holder in reversed(list(pairwise(people))):
        links.insert(0, _delegation(draft, signer, holder, subject, links[0].signed if links else before))
    return links


def department(draft: Draft) -> list[str]:
    """A line of officers down from the director, who have held both kinds of power since last year."""
    officers = [draft.officer() for _ in range(draft.level.trunk)]
    for subject in (SALARY, BONUS):
        draft.letters += _line(draft, [DIRECTOR, *officers], subject, first_day(1) - 90)
    return officers


class _Act(NamedTuple):
    letter: Letter
    figure: int


class _Branch:
    """Deputies, the last of whom signs the story's letters. Its links are filed by `close`."""

    def __init__(self, draft: Draft, person: Person, shortest: int = 1) -> None:
        self.draft = draft
        self.person = person
        self.subject = SALARY if draft.draws.chance(60) else BONUS
        self.deputies = [draft.officer() for _ in range(max(shortest, draft.level.branch))]
        self.acts: list[_Act] = []

    def act(self, month: int, signed: int, received: int) -> _Act:
        stamp = self.draft.dated(self.deputies[-1], signed, received)
        if self.subject == SALARY:
            amendment = self.draft.new_salary(self.person, month, stamp)
            self.acts.append(_Act(amendment, amendment.monthly_salary or 0))
        else:
            bonus = self.draft.bonus(self.person, month, stamp)
            self.acts.append(_Act(bonus, bonus.amount))
        return self.acts[-1]

    def one_act(self) -> _Act:
        """Signed early in a run's month."""
        draft, month = self.draft, self.draft.run_month()
        signed = draft.cut_offs[month] - draft.draws.between(14, 22)
        return self.act(month, signed, signed + draft.draws.between(2, 6))

    def two_acts(self) -> tuple[_Act, _Act]:
        """Signed about a week or more apart, and both known to the last run."""
        draft, first = self.draft, self.one_act()
        month = month_of(first.letter.received)
        month = draft.draws.between(month, min(month + 2, draft.runs[-1]))
        signed = draft.cut_offs[month] - draft.draws.between(3, 7)
        return first, self.act(month, signed, signed + draft.draws.below(4))

    def links(self) -> list[Delegation]:
        before = min(act.letter.signed for act in self.acts)
        return _line(self.draft, [self.person.officers[-1], *self.deputies], self.subject, before)

    def close(self, links: list[Delegation], spoilt: int, **terms: Any) -> Delegation:
        links[spoilt] = replace(links[spoilt], **terms)
        self.draft.letters += links
        return links[spoilt]

    def any_link(self) -> int:
        return self.draft.draws.below(len(self.deputies))


def _limit_between(draft: Draft, one: _Act, other: _Act) -> int:
    """A limit that lets the smaller figure through, often exactly, and not the larger."""
    low, high = sorted((one.figure, other.figure))
    rounded = (high - 1) // 10_00 * 10_00
    return rounded if rounded >= low and draft.draws.chance(70) else min(low, high - 1)


def signing_limit(draft: Draft, person: Person) -> None:
    branch = _Branch(draft, person)
    limit = _limit_between(draft, *branch.two_acts())
    branch.close(branch.links(), -1, limit=limit)


def sub_delegation(draft: Draft, person: Person) -> None:
    """The signer's own limit is ample, but someone above them had less to give."""
    branch = _Branch(draft, person, shortest=2)
    limit = _limit_between(draft, *branch.two_acts())
    branch.close(branch.links(), draft.draws.below(len(branch.deputies) - 1), limit=limit)


def lapsed_delegation(draft: Draft, person: Person) -> None:
    """The power ends after the first letter is signed, but before it arrives."""
    branch = _Branch(draft, person)
    first = branch.two_acts()[0].letter
    branch.close(
        branch.links(), branch.any_link(), last_day=draft.draws.between(first.signed, first.received - 1)
    )


def changed_delegation(draft: Draft, person: Person) -> None:
    """Between two letters, a link is revoked, or its limit corrected. Payroll may hear of that much later."""
    draws, branch = draft.draws, _Branch(draft, person)
    first, second = branch.two_acts()
    raised = draws.chance(30)
    too_low = {"limit": (min(first.figure, second.figure) - 1) // 50_00 * 50_00} if raised else {}
    link = branch.close(branch.links(), branch.any_link(), **too_low)
    signed = draws.between(first.letter.signed, max(first.letter.signed, second.letter.signed - 1))
    received = draws.between(signed, min(second.letter.received + 45, draft.cut_offs[draft.runs[-1]]))
    stamp = draft.dated(link.signer if draws.chance(70) else DIRECTOR, signed, received)
    if raised:
        draft.add(Correction(**stamp, target=link.ref, limit=draws.between(*_AMPLE[link.subject], 500_00)))
        return
    revocation = draft.add(Revocation(**stamp, target=link.ref))
    if draft.level.chain > 1 and draws.chance(50):
        # Restored a day too late for the second letter, or just in time.
        day = max(signed + 1, second.letter.signed - draws.below(2))
        draft.add(Revocation(**draft.dated(DIRECTOR, day, max(day, received)), target=revocation.ref))


def early_signature(draft: Draft, person: Person) -> None:
    """The power is promised before both letters, but begins only on the day that the second is signed."""
    branch = _Branch(draft, person)
    second = branch.two_acts()[1].letter
    branch.close(branch.links(), branch.any_link(), first_day=second.signed)


def wrong_subject(draft: Draft, person: Person) -> None:
    """One link is for bonuses where the letter sets a salary, or the reverse."""
    branch = _Branch(draft, person)
    branch.one_act()
    other = BONUS if branch.subject == SALARY else SALARY
    branch.close(branch.links(), branch.any_link(), subject=other)


def outsider_withdrawal(draft: Draft, person: Person) -> None:
    """A link is revoked in good time, but not by the one who gave it."""
    branch = _Branch(draft, person)
    letter = branch.one_act().letter
    link = branch.close(branch.links(), branch.any_link())
    outsider = draft.draws.pick([one for one in (REGISTRAR, *person.officers) if one != link.signer])
    signed = draft.draws.between(link.received + 1, letter.signed - 1)
    draft.add(Revocation(**draft.dated(outsider, signed, signed + draft.draws.below(3)), target=link.ref))


def second_thoughts(draft: Draft, person: Person) -> None:
    """The signer revokes their own letter, after their power has ended."""
    branch = _Branch(draft, person)
    letter = branch.one_act().letter
    stamp = draft.after(letter, letter.signer)
    draft.add(Revocation(**stamp, target=letter.ref))
    ends = draft.draws.between(letter.signed, stamp["signed"] - 1)
    branch.close(branch.links(), branch.any_link(), last_day=ends)
