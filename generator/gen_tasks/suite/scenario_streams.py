"""Draws for a rulebook whose scenarios each have their own stream, so that no scenario affects another."""

from collections.abc import Hashable, Iterator, Mapping
from functools import lru_cache
from itertools import count
from threading import Lock

from gen_tasks.core.draws import derive
from gen_tasks.core.errors import GenTasksError
from gen_tasks.rulebooks import AnyRulebook
from gen_tasks.scenarios.template import Template
from gen_tasks.suite.blocks import Blocks
from gen_tasks.suite.verified_sampler import Drawn, NoCase, VerifiedSampler

_MAX_REPEATS = 20


class ScenarioStreams:
    """A scenario that has no case left in this split gives its place to the next one."""

    def __init__(
        self, rulebook: AnyRulebook, blocks: Blocks, templates: Mapping[str, Template], key: bytes
    ) -> None:
        self._rulebook, self._blocks = rulebook, blocks
        self._keys = {name: derive(key, f"{name} {template.text}") for name, template in templates.items()}
        # The rest serves a rulebook with few cases, whose tasks are settled in order to keep them distinct.
        self._attempt = lru_cache(maxsize=1024 if rulebook.few_cases else 0)(self._attempted)
        self._settled: dict[tuple[int, int], tuple[VerifiedSampler, int]] = {}
        self._unsettled = ((block, slot) for block in count() for slot, _ in blocks.layout(block))
        self._seen: set[Hashable] = set()
        self._used_up: set[VerifiedSampler] = set()
        self._lock = Lock()

    def draw(self, block: int, slot: int) -> Drawn:
        if not self._rulebook.few_cases:
            for sampler in self._candidates(block, slot):
                if drawn := self._attempt(block, slot, sampler, 0):
                    return drawn
            raise self._no_case(block, slot, "no case in this split")
        with self._lock:
            while (block, slot) not in self._settled:
                if (place := next(self._unsettled)) not in self._settled:
                    self._settled[place] = self._settle(*place)
        drawn = self._attempt(block, slot, *self._settled[block, slot])
        assert drawn is not None
        return drawn

    def _candidates(self, block: int, slot: int) -> Iterator[VerifiedSampler]:
        size, slots = self._blocks.sampler(block, slot).variant.size, self._blocks.slots
        others = (self._blocks.sampler(block, (slot + offset) % slots) for offset in range(slots))
        return (one for one in others if one.variant.size == size and one not in self._used_up)

    def _attempted(self, block: int, slot: int, sampler: VerifiedSampler, attempt: int) -> Drawn | None:
        own = self._blocks.sampler(block, slot)
        label = b"%d.%d%b:" % (self._blocks.turn(block, slot), attempt, b"" if sampler is own else b"+")
        try:
            return sampler.drawn(self._keys[own.variant.scenario] + label)
        except NoCase:
            return None

    def _settle(self, block: int, slot: int) -> tuple[VerifiedSampler, int]:
        for sampler in self._candidates(block, slot):
            for attempt in range(_MAX_REPEATS):
                if (drawn := self._attempt(block, slot, sampler, attempt)) is None:
                    break
                identities = [self._rulebook.identity(case) for case in drawn.cases]
                if self._seen.isdisjoint(identities):
                    self._seen.update(identities)
                    return sampler, attempt
            self._used_up.add(sampler)
        # The place stays next in line, so that asking again gives the same error.
        self._unsettled = (place for places in ([(block, slot)], self._unsettled) for place in places)
        raise self._no_case(block, slot, f"no new case in this split after {len(self._seen):,} tasks")

    def _no_case(self, block: int, slot: int, what: str) -> GenTasksError:
        scenario = self._blocks.sampler(block, slot).variant.scenario
        return GenTasksError(
            f"the scenario {scenario!r} has {what}, and no other can take its place. "
            f"Ask for fewer tasks, or give the rulebook {self._rulebook.name} wider ranges or more fields"
        )
