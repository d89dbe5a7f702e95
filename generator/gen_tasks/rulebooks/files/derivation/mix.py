"""The scenarios found so far, each a list of goals."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from gen_tasks.rulebooks.files.derivation.search import Found
from gen_tasks.rulebooks.files.policy import CALCULATE, Policy
from gen_tasks.rulebooks.stored import Goal, StoredScenario

ORDINARY, HARMLESS = "ordinary", "missing-but-harmless"
_TITLES = {ORDINARY: "An ordinary case", HARMLESS: "Something is missing, and it does not matter"}
_FAMILIES = {"": "", "edges": " at an edge", "ties": " on a rounding tie"}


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

    def name(self, owner: str, family: str, blocked: bool) -> tuple[str, str]:
        """A derived scenario's name and title. Blocked cases have their own, since they come with twins."""
        clause = self.policy.rules[owner].clause
        suffix, note = "", ""
        if blocked != (owner in self.policy.blockers):
            suffix, note = ("blocked", ", blocked") if blocked else ("passes", ", not blocked")
        name = "-".join(filter(None, ("-".join(clause.split()), owner, family, suffix)))
        return name, f"{clause}: {owner}{_FAMILIES[family]}{note}"

    def add_for(self, owner: str, family: str, found: Found) -> None:
        name, title = self.name(owner, family, found.goal["expect"] != CALCULATE)
        self.add(name, found, title)

    def of(self, owner: str, family: str) -> list[Found]:
        names = (self.name(owner, family, blocked)[0] for blocked in (False, True))
        return [found for name in names for found in self.members.get(name, ())]

    def stored(self) -> dict[str, StoredScenario]:
        return {
            name: {"title": self.titles[name], "goals": [found.goal for found in members]}
            for name, members in self.members.items()
        }
