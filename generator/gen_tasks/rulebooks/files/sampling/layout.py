"""The choices that make up a case, in the order in which they are drawn."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from gen_tasks.rulebooks.files.fields import Field
from gen_tasks.rulebooks.files.formulas.evaluation import Fact
from gen_tasks.rulebooks.files.policy import Policy

# An optional field is absent in one draw of ten, and null in another.
ABSENT, NULL, PRESENT = 0, 1, 2
_PRESENCE = range(10)


@dataclass(slots=True, eq=False)
class Slot:
    """One whole number of a case: a document's count, whether a field is present, or a field's value."""

    index: int
    fact: Fact
    choices: range  # empty if the field's bounds are formulas
    record: int = -1  # its row or document, among all that a case can have
    position: int = 0  # of that record in its table or kind
    value_of: Field | None = None
    count: "Slot | None" = None  # decides whether its document is in the case
    presence: "Slot | None" = None
    followers: list["Slot"] = field(default_factory=list)  # the later slots whose bounds use it


class Layout:
    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.slots: list[Slot] = []
        self.labels: list[dict[str, str]] = []  # what each record holds before its fields
        self.records: dict[str, list[int]] = defaultdict(list)  # by table or kind
        self._by_fact: dict[Fact, list[Slot]] = defaultdict(list)
        for name, table in policy.tables.items():
            for row, fields in table.rows.items():
                self._add_record(name, {"reference": row}, fields, None)
        for name, kind in policy.kinds.items():
            count = self._add((name, ""), kind.counts)
            for position in range(kind.counts[-1]):
                self._add_record(name, kind.label(position), kind.fields, count)
        self.optional = [slot.presence for slot in self.slots if slot.presence]
        # The steps and blockers whose values a change to each fact can outdate.
        self.readers = {
            fact: [name for name, term in policy.terms.items() if fact in term.reads]
            for fact in self._by_fact
        }
        self.slots_of = cache(self._slots_of)

    def _add(self, fact: Fact, choices: range) -> Slot:
        slot = Slot(len(self.slots), fact, choices)
        self.slots.append(slot)
        self._by_fact[fact].append(slot)
        return slot

    def _add_record(
        self, source: str, label: dict[str, str], fields: dict[str, Field], count: Slot | None
    ) -> None:
        record, position = len(self.labels), len(self.records[source])
        self.labels.append(label)
        self.records[source].append(record)
        for name, declared in fields.items():
            presence = self._add((source, name), _PRESENCE) if declared.optional else None
            slot = self._add((source, name), declared.fixed)
            slot.value_of, slot.presence = declared, presence
            for one in filter(None, (presence, slot)):
                one.record, one.position, one.count = record, position, count
            for fact in {fact for end in declared.ends for fact in end.reads}:
                for earlier in self._by_fact[fact]:
                    other_document = count is not None and earlier.count is count and earlier.record != record
                    if earlier is not slot and not other_document:
                        earlier.followers.append(slot)

    def _slots_of(self, facts: Iterable[Fact]) -> list[Slot]:
        """Those of these facts that are not constants."""
        found = (slot for fact in facts for slot in self._by_fact.get(fact, ()) if len(slot.choices) != 1)
        return sorted(found, key=lambda slot: slot.index)
