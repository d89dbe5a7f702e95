"""How a mistake is declared."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from gen_tasks.rulebooks.annual.mistakes.misreadings import Misreading
from gen_tasks.rulebooks.annual.oracle.earnings import RunView
from gen_tasks.rulebooks.annual.oracle.replay import Oracle
from gen_tasks.rulebooks.base import Mistake

HowT = TypeVar("HowT", bound=Any)

# The levels whose built-in scenarios promise to expose a mistake. Other levels may do so by chance.
L1_L3, L2_L3, L2, L3 = (1, 3), (2, 3), (2,), (3,)
L1_UP, L4_UP, L5_UP = (tuple(range(first, 11)) for first in (1, 4, 5))
OFFICE = ()  # any level, but in office style only


class Definition(NamedTuple):
    mistake: Mistake
    misread: Misreading | None = None
    view: type[RunView] = RunView
    oracle: type[Oracle] = Oracle


class Registry(dict[str, Definition]):
    def add(self, name: str, summary: str, levels: tuple[int, ...]) -> Callable[[HowT], HowT]:
        """Register a subclass of `RunView` or `Oracle` that does one step wrongly, or a misreading."""
        mistake = Mistake(summary, levels == OFFICE, levels)

        def register(how: HowT) -> HowT:
            role = (
                "misread" if not isinstance(how, type) else "view" if issubclass(how, RunView) else "oracle"
            )
            self[name] = Definition(mistake, **{role: how})
            return how

        return register
