"""Seeded random draws. We avoid `random`, whose results may change between Python versions."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b, shake_128
from itertools import chain, count
from struct import Struct
from typing import TypeVar

T = TypeVar("T")

# 42 words are two whole blocks of SHAKE-128, and enough for most monthly cases.
_WORDS = Struct("<42Q")


def derive(key: bytes, label: str) -> bytes:
    """A key for one purpose. It reveals neither `key` nor any other key derived from it."""
    return blake2b(label.encode(), key=key, digest_size=32).digest()


def _blocks(prefix: bytes) -> Iterator[tuple[int, ...]]:
    for number in count():
        yield _WORDS.unpack(shake_128(b"%b/%d" % (prefix, number)).digest(_WORDS.size))


class Draws:
    """An endless stream of choices, fixed by a key and a label."""

    __slots__ = ("word",)

    def __init__(self, key: bytes, label: str = "") -> None:
        # 64 random bits a call. Our ranges are so much smaller that `%` has no measurable bias.
        self.word = chain.from_iterable(_blocks(key + label.encode())).__next__

    def below(self, bound: int) -> int:
        return self.word() % bound

    def between(self, low: int, high: int, step: int = 1) -> int:
        """One of low, low + step, ... up to and including high."""
        return low + self.word() % ((high - low) // step + 1) * step

    def chance(self, percent: int) -> bool:
        return self.word() % 100 < percent

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.word() % len(choices)]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        result = list(items)
        word = self.word
        for last in range(len(result) - 1, 0, -1):
            other = word() % (last + 1)
            result[last], result[other] = result[other], result[last]
        return result
