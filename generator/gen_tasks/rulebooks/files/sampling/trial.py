"""A draft on trial: moves that can be taken back, and the values of formulas after each."""

from collections.abc import Collection
from typing import Any

from gen_tasks.core.draws import Draws
from gen_tasks.rulebooks.files.formulas.evaluation import Compute, Evaluation, Term
from gen_tasks.rulebooks.files.formulas.values import Number, Unworkable
from gen_tasks.rulebooks.files.sampling.draft import Draft, Undo, pick
from gen_tasks.rulebooks.files.sampling.layout import Slot

_UNWORKABLE = object()


class Trial:
    def __init__(self, draft: Draft, draws: Draws, movable: Collection[Slot] | None = None) -> None:
        self.draft, self.draws = draft, draws
        self.operations = 0
        self.steps = draft.layout.policy.terms
        self.items: list[tuple[int, Compute, int]] = []  # the item at which each open comprehension stands
        self._movable = movable
        self._run = Evaluation(draft.names, self.steps)
        self._truths: dict[Term, bool | None] = {}  # since the last move

    def value(self, compute: Compute, otherwise: Any = None) -> Any:
        run = self._run
        run.operations = 0
        try:
            for variable, items, position in self.items:
                run[variable] = run.value(items)[position]
            return run.value(compute)
        except (Unworkable, IndexError):
            return otherwise
        finally:
            self.operations += run.operations + 10

    def truth(self, term: Term) -> bool | None:
        """None if it cannot be worked out."""
        if self.items or term not in self._truths:
            value = self.value(term.compute, _UNWORKABLE)
            self._truths[term] = None if value is _UNWORKABLE else bool(value)
        return self._truths[term]

    def gap(self, term: Term) -> Number | None:
        """The left side of a comparison less its right."""
        left, right = term.parts
        return self.value(lambda run: left.compute(run) - right.compute(run))

    def slots(self, term: Term) -> list[Slot]:
        """Those that can change the term, in a random order."""
        shows, movable = self.draft.shows, self._movable
        slots = self.draft.layout.slots_of(term.reads)
        return self.draws.shuffled([s for s in slots if (movable is None or s in movable) and shows(s)])

    def move(self, slot: Slot, units: int) -> Undo:
        undo = self.draft.move(slot, units)
        self._forget(undo)
        return undo

    def redraw(self, slot: Slot) -> Undo:
        return self.move(slot, pick(self.draft.choices[slot.index], self.draws.word()))

    def revert(self, undo: Undo) -> None:
        self.draft.revert(undo)
        self._forget(undo)

    def _forget(self, moved: Undo) -> None:
        """Steps that the move cannot have changed keep their values, which halves the work."""
        run, draft = self._run, self.draft
        self._truths.clear()
        for slot, _, _ in moved:
            source = slot.fact[0]
            run[source] = draft.names[source]
            for name in draft.layout.readers[slot.fact]:
                run.pop(name, None)

    def may_move(self, slot: Slot) -> bool:
        return self._movable is None or slot in self._movable
