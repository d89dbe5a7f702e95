"""Mistakes that amount to reading another case. Each returns the case itself if it has nothing to misread."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from gen_tasks.rulebooks.annual.facts import Case, LetterT, PayRun
from gen_tasks.rulebooks.annual.letters import Amendment, Bonus, Leave, Letter, Proposal, Revocation

Misreading = Callable[[Case], Case]


def _with_letters(case: Case, letters: list[Letter]) -> Case:
    return case if tuple(letters) == case.letters else replace(case, letters=tuple(letters))


def _edited(case: Case, kind: type[LetterT], edit: Callable[[LetterT], Letter]) -> Case:
    return _with_letters(case, [edit(one) if isinstance(one, kind) else one for one in case.letters])


def without(kind: type[Letter]) -> Misreading:
    return lambda case: _with_letters(case, [one for one in case.letters if not isinstance(one, kind)])


def with_terms(kind: type[Letter], **terms: Any) -> Misreading:
    return lambda case: _edited(case, kind, lambda letter: replace(letter, **terms))


def with_rows(**numbers: Any) -> Misreading:
    return lambda case: replace(case, rows=tuple(row._replace(**numbers) for row in case.rows))


def with_policy(**choices: Any) -> Misreading:
    return lambda case: replace(case, policy=case.policy._replace(**choices))


def policy_swapped(name: str, one: object, other: object) -> Misreading:
    """The policy is taken to say `one`, or `other` if it really says `one`."""
    return lambda case: with_policy(**{name: other if getattr(case.policy, name) == one else one})(case)


def cut_offs_moved(days: int) -> Misreading:
    return lambda case: replace(case, runs=tuple(PayRun(run.month, run.cut_off + days) for run in case.runs))


def known_when_signed(case: Case) -> Case:
    def misdated(letter: Letter) -> Letter:
        is_late = any(letter.signed <= run.cut_off < letter.received for run in case.runs)
        return replace(letter, received=letter.signed) if is_late else letter

    return _edited(case, Letter, misdated)


def revocations_final(case: Case) -> Case:
    revocations = {one.ref: one for one in case.letters if isinstance(one, Revocation)}
    restoring = {ref for ref, revocation in revocations.items() if revocation.target in revocations}
    return _with_letters(case, [one for one in case.letters if one.ref not in restoring])


def proposals_accepted(case: Case) -> Case:
    return _edited(case, Proposal, lambda proposal: Amendment(**vars(proposal)))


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
