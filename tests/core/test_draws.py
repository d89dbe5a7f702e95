from collections import Counter
from hashlib import shake_128

from gen_tasks.core.draws import Draws


def test_the_stream_is_shake_128_in_little_endian_words():
    draws = Draws(b"key", "label")
    words = [draws.word() for _ in range(43)]
    assert words[0] == int.from_bytes(shake_128(b"keylabel/0").digest(8), "little")
    assert words[42] == int.from_bytes(shake_128(b"keylabel/1").digest(8), "little")


def test_between_reaches_both_ends_evenly():
    draws = Draws(b"even")
    counts = Counter(draws.between(10, 30, 5) for _ in range(10_000))
    assert sorted(counts) == [10, 15, 20, 25, 30]
    assert all(1850 < count < 2150 for count in counts.values())


def test_every_order_is_as_likely():
    draws = Draws(b"orders")
    counts = Counter(tuple(draws.shuffled("abc")) for _ in range(6000))
    assert len(counts) == 6
    assert all(880 < count < 1120 for count in counts.values())
