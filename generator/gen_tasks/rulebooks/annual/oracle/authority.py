"""A3 and A4: which letters stand in one run, how they read, and who may sign for how much."""

from dataclasses import replace
from typing import Any

from gen_tasks.rulebooks.annual.days import FOREVER
from gen_tasks.rulebooks.annual.facts import UNLIMITED, Case, LetterT
from gen_tasks.rulebooks.annual.letters import (
    BONUS,
    SALARY,
    Amendment,
    Correction,
    Delegation,
    Leave,
    LeavingNotice,
    Letter,
    Revocation,
    Sequel,
)


class Authority:
    """`before` narrows a question to the letters signed before that day, as A4 does."""

    def __init__(self, case: Case, cut_off: int, mistake: str | None) -> None:
        self.case = case
        self.cut_off = cut_off
        self.mistake = mistake
        self._limits: dict[tuple[str, str, int], int] = {}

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
        corrections = self.case.filed(Correction, letter.ref)
        if not corrections:
            return letter
        terms: dict[str, Any] = {}
        for correction in corrections[::-1] if self.mistake == "first-correction" else corrections:
            if self.stands(correction, before):
                terms |= correction.terms
        return replace(letter, **terms)

    def admits(self, letter: Letter) -> bool:
        if letter.signer == self.case.director:
            return True
        if isinstance(letter, (Leave, LeavingNotice)):
            return letter.signer == self.case.registrar
        if not isinstance(letter, (Revocation, Correction)) or self.mistake == "anyone-revokes":
            return True
        root: Letter = letter
        while isinstance(root, Sequel):
            root = self.case.by_ref[root.target]
        if isinstance(root, Delegation):
            return letter.signer == root.signer or self.mistake == "anyone-ends-delegations"
        if isinstance(root, (Leave, LeavingNotice)):
            return letter.signer == self.case.registrar
        if self.mistake == "author-may-revoke" and letter.signer == root.signer:
            return True
        return self.limit_for(letter, SALARY if isinstance(root, Amendment) else BONUS) > 0

    def limit_for(self, letter: Letter, subject: str) -> int:
        """The limit of the letter's signer on the day that they signed it."""
        if self.mistake == "ignore-authority":
            return UNLIMITED
        day = letter.received if self.mistake == "authority-when-received" else letter.signed
        return self._limit(letter.signer, subject, day)

    def _limit(self, person: str, subject: str, day: int) -> int:
        if person == self.case.director:
            return UNLIMITED
        key = (person, subject, day)
        if key not in self._limits:
            before = FOREVER if self.mistake == "authority-in-hindsight" else day
            worths = [
                self._worth(delegation, day)
                for delegation in self.standing(Delegation, person, before)
                if self._covers(delegation, subject, day)
            ]
            self._limits[key] = max(worths, default=0)
        return self._limits[key]

    def _covers(self, delegation: Delegation, subject: str, day: int) -> bool:
        first_day = delegation.signed if self.mistake == "ignore-first-day" else delegation.first_day
        in_period = first_day <= day <= (delegation.last_day or FOREVER)
        return in_period and (delegation.subject == subject or self.mistake == "ignore-subject")

    def _worth(self, delegation: Delegation, day: int) -> int:
        if self.mistake == "ignore-delegator-limit":
            return delegation.limit
        return min(delegation.limit, self._limit(delegation.signer, delegation.subject, day))
