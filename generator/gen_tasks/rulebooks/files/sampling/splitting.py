"""What decides a case's split: each row, all rows together, or the whole case."""

from contextlib import suppress
from hashlib import sha256
from math import prod

from gen_tasks.core.draws import Draws
from gen_tasks.core.records import Json
from gen_tasks.rulebooks.files.cases import Case, identity
from gen_tasks.rulebooks.files.sampling.draft import Draft, EmptyRange
from gen_tasks.rulebooks.files.sampling.layout import Layout, Slot

# With fewer, a model could learn a split's rows by heart.
MIN_ROW_VALUES = 1_000_000


class Splitting:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        choices = self._typical_choices()
        in_rows = [s for s in layout.slots if s.value_of and not s.count and len(choices[s.index]) > 1]
        rows: dict[int, list[Slot]] = {}
        for slot in in_rows:
            rows.setdefault(slot.record, []).append(slot)

        def enough(slots: list[Slot]) -> bool:
            return prod(len(choices[slot.index]) for slot in slots) >= MIN_ROW_VALUES

        # The slots that are hashed together. Without any, the whole case is.
        self.groups: list[list[Slot]] = []
        self.basis = "the whole case"
        if rows and all(map(enough, rows.values())):
            self.groups, self.basis = list(rows.values()), "each reference row"
        elif enough(in_rows):
            self.groups, self.basis = [in_rows], "the reference rows together"

    def _typical_choices(self) -> list[range]:
        """A range whose bounds are formulas counts with its median size."""
        drafts, draws = [], Draws(b"sizes")
        for _ in range(15 if any(not slot.choices for slot in self._layout.slots if not slot.count) else 0):
            with suppress(EmptyRange):
                drafts.append(Draft.drawn(self._layout, draws).choices)
        typical = [sorted(sizes, key=len)[len(drafts) // 2] for sizes in zip(*drafts, strict=True)]
        return typical or [slot.choices for slot in self._layout.slots]

    def numbers(self, names: Json, group: list[Slot]) -> tuple[int, ...]:
        """What `split_of` takes."""
        labels = self._layout.labels
        return tuple(
            [
                -1 if value is None else slot.value_of.units(value)
                for slot in group
                if slot.value_of
                for value in [names[slot.fact[0]][labels[slot.record]["reference"]][slot.fact[1]]]
            ]
        )

    def hashed(self, case: Case) -> list[tuple[int, ...]]:
        if self.groups:
            return [self.numbers(case.names, group) for group in self.groups]
        digest = sha256(identity(self._layout.policy, case).encode()).digest()
        return [(int.from_bytes(digest[:8]),)]
