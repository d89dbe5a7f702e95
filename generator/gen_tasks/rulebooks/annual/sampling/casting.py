"""Which mechanisms a case has, and to which employee each happens."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gen_tasks.core.draws import Draws
from gen_tasks.rulebooks.annual.sampling.levels import Level
from gen_tasks.rulebooks.annual.sampling.mechanisms import ANY_NUMBER, MECHANISMS, ONCE

# The employee whose story the template tells. Last in line, so that everyone else can lead a peg.
LEAD = -1

_RANKS = {name: rank for rank, name in enumerate(MECHANISMS)}


class Part(NamedTuple):
    mechanism: str
    employee: int  # a place among those asked about


class Cast(NamedTuple):
    parts: list[Part]  # in the order of building
    required: list[str]  # these must change the answer


def cast(draws: Draws, level: Level, employees: int, named: Sequence[str], filler: bool) -> Cast:
    required = list(dict.fromkeys(named))
    parts = [Part(name, employees - 1) for name in required]
    if filler:
        for group in level.core:
            if not any(name in required for name in group):
                required.append(draws.pick(group))
                parts.append(Part(required[-1], draws.below(employees)))
        candidates = _candidates(draws, level, employees)
        while len(parts) < level.stories:
            if _fits(part := next(candidates), parts, employees):
                parts.append(part)
    return Cast(sorted(parts, key=lambda part: _RANKS[part.mechanism]), required)


def _candidates(draws: Draws, level: Level, employees: int) -> Iterator[Part]:
    """Every mechanism in turn, round after round."""
    names = [name for name, mechanism in MECHANISMS.items() if mechanism.since <= level.number]
    if level.number >= 3:
        names = [name for name in names if draws.chance(MECHANISMS[name].chance)]
    while True:
        yield from (Part(name, draws.below(employees)) for name in draws.shuffled(names))


def _fits(part: Part, parts: list[Part], employees: int) -> bool:
    repeats = MECHANISMS[part.mechanism].repeats
    if repeats == ONCE:
        return all(other.mechanism != part.mechanism for other in parts)
    return (repeats == ANY_NUMBER and employees > 1) or part not in parts
