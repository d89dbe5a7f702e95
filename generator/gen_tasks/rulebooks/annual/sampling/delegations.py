"""Mechanisms of delegated power. Each adds a chain of deputies below a department, with one weak link."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

from gen_tasks.rulebooks.annual.days import first_day, month_of
from gen_tasks.rulebooks.annual.letters import BONUS, SALARY, Bonus, Delegation
from gen_tasks.rulebooks.annual.sampling.draft import DIRECTOR, REGISTRAR, Draft, Employee

# Far above any figure that a generated letter states.
_AMPLE = {SALARY: (18_000_00, 40_000_00), BONUS: (8_000_00, 20_000_00)}


def _delegation(draft: Draft, signer: str, holder: str, subject: str, before: int) -> Delegation:
    """A delegation with an ample limit, signed some weeks before a day."""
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
    officers = [draft.officer() for _ in range(draft.level.officers)]
    for subject in (SALARY, BONUS):
        draft.letters += _line(draft, [DIRECTOR, *officers], subject, first_day(1) - 90)
    return officers


class _Chain:
    """Deputies, and one or two letters that the last of them signs. `file` adds their delegations."""

    def __init__(self, draft: Draft, person: Employee, letters: int, shortest: int = 1) -> None:
        self.draft, draws = draft, draft.draws
        self.subject = SALARY if draws.chance(60) else BONUS
        deputies = [draft.officer() for _ in range(max(shortest, draft.level.deputies))]
        self.people = [person.officers[-1], *deputies]
        add = person.new_salary if self.subject == SALARY else person.bonus
        month = draft.run_month()
        signed = draft.cut_offs[month] - draws.between(14, 22)
        self.first = add(month, draft.dated(deputies[-1], signed, signed + draws.between(2, 6)))
        self.last = self.first
        if letters == 2:  # the second is signed a week or more later, and the last run knows it
            month = month_of(self.first.received)
            month = draws.between(month, min(month + 2, draft.runs[-1]))
            signed = draft.cut_offs[month] - draws.between(3, 7)
            self.last = add(month, draft.dated(deputies[-1], signed, signed + draws.below(4)))

    def figures(self) -> list[int]:
        letters = (self.first, self.last)
        return sorted(one.amount if isinstance(one, Bonus) else one.monthly_salary or 0 for one in letters)

    def limit_between(self) -> int:
        """A limit that lets the smaller figure through, often exactly, and not the larger."""
        low, high = self.figures()
        rounded = (high - 1) // 10_00 * 10_00
        return rounded if rounded >= low and self.draft.draws.chance(70) else min(low, high - 1)

    def draw_links(self) -> list[Delegation]:
        self.links = _line(self.draft, self.people, self.subject, min(self.first.signed, self.last.signed))
        return self.links

    def any_link(self) -> Delegation:
        return self.draft.draws.pick(self.draw_links())

    def file(self, weak: Delegation, **terms: Any) -> Delegation:
        self.draft.letters += [replace(link, **terms) if link is weak else link for link in self.links]
        return weak


def signing_limit(draft: Draft, person: Employee) -> None:
    chain = _Chain(draft, person, letters=2)
    limit = chain.limit_between()
    chain.file(chain.draw_links()[-1], limit=limit)


def sub_delegation(draft: Draft, person: Employee) -> None:
    """The signer's own limit is ample, but someone above them had less to give."""
    chain = _Chain(draft, person, letters=2, shortest=2)
    limit = chain.limit_between()
    chain.file(draft.draws.pick(chain.draw_links()[:-1]), limit=limit)


def lapsed_delegation(draft: Draft, person: Employee) -> None:
    """The power ends after the first letter is signed, but before it arrives."""
    chain = _Chain(draft, person, letters=2)
    chain.file(chain.any_link(), last_day=draft.draws.between(chain.first.signed, chain.first.received - 1))


def changed_delegation(draft: Draft, person: Employee) -> None:
    """Between two letters, a link is revoked, or its limit corrected. Payroll may hear of that much later."""
    draws, chain = draft.draws, _Chain(draft, person, letters=2)
    first, second, raised = chain.first, chain.last, draws.chance(30)
    too_low = {"limit": (chain.figures()[0] - 1) // 50_00 * 50_00} if raised else {}
    link = chain.file(chain.any_link(), **too_low)
    signed = draws.between(first.signed, max(first.signed, second.signed - 1))
    received = draws.between(signed, min(second.received + 45, draft.cut_offs[draft.runs[-1]]))
    header = draft.dated(link.signer if draws.chance(70) else DIRECTOR, signed, received)
    term = {"limit": draws.between(*_AMPLE[link.subject], 500_00)} if raised else {}
    change = draft.revise(link, header, **term)
    if not raised and draft.level.chain > 1 and draws.chance(50):
        # The link is restored a day too late for the second letter, or just in time.
        day = max(signed + 1, second.signed - draws.below(2))
        draft.revise(change, draft.dated(DIRECTOR, day, max(day, received)))


def early_signature(draft: Draft, person: Employee) -> None:
    """The power is promised before both letters, but begins only on the day that the second is signed."""
    chain = _Chain(draft, person, letters=2)
    chain.file(chain.any_link(), first_day=chain.last.signed)


def wrong_subject(draft: Draft, person: Employee) -> None:
    """One link is for bonuses where the letter sets a salary, or the reverse."""
    chain = _Chain(draft, person, letters=1)
    chain.file(chain.any_link(), subject=BONUS if chain.subject == SALARY else SALARY)


def outsider_withdrawal(draft: Draft, person: Employee) -> None:
    """A link is revoked in good time, but not by the one who gave it."""
    chain = _Chain(draft, person, letters=1)
    link = chain.file(chain.any_link())
    outsider = draft.draws.pick([one for one in (REGISTRAR, *person.officers) if one != link.signer])
    signed = draft.draws.between(link.received + 1, chain.first.signed - 1)
    draft.revise(link, draft.dated(outsider, signed, signed + draft.draws.below(3)))


def second_thoughts(draft: Draft, person: Employee) -> None:
    """The signer revokes their own letter, after their power has ended."""
    chain = _Chain(draft, person, letters=1)
    revocation = draft.revise(chain.first, draft.after(chain.first, chain.first.signer))
    ends = draft.draws.between(chain.first.signed, revocation.signed - 1)
    chain.file(chain.any_link(), last_day=ends)
