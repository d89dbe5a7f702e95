"""The facts of one draw, as they are filled in."""

from gen_tasks.core.draws import Draws
from gen_tasks.rulebooks.base import Redraw
from gen_tasks.rulebooks.monthly.constraints import Choices
from gen_tasks.rulebooks.monthly.facts import FACTS
from gen_tasks.scenarios.values import ABSENT, ANY, NULL, Choice, bounds

_UNBOUNDED = frozenset((ANY, ABSENT, NULL))


class DrawnFacts:
    """An absent or null fact keeps the value that it would have had. Later facts and a twin can use it."""

    __slots__ = ("draws", "facts", "gaps")

    def __init__(self, draws: Draws) -> None:
        self.draws = draws
        self.facts: dict[str, int] = {}
        self.gaps: dict[str, str] = {}

    def stated(self, fact: str) -> int | None:
        return None if fact in self.gaps else self.facts[fact]

    def choose(self, fact: str, choices: Choices) -> Choice:
        choice = choices[0] if len(choices) == 1 else self.draws.pick(choices)
        if choice.form in (ABSENT, NULL):
            self.gaps[fact] = choice.form
        return choice

    def draw(self, fact: str, choices: Choices | None, ordinary: int | None = None) -> int:
        choice = choices and self.choose(fact, choices)
        if choice and choice.form not in _UNBOUNDED:
            low, high, step = bounds(choice, FACTS[fact], self.facts, self.draws)
            if low > high:
                raise Redraw(f"no value of {fact} meets its constraint")
            value = low if low == high else self.draws.between(low, high, step)
        elif ordinary is None:
            _, low, high, step, _ = FACTS[fact]
            value = self.draws.between(low, high, step)
        else:
            value = ordinary
        self.facts[fact] = value
        return value

    def change(self, fact: str, choices: Choices) -> None:
        """Change one fact, to make the twin. `any` restores a fact that was absent or null."""
        was_missing = self.gaps.pop(fact, None)
        self.draw(fact, choices, self.facts[fact] if was_missing else None)
