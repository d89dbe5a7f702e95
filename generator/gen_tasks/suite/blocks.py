"""A suite is a series of shuffled blocks. A block is the fewest tasks that hold the mix in exact shares."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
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
        """The shortest run of cases with a fixed number of tasks: one, or all if only some have twins."""
        sizes = {sampler.variant.size for sampler in self.samplers}
        return self.samplers if len(sizes) > 1 else self.samplers[:1]

    @property
    def cycle_tasks(self) -> int:
        return sum(sampler.variant.size for sampler in self.cycle)


class _Slot(NamedTuple):
    """One draw in each block: a task, or a pair of twins."""

    samplers: Sequence[VerifiedSampler]
    offset: int
    per_block: int


class Blocks:
    def __init__(self, shares: Sequence[Share], key: bytes, random_starts: bool = True) -> None:
        self._key = key
        cycles = [share.weight / share.cycle_tasks for share in shares]
        scale = Fraction(lcm(*(n.denominator for n in cycles)), gcd(*(n.numerator for n in cycles)))
        self.size = int(scale * sum(share.weight for share in shares))  # tasks in each block
        if self.size > MAX_BLOCK:
            raise UsageError(
                f"these weights need {self.size:,} tasks to come out exactly, "
                f"over the limit of {MAX_BLOCK:,}. Use rounder weights"
            )
        self._slots: list[_Slot] = []
        self._places: list[tuple[int, int]] = []
        starts = Draws(key, "first cases")
        for share, part in zip(shares, cycles, strict=True):
            per_block = int(part * scale) * len(share.cycle)
            start = starts.below(len(share.samplers)) if random_starts else 0
            for offset in range(start, start + per_block):
                size = share.samplers[offset % len(share.samplers)].variant.size
                self._places += [(len(self._slots), member) for member in range(size)]
                self._slots.append(_Slot(share.samplers, offset, per_block))
        self.slots = len(self._slots)
        self.layout = lru_cache(maxsize=2)(self._layout)

    def _layout(self, block: int) -> list[tuple[int, int]]:
        """For each task of the block: its slot, and 0 for the slot's first task or 1 for the twin."""
        # "deck" means block, but a new label would change every suite.
        return Draws(self._key, f"deck {block}").shuffled(self._places)

    def turn(self, block: int, slot: int) -> int:
        """Counts a scenario's draws, from one block to the next."""
        _, offset, per_block = self._slots[slot]
        return block * per_block + offset

    def sampler(self, block: int, slot: int) -> VerifiedSampler:
        """A scenario's cases are used in rotation."""
        samplers = self._slots[slot].samplers
        return samplers[self.turn(block, slot) % len(samplers)]
