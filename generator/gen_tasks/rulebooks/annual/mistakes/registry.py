"""How a named mistake is declared."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from gen_tasks.rulebooks.annual.mistakes import misreadings as read
from gen_tasks.rulebooks.annual.oracle.earnings import RunView
from gen_tasks.rulebooks.annual.oracle.replay import Oracle
from gen_tasks.rulebooks.base import Mistake

# The levels whose built-in scenarios promise to expose a mistake. Other levels may do so by chance.
L1_L3, L2_L3, L2, L3 = (1, 3), (2, 3), (2,), (3,)
L1_UP, L4_UP, L5_UP = (tuple(range(first, 11)) for first in (1, 4, 5))
OFFICE = ()  # any level, but in office style only


class Method(NamedTuple):
    misread: read.Misreading | None
    view: type[RunView] | None  # None for a late mistake
    oracle: type[Oracle] = Oracle


MISTAKES: dict[str, Mistake] = {}
METHODS: dict[str, Method] = {}


def _mistake(
    is_early: bool, name: str, summary: str, levels: tuple[int, ...], misread: read.Misreading | None = None
) -> Callable[[Any], Any]:
    """Register `misread`, or else what this decorates."""

    def register(how: Any) -> Any:
        MISTAKES[name] = Mistake(summary, levels == OFFICE, levels)
        if isinstance(how, type):
            METHODS[name] = Method(None, how) if is_early else Method(None, None, how)
        else:
            METHODS[name] = Method(how, RunView if is_early else None)
        return how

    if misread:
        register(misread)
    return register


# An early mistake can change earnings: it is a subclass of `RunView`, or a misreading. A late one
# cannot, so it reuses the right answer's work on A3 to A8: it is a subclass of `Oracle`, or a misreading.
early, late = partial(_mistake, True), partial(_mistake, False)
