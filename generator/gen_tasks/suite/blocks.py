"""The deck: the shortest run of tasks that holds the whole mix in its exact shares."""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd, lcm
from typing import NamedTuple

from gen_tasks.core.draws import Draws
from gen_tasks.core.errors import UsageError
from gen_tasks.suite.verified_sampler import VerifiedSampler

MAX_BLOCK = 100_000


class Share(NamedTuple):
    """One scenario at one level: its cases, and its weight in tasks."""

    samplers: Sequence[VerifiedSampler]
    weight: Fraction

    @property
    def cycle(self) -> Sequence[VerifiedSampler]:
        """The fewest cases that always give as many tasks: any one, unless only some have twins."""
        sizes = {sampler.variant.size for sampler in self.samplers}
        return self.samplers if len(sizes) > 1 else self.samplers[:1]

    @property
    def cycle_tasks(self) -> int:
        return sum(sampler.variant.size for sampler in self.cycle)


class _Slot(NamedTuple):
    """One draw of a deck: a task, or two twins."""

    samplers: Sequence[VerifiedSampler]
    turn: int
    per_block: int


class Blocks:
    def __init__(self, shares: Sequence[Share], key: bytes) -> None:
        self._key = key
        cycles = [share.weight / share.cycle_tasks for share in shares]
        scale = Fraction(lcm(*(n.denominator for n in cycles)), gcd(*(n.numerator for n in cycles)))
        self.size = int(scale * sum(share.weight for share in shares))
        if self.size > MAX_BLOCK:
            raise UsageError(
                f"these weights need {self.size:,} tasks to come out exactly, "
                f"over the limit of {MAX_BLOCK:,}. Use rounder weights"
            )
        self._slots: list[_Slot] = []
        self._places: list[tuple[int, int]] = []
        starts = Draws(key, "first cases")
        for share, part in zip(shares, cycles, strict=True):
            per_block, start = int(part * scale) * len(share.cycle), starts.below(len(share.samplers))
            for turn in range(start, start + per_block):
                size = share.samplers[turn % len(share.samplers)].variant.size
                self._places += [(len(self._slots), member) for member in range(size)]
                self._slots.append(_Slot(share.samplers, turn, per_block))

    def layout(self, number: int) -> list[tuple[int, int]]:
        """For each place in deck `number`: the hand, and 0 for its first task or 1 for the twin."""
        return Draws(self._key, f"deck {number}").shuffled(self._places)

    def sampler(self, number: int, slot: int) -> VerifiedSampler:
        """Cases take turns, and the turns run on from deck to deck."""
        samplers, turn, per_block = self._slots[slot]
        return samplers[(number * per_block + turn) % len(samplers)]
