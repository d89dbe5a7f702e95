"""The scenarios found so far, each a list of goals."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from gen_tasks.rulebooks.files.derivation.search import Found
from gen_tasks.rulebooks.files.policy import CALCULATE, Policy
from gen_tasks.rulebooks.stored import Goal, StoredScenario

# A suite of this many tasks holds every goal, unless the rulebook is very large.
ROUND = 300
ORDINARY, HARMLESS = "ordinary", "missing-but-harmless"
_TITLES = {ORDINARY: "An ordinary case", HARMLESS: "Something is missing, and it does not matter"}
_FAMILIES = {"": "", "edges": ", at an edge", "ties": ", on a rounding tie"}


def tasks_of(goal: Goal) -> int:
    return goal.get("copies", 1) * (2 if "twin" in goal else 1)


@dataclass
class Mix:
    policy: Policy
    titles: dict[str, str] = field(default_factory=dict)
    members: dict[str, list[Found]] = field(default_factory=dict)

    def __iter__(self) -> Iterator[Found]:
        return (found for members in self.members.values() for found in members)

    @property
    def size(self) -> int:
        """The tasks in one round."""
        return sum(tasks_of(found.goal) for found in self)

    def add(self, name: str, found: Found, title: str = "") -> None:
        self.titles.setdefault(name, title or _TITLES[name])
        self.members.setdefault(name, []).append(found)

    def _name(self, owner: str, family: str, expect: str) -> tuple[str, str]:
        """A derived scenario's name and title. Blocked cases have their own, since they come with twins."""
        clause, suffix, note = self.policy.rules[owner].clause, "", ""
        if owner in self.policy.blockers and expect != owner:
            suffix, note = "passes", " does not hold"
        elif owner not in self.policy.blockers and expect != CALCULATE:
            suffix, note = "blocked", " in a blocked case"
        name = "-".join(filter(None, (*clause.split(), owner, family, suffix)))
        return name, f"{clause}: {owner}{note}{_FAMILIES[family]}"

    def add_for(self, owner: str, family: str, found: Found) -> str:
        name, title = self._name(owner, family, found.goal["expect"])
        self.add(name, found, title)
        return name

    def of(self, owner: str, family: str) -> list[Found]:
        names = (self._name(owner, family, expect)[0] for expect in (CALCULATE, owner))
        return [found for name in names for found in self.members.get(name, ())]

    def stored(self) -> dict[str, StoredScenario]:
        return {
            name: {"title": self.titles[name], "goals": [found.goal for found in members]}
            for name, members in self.members.items()
        }
