"""Building the pools of names with Faker. Run this module with en_US to print the committed ones."""

import re
import sys
import warnings
from collections.abc import Callable
from typing import Any

from faker import Faker
from faker.config import AVAILABLE_LOCALES

from gen_tasks.core.errors import one_of
from gen_tasks.core.files import json_file

_TRIES = 1500
# Anything that could be taken for an amount, a table's bar or a slot of the grammar.
_UNUSABLE = re.compile(r"[\d|{}\n]")
# Faker's English list has fragments of titles.
_ODD_JOB = re.compile(r"\b(copy|sub|land|make|best boy|gaffer|emeritus|mudlogger)$", re.IGNORECASE)


def build_pools(locale: str) -> dict[str, list[str]]:
    one_of("locale", locale, AVAILABLE_LOCALES)
    with warnings.catch_warnings(action="ignore"):  # Faker warns of a deprecated locale, which still works
        fake = Faker(locale, use_weighting=False)
    _sort_word_lists(fake)
    fake.seed_instance(0)
    return {
        "name_format": [_name_format(fake)],
        "female_first_names": _pool(fake.first_name_female, 200),
        "female_last_names": _pool(fake.last_name_female, 200),
        "male_first_names": _pool(fake.first_name_male, 200),
        "male_last_names": _pool(fake.last_name_male, 200),
        "employers": _pool(fake.company, 200),
        "job_titles": _pool(lambda: _job_title(fake), 150) or ["Clerk"],
        "employee_numbers": sorted(
            {fake.bothify("??-%####", letters="ABCDEFGHKMNPRSTW") for _ in range(400)}
        ),
    }


def _job_title(fake: Faker) -> str:
    """Empty for titles such as "Engineer, mining", which read badly in a sentence."""
    job = fake.job()
    return job if re.fullmatch(r"[^,/()]{2,36}", job) and not _ODD_JOB.search(job) else ""


def _sort_word_lists(fake: Faker) -> None:
    """Some locales make their lists from sets, whose order changes with the hash seed."""
    for provider in fake.get_providers():
        for name in dir(type(provider)):
            words: Any = getattr(type(provider), name)
            is_names = "name" in name and isinstance(words, list | tuple | set | dict)
            if is_names and all(isinstance(word, str) for word in words):
                setattr(provider, name, tuple(sorted(words)))


def _pool(make: Callable[[], str], size: int) -> list[str]:
    found: set[str] = set()
    for _ in range(_TRIES):
        word = re.sub(r"\bMc([a-z])", lambda match: f"Mc{match[1].upper()}", " ".join(make().split()))
        if word and not _UNUSABLE.search(word):
            found.add(word)
        if len(found) == size:
            break
    return sorted(found)


def _name_format(fake: Faker) -> str:
    """The order and spacing of names in the locale, such as family name first."""
    provider: Any = next(one for one in fake.get_providers() if hasattr(one, "first_name_female"))
    own = next(iter(provider.formats))
    if not 0 <= own.find("{{last_name") < own.find("{{first_name"):
        return "{first} {last}"
    return "{last} {first}" if " " in own else "{last}{first}"


if __name__ == "__main__":
    sys.stdout.buffer.write(json_file(build_pools(sys.argv[1])))
