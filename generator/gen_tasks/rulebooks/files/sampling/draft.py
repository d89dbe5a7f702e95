"""A case that is still being changed, one slot at a time."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Self

from gen_tasks.core.draws import Draws
from gen_tasks.core.records import Json
from gen_tasks.rulebooks.base import Redraw
from gen_tasks.rulebooks.files.cases import Case, records_of
from gen_tasks.rulebooks.files.formulas.evaluation import Evaluation
from gen_tasks.rulebooks.files.formulas.values import Unworkable
from gen_tasks.rulebooks.files.sampling.layout import ABSENT, NULL, PRESENT, Layout, Slot

# The earlier values of the slots that a move changed.
Undo = list[tuple[Slot, int, range]]


class EmptyRange(Redraw):
    def __init__(self, slot: Slot) -> None:
        super().__init__(f"the bounds of {'.'.join(slot.fact)} leave no value")
        self.slot = slot


def pick(choices: range, word: int) -> int:
    """One draw in 32 takes each end of a long range, since agents slip at 0 and at a limit."""
    size = len(choices)
    if size > 32 and word < 1 << 60:
        return choices[-(word & 1)]
    return choices[word % size]


class Draft:
    __slots__ = ("_case", "_drawn", "_drawn_names", "_seen", "choices", "layout", "names", "units")

    def __init__(self, layout: Layout, choose: Callable[[Slot, range], int]) -> None:
        self.layout = layout
        self._case: Case | None = None
        self.units = units = [0] * len(layout.slots)
        self.choices = [slot.choices for slot in layout.slots]
        # Formulas see `names`. Bounds see the drawn values, which a missing field or document keeps.
        self._seen: list[Json] = [label.copy() for label in layout.labels]
        self._drawn: list[Json] = [label.copy() for label in layout.labels]
        self.names: Json = {}
        self._drawn_names: Json = {}
        for name, table in layout.policy.tables.items():
            for names, records in ((self.names, self._seen), (self._drawn_names, self._drawn)):
                names[name] = dict(
                    zip(table.rows, map(records.__getitem__, layout.records[name]), strict=True)
                )
        show = self._show
        for index, slot in enumerate(layout.slots):
            choices = slot.choices
            if not choices:
                choices = self.choices[index] = self._bounds(slot)
            units[index] = choose(slot, choices)
            show(slot)

    @classmethod
    def drawn(cls, layout: Layout, draws: Draws) -> Self:
        word = draws.word
        return cls(layout, lambda slot, choices: pick(choices, word()))

    @classmethod
    def of(cls, layout: Layout, units: Sequence[int]) -> Self:
        return cls(layout, lambda slot, choices: n if (n := units[slot.index]) in choices else choices[0])

    @classmethod
    def like(cls, layout: Layout, case: Case, draws: Draws) -> Self:
        """With an example's values, as far as it gives them and the ranges allow them."""

        def choose(slot: Slot, choices: range) -> int:
            source, name = slot.fact
            kind = layout.policy.kinds.get(source)
            records = records_of(kind, case) if kind else list(case.names[source].values())
            given = records[slot.position] if slot.position < len(records) else {}
            units = None if name else len(records)
            if name in given and not slot.value_of:
                units = ABSENT if given[name] is None else PRESENT
            elif slot.value_of and given.get(name) is not None:
                with suppress(ValueError):
                    units = slot.value_of.units(given[name])
            return units if units is not None and units in choices else pick(choices, draws.word())

        return cls(layout, choose)

    def case(self) -> Case:
        """It shares the draft's records, so it holds only until the next move."""
        if self._case is None:
            absent = [slot for slot in self.layout.optional if self.units[slot.index] == ABSENT]
            self._case = Case(self.names, frozenset([(s.fact[0], s.position, s.fact[1]) for s in absent]))
        return self._case

    def shows(self, slot: Slot) -> bool:
        """Whether the slot makes a difference to what an agent sees."""
        units, count, presence = self.units, slot.count, slot.presence
        return (count is None or slot.position < units[count.index]) and (
            presence is None or units[presence.index] > NULL
        )

    def move(self, slot: Slot, units: int) -> Undo:
        """A later field that would leave its bounds moves with them. If it cannot, nothing changes."""
        undo: Undo = [(slot, self.units[slot.index], self.choices[slot.index])]
        self.units[slot.index], self._case = units, None
        self._show(slot)
        if not slot.followers:
            return undo
        waiting = set(slot.followers)
        try:
            while waiting:
                follower = min(waiting, key=lambda one: one.index)
                waiting.remove(follower)
                if self._follow(follower, undo):
                    waiting.update(follower.followers)
        except EmptyRange:
            self.revert(undo)
            return []
        return undo

    def revert(self, undo: Undo) -> None:
        for slot, units, choices in undo:
            self.units[slot.index], self.choices[slot.index] = units, choices
            self._show(slot)

    def _follow(self, slot: Slot, undo: Undo) -> bool:
        units, before, after = self.units[slot.index], self.choices[slot.index], self._bounds(slot)
        undo.append((slot, units, before))
        self.choices[slot.index] = after
        if units in after:
            return False
        self.units[slot.index] = after[before.index(units) % len(after)]
        self._show(slot)
        return True

    def _bounds(self, slot: Slot) -> range:
        field, run = slot.value_of, Evaluation(self._drawn_names | self._drawn[slot.record], {})
        assert field is not None
        try:
            choices: range = run.value(lambda run: field.between(*[end.compute(run) for end in field.ends]))
        except Unworkable:
            raise EmptyRange(slot) from None
        if not choices:
            raise EmptyRange(slot)
        return choices

    def _show(self, slot: Slot) -> None:
        units, (source, name) = self.units[slot.index], slot.fact
        value: Any
        if slot.value_of:
            value = self._drawn[slot.record][name] = slot.value_of.value(units)
            missing = slot.presence and self.units[slot.presence.index] <= NULL
            self._seen[slot.record][name] = None if missing else value
        elif name:
            self._seen[slot.record][name] = self._drawn[slot.record].get(name) if units > NULL else None
        elif slot.choices[-1] > 1:
            records = self.layout.records[source][:units]
            self.names[source] = [self._seen[record] for record in records]
            self._drawn_names[source] = [self._drawn[record] for record in records]
        else:
            [record] = self.layout.records[source]
            self.names[source] = self._seen[record] if units else None
            self._drawn_names[source] = self._drawn[record]
