"""Which split owns a reference row."""

from functools import lru_cache
from hashlib import sha256
from itertools import starmap

SPLITS = ("train", "dev", "test", "heldout")


@lru_cache(maxsize=4096)
def number_hash(position: int, number: int) -> int:
    return sha256(b"%d:%d" % (position, number)).digest()[0]


def split_of(numbers: tuple[int, ...]) -> str:
    """The hash is unkeyed, so a row has the same owner under every seed and secret.

    It is a sum over the numbers, so that a sampler can choose the last one to land in its split.
    """
    return SPLITS[sum(starmap(number_hash, enumerate(numbers))) % len(SPLITS)]
