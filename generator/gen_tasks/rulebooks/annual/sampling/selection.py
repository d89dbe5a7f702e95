"""Which mechanisms a case has, and to which employee each happens."""

from collections.abc import Iterator

from gen_tasks.core.draws import Draws
from gen_tasks.rulebooks.annual.sampling.levels import Level
from gen_tasks.rulebooks.annual.sampling.mechanisms import ANY_NUMBER, MECHANISMS, ONCE

Use = tuple[str, int]  # a mechanism, and the employee's place among those asked about


def choose_mechanisms(
    draws: Draws, level: Level, employees: int, named: list[str], filler: bool
) -> tuple[list[Use], list[str]]:
    """The uses in the order of building, and the mechanisms that must change the answer."""
    required = list(dict.fromkeys(named))
    # A template's mechanisms go to the last employee, whose salary can be pegged to any other's.
    uses = [(name, employees - 1) for name in required]
    if filler:
        for group in level.core:
            if not any(name in required for name in group):
                required.append(draws.pick(group))
                uses.append((required[-1], draws.below(employees)))
        candidates = _candidates(draws, level, employees)
        while len(uses) < level.uses:
            if _fits(use := next(candidates), uses, employees):
                uses.append(use)
    return [use for name in MECHANISMS for use in uses if use[0] == name], required


def _candidates(draws: Draws, level: Level, employees: int) -> Iterator[Use]:
    """Every mechanism in turn, round after round."""
    names = [name for name, mechanism in MECHANISMS.items() if mechanism.since <= level.number]
    if level.number >= 3:
        names = [name for name in names if draws.chance(MECHANISMS[name].chance)]
    while True:
        yield from ((name, draws.below(employees)) for name in draws.shuffled(names))


def _fits(use: Use, uses: list[Use], employees: int) -> bool:
    repeats = MECHANISMS[use[0]].repeats
    if repeats == ONCE:
        return use[0] not in dict(uses)
    return (repeats == ANY_NUMBER and employees > 1) or use not in uses
