"""A5: each person's salary on each day, in one run."""

from collections import defaultdict
from datetime import timedelta

from .case import Unsettled

_DAY = timedelta(1)
_FORMS = ("monthly_salary", "rise_rate", "rise_amount", "same_as", "pegged_to")
_STARTS = ("start", "start_after_leave", "start_with")


class Salaries:
    """`break_tie` picks among amendments that A5 cannot tell apart, such as `min` or `max`."""

    def __init__(self, case, authority, break_tie):
        self._case = case
        self._authority = authority
        self._break_tie = break_tie
        self._terms = {
            ref: authority.terms(letter)
            for ref, letter in authority.letters.items()
            if letter.kind == "amendment"
        }
        self._standing = defaultdict(lambda: defaultdict(list))  # by person, then by start
        for ref, terms in self._terms.items():
            if authority.stands(authority.letters[ref]):
                self._standing[terms["employee"]][self._start(ref)].append(authority.letters[ref])
        self._leaders = {}
        self._salaries = {}

    def on(self, person, day):
        if (person, day) not in self._salaries:
            self._salaries[person, day] = self._work_out(person, day)
        return self._salaries[person, day]

    def conflicts(self, last_day):
        """The refs that A15's fourth test lists."""
        refs = []
        for person in self._case.contracts:
            for start in sorted(self._standing[person]):
                tied = self._latest_effective(person, start) if start <= last_day else []
                if len({self._gives(ref, start) for ref in tied}) > 1:
                    refs += tied
        return refs

    def _work_out(self, person, day):
        for start in sorted(self._standing[person], reverse=True):
            if start <= day and (tied := self._latest_effective(person, start)):
                return self._gives(self._break_tie(tied), day)
        return self._case.contracts[person]["monthly_salary"]

    def _latest_effective(self, person, start):
        if (person, start) not in self._leaders:
            effective = [
                letter
                for letter in self._standing[person][start]
                if self._authority.within_limit(letter, self._gives(letter.ref, start))
            ]
            latest = max((letter.signed for letter in effective), default=None)
            self._leaders[person, start] = [letter.ref for letter in effective if letter.signed == latest]
        return self._leaders[person, start]

    def _gives(self, ref, day):
        terms, start = self._terms[ref], self._start(ref)
        match _stated(terms, _FORMS):
            case "monthly_salary":
                return terms["monthly_salary"]
            case "rise_rate":
                return self._case.round((1 + terms["rise_rate"]) * self.on(terms["employee"], start - _DAY))
            case "rise_amount":
                return terms["rise_amount"] + self.on(terms["employee"], start - _DAY)
            case "same_as":
                return self.on(terms["same_as"], start)
            case "pegged_to":
                return self._case.round(terms["peg_rate"] * self.on(terms["pegged_to"], day))

    def _start(self, ref):
        terms = self._terms[ref]
        match _stated(terms, _STARTS):
            case "start":
                return terms["start"]
            case "start_with":
                return self._start(terms["start_with"])
            case "start_after_leave":
                last = self._authority.terms(self._authority.letters[terms["start_after_leave"]])["last_day"]
                return last + timedelta(7 - last.weekday())


def _stated(terms, choices):
    stated = [choice for choice in choices if choice in terms]
    if len(stated) != 1:
        raise Unsettled(f"an amendment must state one of {choices}: {terms}")
    return stated[0]
