"""Mistakes that amount to reading another case. Each returns the case itself if it has nothing to misread."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from gen_tasks.rulebooks.annual.facts import Case, Run
from gen_tasks.rulebooks.annual.letters import Amendment, Bonus, Leave, Letter, Proposal, Revocation

Misreading = Callable[[Case], Case]


def _with_letters(case: Case, letters: list[Letter]) -> Case:
    return case if tuple(letters) == case.letters else replace(case, letters=tuple(letters))


def without(kind: type[Letter]) -> Misreading:
    return lambda case: _with_letters(case, [one for one in case.letters if not isinstance(one, kind)])


def with_rows(**numbers: Any) -> Misreading:
    return lambda case: replace(case, rows=tuple(row._replace(**numbers) for row in case.rows))


def with_policy(name: str, other: Callable[[Any], Any]) -> Misreading:
    return lambda case: replace(
        case, policy=case.policy._replace(**{name: other(getattr(case.policy, name))})
    )


def cut_offs_moved(days: int) -> Misreading:
    return lambda case: replace(case, runs=tuple(Run(run.month, run.cut_off + days) for run in case.runs))


def known_when_signed(case: Case) -> Case:
    cut_offs = [run.cut_off for run in case.runs]

    def is_late(letter: Letter) -> bool:
        return any(letter.signed <= cut_off < letter.received for cut_off in cut_offs)

    return _with_letters(
        case, [replace(one, received=one.signed) if is_late(one) else one for one in case.letters]
    )


def revocations_final(case: Case) -> Case:
    def restores(letter: Letter) -> bool:
        return isinstance(letter, Revocation) and isinstance(case.by_ref[letter.target], Revocation)

    return _with_letters(case, [letter for letter in case.letters if not restores(letter)])


def proposals_accepted(case: Case) -> Case:
    letters = [Amendment(**vars(one)) if isinstance(one, Proposal) else one for one in case.letters]
    return _with_letters(case, letters)


def merged_with(colleague_of: Callable[[str], str]) -> Misreading:
    """A colleague's letters are taken to be the employee's too."""

    def misread(case: Case) -> Case:
        owners = {colleague_of(employee): employee for employee in case.employees}
        strays: list[Letter] = [
            replace(letter, employee=owners[letter.employee])
            for letter in case.letters
            if isinstance(letter, (Amendment, Bonus, Leave))
            and letter.employee in owners
            and not (isinstance(letter, Amendment) and letter.colleague)
        ]
        return _with_letters(case, [*case.letters, *strays])

    return misread
