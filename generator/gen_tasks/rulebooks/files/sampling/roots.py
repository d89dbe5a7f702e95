"""Finding where a function of one whole number crosses zero, or meets a remainder, in few calls."""

from collections.abc import Callable
from math import gcd, lcm

from gen_tasks.rulebooks.files.formulas.values import Number

_MAX_PROBES = 6


def _secant(seen: dict[int, Number], first: int, second: int) -> int:
    return second - int(seen[second] * (second - first) // (seen[second] - seen[first]))


def approach(
    gap: Callable[[int], Number | None], start: int, at_start: Number, last: int
) -> dict[int, Number]:
    """The gap at each point that was tried, from 0 to `last`. Those next to a crossing are among them.

    Formulas are mostly piecewise linear, so a secant often lands on the crossing at once.
    """
    seen = {start: at_start}
    stride = max(1, last // 64)
    near, far = start, start + stride if start + stride <= last else start - stride
    for _ in range(_MAX_PROBES if at_start else 0):
        if (found := gap(far)) is None:
            break
        seen[far] = found
        if found * at_start <= 0:
            return _narrow(gap, seen, near, far)
        guesses = [] if found == seen[near] else [min(max(_secant(seen, near, far), 0), last)]
        untried = [point for point in (*guesses, last, 0) if point not in seen]
        if not untried:
            break
        near, far = far, untried[0]
    return seen


def _narrow(
    gap: Callable[[int], Number | None], seen: dict[int, Number], near: int, far: int
) -> dict[int, Number]:
    """The gap has its first sign at `near`, and has left it at `far`."""
    turn = 0
    while seen[far] and abs(far - near) > 1:
        turn += 1
        # Bisection takes every other turn, since secants crawl beside a kink.
        guess = (near + far) // 2 if turn > 2 and turn % 2 else _secant(seen, near, far)
        middle = min(max(guess, min(near, far) + 1), max(near, far) - 1)
        if (found := gap(middle)) is None:
            break
        seen[middle] = found
        near, far = (middle, far) if found * seen[near] > 0 else (near, middle)
    return seen


def steps_to_remainder(shortfall: Number, slope: Number, modulus: Number) -> list[int]:
    """The two nearest k for which k * slope leaves the same remainder as `shortfall`, if there are any."""
    scale = lcm(shortfall.denominator, slope.denominator, modulus.denominator)
    wanted, step, size = (int(one * scale) for one in (shortfall, slope, abs(modulus)))
    shared = gcd(step, size)
    if not size or wanted % shared:
        return []
    period = size // shared
    forward = wanted // shared * pow(step // shared, -1, period) % period
    return sorted([forward, forward - period], key=abs)
