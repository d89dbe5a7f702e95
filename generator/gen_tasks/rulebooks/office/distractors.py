"""What a task's distractors say. Each rulebook's office/wording.yaml lists the words that this relies on."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from gen_tasks.core.records import Json
from gen_tasks.rulebooks.office.prose import MONTH_NAMES, find_amount

_TABLE_LINE = re.compile(r"^\| (.+) \| ([0-9.]+) \|$", re.MULTILINE)


class Figure(NamedTuple):
    person: str  # their number, or empty if the text gives none
    amount: int


class Distractors(NamedTuple):
    """Only named mistakes read this."""

    draft_table: Mapping[str, str] = {}
    proposals: tuple[Figure, ...] = ()  # from emails
    upload_log: str = ""
    memo: str | None = None  # a key of `Vocabulary.memo_orders`
    quote: Figure | None = None  # a result that the note quotes from a colleague
    shortcut: str | None = None  # the month whose row the note wants used


class Vocabulary(NamedTuple):
    """The words in which one rulebook's distractors differ from another's."""

    currency: str
    person_number: re.Pattern[str]
    memo_orders: Mapping[str, str]  # words that identify an order -> its symbol in the grammar
    shortcut_symbol: str

    def read(self, note: str, documents: Iterable[Json]) -> Distractors:
        """Distractors have no authority, so one that cannot be read is ignored."""
        texts: dict[str, list[str]] = {"rate_table": [], "email": [], "upload_log": [], "memo": []}
        for document in documents:
            texts.get(document["kind"], []).append(str(document.get("text", "")))
        return Distractors(
            dict(_TABLE_LINE.findall("\n".join(texts["rate_table"]))),
            tuple(sorted(filter(None, map(self._figure, texts["email"])))),
            " ".join(texts["upload_log"]),
            next((words for words in self.memo_orders if words in " ".join(texts["memo"])), None),
            self._figure(note),
            next((month for month in MONTH_NAMES if f"{month}'s row" in note), None),
        )

    def _figure(self, text: str) -> Figure | None:
        amount, people = find_amount(text, self.currency), self.person_number.findall(text)
        return None if amount is None else Figure(people[-1] if people else "", amount)
