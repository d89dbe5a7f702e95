"""People and employers, drawn from sorted pools. Faker builds the pools, and never runs for a task."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import orjson

from gen_tasks.core.draws import Draws
from gen_tasks.core.resources import TEMPLATES

Pools = Mapping[str, Sequence[str]]

DEFAULT_LOCALE = "en_US"


class Person(NamedTuple):
    name: str
    first_name: str
    last_name: str
    number: str
    job: str
    gender: str  # "female" or "male". In some locales, last names depend on it too.


def load_pools(locale: str | None) -> tuple[str, dict[str, list[str]]]:
    """The locale's standard spelling, and its pools: committed for the default, else built now."""
    locale = (locale or DEFAULT_LOCALE).replace("-", "_")
    if locale == DEFAULT_LOCALE:
        return locale, orjson.loads((TEMPLATES / "office" / "pools" / f"{locale}.json").read_bytes())
    from gen_tasks.rulebooks.office.pools import build_pools

    return locale, build_pools(locale)


def _person(pools: Pools, first: str, last: str, number: str, job: str, gender: str) -> Person:
    name = pools["name_format"][0].replace("{first}", first).replace("{last}", last)
    return Person(name, first, last, number, job, gender)


def draw_person(pools: Pools, draws: Draws) -> Person:
    gender = draws.pick(("female", "male"))
    # The last digits are drawn anew, since the pool is too small to give everyone their own number.
    number = f"{draws.pick(pools['employee_numbers'])[:-3]}{draws.below(1000):03d}"
    first, last = draws.pick(pools[f"{gender}_first_names"]), draws.pick(pools[f"{gender}_last_names"])
    return _person(pools, first, last, number, draws.pick(pools["job_titles"]), gender)


def draw_namesake(pools: Pools, person: Person, draws: Draws) -> Person:
    """Someone easily taken for `person`: the same last name, a neighbouring first name, one digit changed."""
    firsts = pools[f"{person.gender}_first_names"]
    place = firsts.index(person.first_name)
    first = firsts[place - 1 if place == len(firsts) - 1 or (place and draws.chance(50)) else place + 1]
    digit = len(person.number) - draws.between(1, 3)
    changed = (int(person.number[digit]) + draws.between(1, 9)) % 10
    number = f"{person.number[:digit]}{changed}{person.number[digit + 1 :]}"
    return _person(pools, first, person.last_name, number, draws.pick(pools["job_titles"]), person.gender)


def draw_others(pools: Pools, count: int, besides: Sequence[Person], draws: Draws) -> list[Person]:
    """People unlike each other and `besides` in first name and number, if the pools allow it."""
    people = list(besides)
    for _ in range(count):
        for _ in range(50):
            person = draw_person(pools, draws)
            start, number = person.first_name[:3], person.number
            if all(start != other.first_name[:3] and number != other.number for other in people):
                break
        people.append(person)
    return people[len(besides) :]
