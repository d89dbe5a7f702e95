"""Names from the pools for a case's people. Letters go by names, so no two may be the same."""

from gen_tasks.core.draws import Draws
from gen_tasks.rulebooks.annual.documents.naming import officers_of
from gen_tasks.rulebooks.annual.facts import Case, lookalike_of, namesake_of
from gen_tasks.rulebooks.office.people import Person, Pools, draw_namesake, draw_person

_TRIES = 50


class Staff:
    def __init__(self, case: Case, pools: Pools, draws: Draws) -> None:
        self._pools = pools
        self._draws = draws
        self._taken: set[str] = set()
        self.people: dict[str, Person] = {}
        for employee in case.contracts:
            if employee not in self.people:
                self.people[employee] = self._enrol(person := self._unknown())
                similar = self._enrol(draw_namesake(pools, person, draws))
                # An employee has at most one of the two.
                self.people[namesake_of(employee)] = self.people[lookalike_of(employee)] = similar
        self.people |= {officer: self.stranger() for officer in officers_of(case)}
        self.names = {key: person.name for key, person in self.people.items()}

    def stranger(self) -> Person:
        return self._enrol(self._unknown())

    def _unknown(self) -> Person:
        for _ in range(_TRIES):
            person = draw_person(self._pools, self._draws)
            if person.name not in self._taken:
                break
        return person

    def _enrol(self, person: Person) -> Person:
        """A locale with few names can run out of them, and then people are numbered."""
        name, number = person.name, 1
        while name in self._taken:
            number += 1
            name = f"{person.name} ({number})"
        self._taken.add(name)
        return person._replace(name=name)
