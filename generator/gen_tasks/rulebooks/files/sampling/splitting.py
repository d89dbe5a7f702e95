"""What decides a case's split: each row, all rows together, or the whole case."""

from contextlib import suppress
from hashlib import sha256
from math import prod

from gen_tasks.core.draws import Draws
from gen_tasks.core.splits import split_of
from gen_tasks.rulebooks.files.cases import Case, identity
from gen_tasks.rulebooks.files.sampling.draft import Draft, EmptyRange
from gen_tasks.rulebooks.files.sampling.layout import Layout, Slot

# With fewer, a model could learn a split's rows by heart.
MIN_ROW_VALUES = 1_000_000
_MAX_REDRAWS, _REDRAWS_OF_ONE = 48, 8
_MISSING = -1


class Splitting:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        choices = self._typical_choices()
        in_rows = [s for s in layout.slots if s.value_of and not s.count and len(choices[s.index]) > 1]
        # A repeated choice has two positions, so a case would not tell which was drawn.
        in_rows = [
            s for s in in_rows if s.value_of and len(set(s.value_of.choices)) == len(s.value_of.choices)
        ]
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

    def hashed(self, case: Case) -> list[tuple[int, ...]]:
        """What `split_of` takes, once for each group."""
        if not self.groups:
            return [(int.from_bytes(sha256(identity(self._layout.policy, case).encode()).digest()[:8]),)]
        return [tuple([self._units(case, slot) for slot in group]) for group in self.groups]

    def _units(self, case: Case, slot: Slot) -> int:
        table, name = slot.fact
        value = case.names[table][self._layout.labels[slot.record]["reference"]][name]
        return slot.value_of.units(value) if slot.value_of and value is not None else _MISSING

    def owns(self, split: str, draft: Draft) -> bool:
        return all(self._split_of(draft, group) == split for group in self.groups or [[]])

    def _split_of(self, draft: Draft, group: list[Slot]) -> str:
        if not group:
            return split_of(self.hashed(Case(draft.names))[0])
        units = draft.units
        return split_of(
            tuple([_MISSING if s.presence and not draft.shows(s) else units[s.index] for s in group])
        )

    def enter(self, split: str, draft: Draft, draws: Draws) -> bool:
        """Redraw values until the draft hashes to the split. Returns False if it already did."""
        changed = False
        for group in self.groups or [[]]:
            for turn in range(_MAX_REDRAWS):
                if self._split_of(draft, group) == split:
                    break
                # Keeping to one field for a while disturbs the fewest conditions.
                if turn % _REDRAWS_OF_ONE == 0:
                    slots = group or [s for s in self._layout.slots if s.value_of and draft.shows(s)]
                    slot, changed = draws.pick(slots or self._layout.slots), True
                draft.move(slot, draws.pick(draft.choices[slot.index]))
        return changed
