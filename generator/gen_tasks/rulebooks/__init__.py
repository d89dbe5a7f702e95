"""Finding a rulebook by name: a built-in one, or one that an installed package offers."""

from functools import cache
from importlib import import_module
from typing import Any

from gen_tasks.core.errors import GenTasksError, UsageError, clip, one_of
from gen_tasks.rulebooks.base import Rulebook

AnyRulebook = Rulebook[Any]

BUILT_IN = {
    "annual": "gen_tasks.rulebooks.annual.rulebook:Annual",
    "monthly": "gen_tasks.rulebooks.monthly.rulebook:Monthly",
}


def known_rulebooks() -> dict[str, str]:
    """Where each one's class is, by name."""
    from importlib.metadata import entry_points  # slow to import, and built-in names never need it

    return {point.name: point.value for point in entry_points(group="gen_tasks.rulebooks")} | BUILT_IN


def is_rulebook(name: str) -> bool:
    return name in BUILT_IN or name in known_rulebooks()


def get_rulebook(name: str, version: int | None = None, needed_by: object = None) -> AnyRulebook:
    """By default at its latest version. `needed_by` is the stored file that names it, for errors."""
    if needed_by and not is_rulebook(name):
        raise GenTasksError(f"{needed_by} needs the rulebook {clip(name)}, which this gen-tasks lacks")
    cls = _class_of(name)
    if version is not None and (type(version) is not int or version < 1):
        raise UsageError(f"the sampler version must be a whole number from 1, not {clip(version)}")
    if version and version > cls.latest_version:
        raise GenTasksError(
            f"{needed_by or 'this'} needs sampler {version} of the {name} rulebook. Upgrade gen-tasks"
        )
    return _instance(cls, version or cls.latest_version)


@cache
def _class_of(name: str) -> type[AnyRulebook]:
    known = BUILT_IN if name in BUILT_IN else known_rulebooks()
    module, _, attribute = known[one_of("rulebook", name, sorted(known))].partition(":")
    cls: type[AnyRulebook] = getattr(import_module(module), attribute)
    return cls


@cache
def _instance(cls: type[AnyRulebook], version: int) -> AnyRulebook:
    return cls(version)
