"""Draws for a rulebook whose scenarios each have their own stream, so that no scenario affects another."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain
from threading import Lock
from typing import NamedTuple, NoReturn

from gen_tasks.core.draws import Draws, derive
from gen_tasks.core.errors import GenTasksError
from gen_tasks.rulebooks import AnyRulebook
from gen_tasks.scenarios.template import Template
from gen_tasks.suite.blocks import Blocks
from gen_tasks.suite.verified_sampler import Drawn, NoCase, VerifiedSampler

_MAX_REPEATS = 20


class _Place(NamedTuple):
    block: int
    slot: int
    member: int


class _Choice(NamedTuple):
    """Enough to make a draw again."""

    sampler: VerifiedSampler
    key: bytes


class ScenarioStreams:
    """A split may own few of a scenario's cases. A trap then does without its twin, or gives up its place."""

    def __init__(
        self, rulebook: AnyRulebook, blocks: Blocks, templates: Mapping[str, Template], key: bytes
    ) -> None:
        self._rulebook, self._blocks = rulebook, blocks
        self._keys = {name: derive(key, f"{name} {template.text}") for name, template in templates.items()}
        # It keeps a pair from its first task to its second.
        self._drawn = lru_cache(maxsize=512)(_drawn)
        # The rest serves a rulebook with few cases, whose tasks are settled in order to keep them distinct.
        self._settled: list[_Choice] = []
        self._pairs: dict[tuple[int, int], _Choice | None] = {}  # those whose second task is yet to come
        self._seen: set[Hashable] = set()
        self._used_up: set[VerifiedSampler] = set()
        self._lock = Lock()

    def draw(self, index: int) -> tuple[Drawn, int]:
        """The draw behind a task of the suite, and which of its cases that task is."""
        place = self._place(index)
        if self._rulebook.few_cases:
            with self._lock:
                while len(self._settled) <= index:
                    self._settled.append(self._settle(self._place(len(self._settled))))
            choice = self._settled[index]
        else:
            choices = (self._choice(place, sampler, 0) for sampler in chain(*self._samplers(place)))
            choice = next(filter(self._drawn, choices), None) or self._give_up(place, "no case in this split")
        drawn = self._drawn(choice)
        assert drawn is not None
        return drawn, place.member % len(drawn.cases)

    def _place(self, index: int) -> _Place:
        block, position = divmod(index, self._blocks.size)
        return _Place(block, *self._blocks.layout(block)[position])

    def _samplers(self, place: _Place) -> tuple[list[VerifiedSampler], Iterator[VerifiedSampler]]:
        """The place's own if it draws a pair; and then those that can fill it with a single task."""
        own = self._blocks.sampler(place.block, place.slot)
        return [own] if own.variant.twin else [], self._singles(place, own)

    def _singles(self, place: _Place, own: VerifiedSampler) -> Iterator[VerifiedSampler]:
        """Others come in a random order, the same decision first, so that the mix keeps its shares."""
        if place.member == 0:
            yield own.single
        slots = Draws(b"stand-ins", str(tuple(place))).shuffled(range(self._blocks.slots))
        others = [self._blocks.sampler(place.block, slot).single for slot in slots]
        reasons = self._rulebook.reasons
        is_blocked = own.claims[place.member].expect.text in reasons
        yield from sorted(others, key=lambda one: (one.claims[0].expect.text in reasons) != is_blocked)

    def _choice(self, place: _Place, sampler: VerifiedSampler, attempt: int) -> _Choice:
        own = self._blocks.sampler(place.block, place.slot)
        stand_in = b"" if sampler is own else b"+%d" % place.member
        label = b"%d.%d%b:" % (self._blocks.turn(place.block, place.slot), attempt, stand_in)
        return _Choice(sampler, self._keys[own.variant.scenario] + label)

    def _settle(self, place: _Place) -> _Choice:
        pair, singles = self._samplers(place)
        if place[:2] in self._pairs:
            choice = self._pairs.pop(place[:2])
        elif choice := self._new(place, pair):
            self._pairs[place[:2]] = choice
        elif pair:
            self._pairs[place[:2]] = None
        what = f"no new case in this split after {len(self._settled):,} tasks"
        return choice or self._new(place, singles) or self._give_up(place, what)

    def _new(self, place: _Place, samplers: Iterable[VerifiedSampler]) -> _Choice | None:
        """The first draw whose cases no earlier task has."""
        for sampler in (one for one in samplers if one not in self._used_up):
            for attempt in range(_MAX_REPEATS):
                if (drawn := self._drawn(choice := self._choice(place, sampler, attempt))) is None:
                    break
                identities = [self._rulebook.identity(case) for case in drawn.cases]
                if self._seen.isdisjoint(identities):
                    self._seen.update(identities)
                    return choice
            self._used_up.add(sampler)
        return None

    def _give_up(self, place: _Place, what: str) -> NoReturn:
        scenario = self._blocks.sampler(place.block, place.slot).variant.scenario
        raise GenTasksError(
            f"the scenario {scenario!r} has {what}, and no other can take its place. "
            f"Ask for fewer tasks, or give the rulebook {self._rulebook.name} wider ranges or more fields"
        )


def _drawn(choice: _Choice) -> Drawn | None:
    try:
        return choice.sampler.drawn(choice.key)
    except NoCase:
        return None
