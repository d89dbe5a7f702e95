"""Names for a case's people, who are abstract until now."""

from collections.abc import Iterator, Mapping, Sequence

from gen_tasks.core.draws import Draws
from gen_tasks.rulebooks.annual.facts import Case, namesake_of
from gen_tasks.rulebooks.annual.letters import Delegation

NAMES_FILE = "names.yaml"
CLERK = "Clerk of the Court"


def officers_of(case: Case) -> list[str]:
    holders = (letter.holder for letter in case.letters if isinstance(letter, Delegation))
    return list(dict.fromkeys((case.director, case.registrar, *holders)))


def plain_names(case: Case, lists: Mapping[str, Sequence[str]], draws: Draws) -> dict[str, str]:
    """Given names come in pairs that look alike. Only namesakes share both a pair and a family name."""
    pairs = [pair.split("/") for pair in lists["given"]]

    def lookalikes() -> Iterator[list[str]]:
        taken = set()
        while True:
            pair, family = draws.pick(pairs), draws.pick(lists["family"])
            if (pair[0], family) not in taken:
                taken.add((pair[0], family))
                yield [f"{given} {family}" for given in draws.shuffled(pair)]

    names: dict[str, str] = {}
    fresh = lookalikes()
    for employee in case.contracts:
        if employee not in names:
            names[employee], names[namesake_of(employee)] = next(fresh)
    return names | {officer: next(fresh)[0] for officer in officers_of(case)}
