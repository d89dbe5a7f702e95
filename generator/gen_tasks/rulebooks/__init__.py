"""The rulebooks. Each folder here whose `rulebook.py` defines `RULEBOOK` is one."""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from gen_tasks.core.errors import one_of
from gen_tasks.rulebooks.base import Rulebook

AnyRulebook = Rulebook[Any]


def rulebook_names() -> list[str]:
    return sorted(path.parent.name for path in Path(__file__).parent.glob("*/rulebook.py"))


@cache
def get_rulebook(name: str) -> AnyRulebook:
    one_of("rulebook", name, rulebook_names())
    rulebook: AnyRulebook = import_module(f"{__name__}.{name}.rulebook").RULEBOOK
    return rulebook
