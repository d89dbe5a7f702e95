"""The deck: the shortest run of tasks that holds the whole mix in its exact shares."""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd, lcm
from typing import NamedTuple

from gen_tasks.draws import Draws
from gen_tasks.errors import UsageError
from gen_tasks.suite.dealer import Dealer

MAX_DECK = 100_000


class Share(NamedTuple):
    """One scenario at one level: its cases, and its weight in tasks."""

    dealers: Sequence[Dealer]
    weight: Fraction

    @property
    def cycle(self) -> Sequence[Dealer]:
        """The fewest cases that always give as many tasks: any one, unless only some have twins."""
        return self.dealers if len({dealer.variant.size for dealer in self.dealers}) > 1 else self.dealers[:1]

    @property
    def cycle_tasks(self) -> int:
        return sum(dealer.variant.size for dealer in self.cycle)


class _Hand(NamedTuple):
    """One draw of a deck: a task, or two twins."""

    dealers: Sequence[Dealer]
    turn: int
    per_deck: int


class Deck:
    def __init__(self, shares: Sequence[Share], key: bytes) -> None:
        self._key = key
        cycles = [share.weight / share.cycle_tasks for share in shares]
        scale = Fraction(
            lcm(*(part.denominator for part in cycles)), gcd(*(part.numerator for part in cycles))
        )
        self.size = int(scale * sum(share.weight for share in shares))
        if self.size > MAX_DECK:
            raise UsageError(
                f"these weights need {self.size:,} tasks to come out exactly, "
                f"over the limit of {MAX_DECK:,}. Use rounder weights"
            )
        self._hands: list[_Hand] = []
        self._slots: list[tuple[int, int]] = []
        starts = Draws(key, "first cases")
        for share, part in zip(shares, cycles, strict=True):
            per_deck, start = int(part * scale) * len(share.cycle), starts.below(len(share.dealers))
            for turn in range(start, start + per_deck):
                size = share.dealers[turn % len(share.dealers)].variant.size
                self._slots += [(len(self._hands), member) for member in range(size)]
                self._hands.append(_Hand(share.dealers, turn, per_deck))

    def order(self, number: int) -> list[tuple[int, int]]:
        """For each place in deck `number`: the hand, and 0 for its first task or 1 for the twin."""
        return Draws(self._key, f"deck {number}").shuffled(self._slots)

    def dealer(self, number: int, hand: int) -> Dealer:
        """Cases take turns, and the turns run on from deck to deck."""
        dealers, turn, per_deck = self._hands[hand]
        return dealers[(number * per_deck + turn) % len(dealers)]
