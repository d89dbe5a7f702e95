"""A3 and A4: which letters stand in one run, how they read, and who may sign for how much."""

from dataclasses import replace
from typing import Any

from gen_tasks.rulebooks.annual import letters as kinds
from gen_tasks.rulebooks.annual.days import FOREVER
from gen_tasks.rulebooks.annual.facts import UNLIMITED, Case, LetterT, PayRun
from gen_tasks.rulebooks.annual.letters import BONUS, SALARY, Correction, Delegation, Letter, Revocation


class AuthorityRules:
    """`before` narrows a question to the letters signed before that day, as A4 does."""

    def __init__(self, case: Case, run: PayRun) -> None:
        self.case = case
        self.month, self.cut_off = run
        self.limits: dict[tuple[str, str, int], int] = {}  # by person, subject and day, once worked out

    # A3

    def standing(self, kind: type[LetterT], about: str, before: int = FOREVER) -> list[LetterT]:
        """The standing letters of one kind, as corrected, the latest signed last."""
        letters = self.case.filed(kind, about)
        return [self.corrected(letter, before) for letter in letters if self.stands(letter, before)]

    def stands(self, letter: Letter, before: int = FOREVER) -> bool:
        if letter.received > self.cut_off or letter.signed >= before or not self.admits(letter):
            return False
        revocations = self.case.filed(Revocation, letter.ref)
        return not revocations or not any(self.stands(revocation, before) for revocation in revocations)

    def corrected(self, letter: LetterT, before: int = FOREVER) -> LetterT:
        if not self.case.filed(Correction, letter.ref):
            return letter
        return replace(letter, **self.corrected_terms(self.standing(Correction, letter.ref, before)))

    def corrected_terms(self, corrections: list[Correction]) -> dict[str, Any]:
        return {term: value for correction in corrections for term, value in correction.terms.items()}

    def admits(self, letter: Letter) -> bool:
        if letter.signer == self.case.director:
            return True
        if isinstance(letter, (Revocation, Correction)):
            root: Letter = letter
            while isinstance(root, kinds.FollowUp):
                root = self.case.by_ref[root.target]
            return self.may_revise(letter, root)
        return not isinstance(letter, kinds.ABSENCES) or letter.signer == self.case.registrar

    def may_revise(self, letter: Letter, root: Letter) -> bool:
        if isinstance(root, Delegation):
            return letter.signer == root.signer
        if isinstance(root, kinds.ABSENCES):
            return letter.signer == self.case.registrar
        return self.limit_for(letter, SALARY if isinstance(root, kinds.Amendment) else BONUS) > 0

    # A4

    def limit_for(self, letter: Letter, subject: str) -> int:
        return self.limit(letter.signer, subject, letter.signed)

    def limit(self, person: str, subject: str, day: int) -> int:
        if person == self.case.director:
            return UNLIMITED
        key = (person, subject, day)
        if key not in self.limits:
            held = self.delegations(person, day)
            worths = [self.worth(one, day) for one in held if self.covers(one, subject, day)]
            self.limits[key] = max(worths, default=0)
        return self.limits[key]

    def delegations(self, person: str, day: int) -> list[Delegation]:
        return self.standing(Delegation, person, before=day)

    def covers(self, delegation: Delegation, subject: str, day: int) -> bool:
        in_period = delegation.first_day <= day <= (delegation.last_day or FOREVER)
        return in_period and delegation.subject == subject

    def worth(self, delegation: Delegation, day: int) -> int:
        return min(delegation.limit, self.limit(delegation.signer, delegation.subject, day))

    def within_limit(self, award: kinds.Bonus | kinds.Pool | kinds.NetBonus) -> bool:
        return award.amount <= self.limit_for(award, BONUS)
