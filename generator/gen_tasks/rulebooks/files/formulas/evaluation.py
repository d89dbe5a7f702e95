"""A compiled formula, and the working out of formulas on one case."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from gen_tasks.rulebooks.files.formulas.syntax import Node
from gen_tasks.rulebooks.files.formulas.values import Type, Unworkable

MAX_OPERATIONS = 100_000
MISSING = "meets a missing value"
# Levels of formulas within formulas that may be open at once, well below Python's limit on recursion.
_MAX_OPEN_LEVELS = 120

# A document's or table's name, and a field's. The field "" stands for how many such documents there are.
Fact = tuple[str, str]
Compute = Callable[["Evaluation"], Any]


@dataclass(slots=True, eq=False)
class Term:
    """A node that passed the type check, with the function that computes it."""

    node: Node
    type: Type
    compute: Compute
    parts: tuple["Term", ...] = ()
    reads: frozenset[Fact] = frozenset()  # directly, or through steps
    size: int = 1
    height: int = 1
    variable: int = 0  # the key under which a comprehension keeps its current item


class _Deferred(Exception):
    """Names a step that must be worked out from the top, because too many others are waiting for it."""


_FAULTS = (TypeError, AttributeError, ArithmeticError, LookupError, ValueError)


def _unworkable(error: Exception, step: str) -> Unworkable:
    """Types are checked on loading, so Python's errors here can only mean these things."""
    if isinstance(error, TypeError | AttributeError):
        return Unworkable(MISSING, "Test it with 'is None' first, or add a blocker for it", step)
    if isinstance(error, ZeroDivisionError):
        return Unworkable("divides by zero", "Test the divisor first, or rule that out under 'require'", step)
    if isinstance(error, KeyError):
        return Unworkable(f"needs {error}, which is not there", "Add it, or test for it first", step)
    if isinstance(error, IndexError):
        remedy = "Test the list's len first, or give min or max a default"
        return Unworkable("takes an item that its list does not have", remedy, step)
    return Unworkable("has a date outside the calendar, or a step of 0", "Narrow the fields' ranges", step)


class Evaluation(dict[Any, Any]):
    """The values of one case by name. A step is worked out when first needed, so their order is a trace."""

    __slots__ = ("_open", "operations", "steps")

    def __init__(self, names: Mapping[str, Any], steps: Mapping[str, Term]) -> None:
        self.update(names)
        self.steps = steps
        self.operations = self._open = 0

    def __missing__(self, name: str) -> Any:
        step, before = self.steps[name], self._open
        if before > _MAX_OPEN_LEVELS:
            raise _Deferred(name)
        self._open = before + step.height + 1
        try:
            self.count(step.size)
            value = self[name] = step.compute(self)
        except _FAULTS as error:
            raise _unworkable(error, name) from None
        except Unworkable as error:
            error.step = error.step or name
            raise
        finally:
            self._open = before
        return value

    def count(self, operations: int) -> None:
        self.operations += operations
        if self.operations > MAX_OPERATIONS:
            raise Unworkable(
                f"is over the limit of {MAX_OPERATIONS:,} operations a case", "Shorten its lists"
            )

    def value(self, compute: Compute) -> Any:
        """The way in for all callers. It raises only `Unworkable`."""
        waiting: list[str] = []
        while True:
            try:
                if not waiting:
                    return compute(self)
                self[waiting[-1]]
                waiting.pop()
            except _Deferred as deferred:
                waiting.append(deferred.args[0])
            except _FAULTS as error:
                raise _unworkable(error, "") from None
