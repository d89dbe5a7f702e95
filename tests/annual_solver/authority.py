"""A3 and A4: which letters stand, how they read, and how much each person may sign for."""

from collections import defaultdict
from decimal import Decimal

from .case import ZERO, Unsettled, latest_signed

UNLIMITED = Decimal("Infinity")
SUBJECTS = {"amendment": "salary", "bonus": "bonus", "bonus_pool": "bonus", "net_bonus": "bonus"}
_CHANGES = ("revocation", "correction")
_REGISTRY = ("unpaid_leave", "leaving_notice")


class Standing:
    """A3, applied among some letters. `limit(person, subject, day)` is A4's limit in the run."""

    def __init__(self, case, letters, limit):
        self._case = case
        self._limit = limit
        self.letters = {letter.ref: letter for letter in letters}
        self._changes = defaultdict(list)
        for letter in letters:
            if letter.kind in _CHANGES:
                self._changes[letter.kind, letter.terms["target"]].append(letter)

    def stands(self, letter):
        return self._admitted(letter) and not any(map(self.stands, self._changes["revocation", letter.ref]))

    def terms(self, letter):
        """The letter as corrected."""
        by_term = defaultdict(list)
        for correction in filter(self.stands, self._changes["correction", letter.ref]):
            [term] = correction.terms.keys() - {"target"}
            if term not in letter.terms and (letter.kind, term) != ("delegation", "last_day"):
                raise Unsettled(f"{correction.ref} corrects {term}, which {letter.ref} does not state")
            by_term[term].append(correction)
        replaced = {term: self.terms(latest_signed(rivals))[term] for term, rivals in by_term.items()}
        return letter.terms | replaced

    def root(self, letter):
        while letter.kind in _CHANGES:
            letter = self.letters[letter.terms["target"]]
        return letter

    def _admitted(self, letter):
        signer = letter.signed_by
        if signer == self._case.director:
            return True
        root = self.root(letter)
        if root.kind in _REGISTRY:
            return signer == self._case.registrar
        if root is letter:
            return True
        if root.kind == "delegation":
            return signer == root.signed_by
        return self._limit(signer, SUBJECTS[root.kind], letter.signed) > 0


class Authority(Standing):
    """A3 and A4 in one run."""

    def __init__(self, case, cut_off):
        known = [letter for letter in case.letters if letter.received <= cut_off]
        super().__init__(case, known, self.limit)
        self._on_delegations = [letter for letter in known if self.root(letter).kind == "delegation"]
        self._limits = {}

    def within_limit(self, letter, figure):
        return figure <= self.limit(letter.signed_by, SUBJECTS[letter.kind], letter.signed)

    def limit(self, person, subject, day):
        if person == self._case.director:
            return UNLIMITED
        if (subject, day) not in self._limits:
            self._limits[subject, day] = self._limits_on(subject, day)
        return self._limits[subject, day].get(person, ZERO)

    def _limits_on(self, subject, day):
        earlier = [letter for letter in self._on_delegations if letter.signed < day]
        then = Standing(self._case, earlier, self.limit)
        grants = []
        for letter in earlier:
            if letter.kind == "delegation" and then.stands(letter):
                terms = then.terms(letter)
                if terms["subject"] == subject and terms["first_day"] <= day <= (
                    terms.get("last_day") or day
                ):
                    grants.append((letter.signed_by, terms["holder"], terms["limit"]))

        # Power spreads from the director, so a ring of delegations creates none.
        limits = {self._case.director: UNLIMITED}
        spreading = True
        while spreading:
            spreading = False
            for signer, holder, stated in grants:
                worth = min(stated, limits.get(signer, ZERO))
                if worth > limits.get(holder, ZERO):
                    limits[holder], spreading = worth, True
        return limits
