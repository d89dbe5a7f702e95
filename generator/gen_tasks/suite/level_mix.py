"""Tasks from several levels in given shares. A suite's own levels have the weights of their scenarios."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from math import gcd

from gen_tasks.core.draws import Draws, derive
from gen_tasks.core.errors import UsageError
from gen_tasks.core.records import Item
from gen_tasks.suite.plan import Plan


class LevelMix:
    """Each round holds every level as often as its weight says, in a shuffled order."""

    def __init__(self, plan: Plan, weights: Mapping[int, int]) -> None:
        shared = gcd(*weights.values())
        self._plan, self._weights = plan, {level: weights[level] // shared for level in sorted(weights)}
        # Other weights have other draws, so that a change of weights brings no task twice.
        self._key = derive(plan.key, f"levels {self._weights}")
        self._plans = {level: self._plan_of(level) for level in self._weights}
        self._round = lru_cache(maxsize=1)(self._layout)

    def __reduce__(self) -> tuple[type["LevelMix"], tuple[Plan, dict[int, int]]]:
        return LevelMix, (self._plan, self._weights)

    def _plan_of(self, level: int) -> Plan:
        recipe, templates = self._plan.recipe.copy(), self._plan.templates
        recipe["levels"] = [level]
        recipe["scenarios"] = {k: v for k, v in recipe["scenarios"].items() if templates[k].fits([level])}
        if not recipe["scenarios"]:
            raise UsageError(f"no scenario of this mix is at level {level}. Give that level the weight 0")
        return Plan(recipe, derive(self._key, f"level {level}"), templates)

    def _layout(self, number: int) -> list[tuple[int, int]]:
        """Each task's level, and its index in that level's plan."""
        turns = Counter({level: number * weight for level, weight in self._weights.items()})
        layout = []
        for level in Draws(self._key, str(number)).shuffled(Counter(self._weights).elements()):
            layout.append((level, turns[level]))
            turns[level] += 1
        return layout

    def items(self, indices: range) -> Iterator[Item]:
        for index in indices:
            number, position = divmod(index, sum(self._weights.values()))
            level, turn = self._round(number)[position]
            yield from self._plans[level].items(range(turn, turn + 1))
