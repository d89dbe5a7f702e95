"""Finding equal values among millions, at 12 bytes each."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterator

_BUCKETS = 256


class DuplicateFinder:
    """Keeps each value's hash with a number, such as its line. Buckets are searched one at a time."""

    def __init__(self) -> None:
        self._buckets = [(array("q"), array("I")) for _ in range(_BUCKETS)]

    def add(self, value: Hashable, number: int) -> None:
        digest = hash(value)
        digests, numbers = self._buckets[digest % _BUCKETS]
        digests.append(digest)
        numbers.append(number)

    def repeats(self) -> Iterator[list[int]]:
        """The numbers of each value that was added more than once, in the order added."""
        for digests, numbers in self._buckets:
            if len(set(digests)) < len(digests):
                groups = defaultdict(list)
                for digest, number in zip(digests, numbers, strict=True):
                    groups[digest].append(number)
                yield from (group for group in groups.values() if len(group) > 1)
