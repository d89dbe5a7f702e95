"""Writing a case in office style. No choice looks at the decision, so none can give it away."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from gen_tasks.core.draws import Draws
from gen_tasks.core.records import Json, Task
from gen_tasks.rulebooks.office.distractors import Distractors, Vocabulary
from gen_tasks.rulebooks.office.grammar import Grammar
from gen_tasks.rulebooks.office.prose import write_amount

Values = dict[str, str]  # for the slots of the grammar
_QUOTE_PERCENT, _PRESSURE_PERCENT = 40, 35


class DrawnDistractors(NamedTuple):
    """An empty value means that the task has no distractor of that kind."""

    draft_table: Mapping[str, str]
    emails: list[Values]
    upload_log: Values
    memo: str | None


class NoteSubject(NamedTuple):
    values: Values
    shortcut_percent: int
    figure_to_quote: Callable[[], int | None] | None  # None if the task asks for no calculation
    request_symbol: str | None = None  # if the case decides how the request is worded


class OfficeTask(ABC):
    """One task as it is written. A subclass draws its people, `values` and `distractors` when it is made."""

    vocabulary: Vocabulary
    values: Values
    distractors: DrawnDistractors

    def __init__(self, grammar: Grammar, key: bytes) -> None:
        self.grammar = grammar
        self.key = key
        # Twins share both streams. "lures" means distractors, but a new label would change every task.
        self.draws, self.distractor_draws = Draws(key, "people"), Draws(key, "lures")

    @abstractmethod
    def note_subject(self, distractors: Distractors, draws: Draws) -> NoteSubject: ...

    @abstractmethod
    def assemble(self, task_id: str, note: str, distractors: list[Json]) -> Task:
        """The task, with the documents that have authority added."""

    def choose_kinds(self, fewest: int) -> list[str]:
        kinds = self.distractor_draws.shuffled(("rate_table", "email", "upload_log", "memo"))
        return kinds[: self.distractor_draws.between(fewest, len(kinds))]

    def amount(self, cents: int) -> str:
        return write_amount(cents, self.vocabulary.currency)

    def write(self, task_id: str) -> Task:
        documents = [
            {"kind": kind, "text": self.grammar.compose(kind, self.draws, self.values | values)}
            for kind, values in self._distractor_values()
        ]
        # Each twin has a note of its own.
        draws = Draws(self.key, task_id)
        subject = self.note_subject(self.vocabulary.read("", documents), draws)
        return self.assemble(task_id, self._note(subject, draws), documents)

    def _distractor_values(self) -> Iterator[tuple[str, Values]]:
        table, emails, upload, memo = self.distractors
        if table:
            yield "rate_table", {"lines": "\n".join(f"| {item} | {value} |" for item, value in table.items())}
        yield from (("email", values) for values in emails)
        if upload:
            day = upload["day"] if "day" in upload else str(self.draws.between(1, 28))
            yield "upload_log", upload | {"day": day}
        if memo:
            symbol = self.vocabulary.memo_orders[memo]
            yield "memo", {"order": self.grammar.compose(symbol, self.draws, self.values)}

    def _note(self, subject: NoteSubject, draws: Draws) -> str:
        values, quote, asides = self.values | subject.values, subject.figure_to_quote, []
        has_shortcut = draws.chance(subject.shortcut_percent)
        if quote and draws.chance(_QUOTE_PERCENT) and (figure := quote()) is not None:
            values["quoted"] = self.amount(figure)
            asides.append("quote")
        if has_shortcut:
            asides.append(self.vocabulary.shortcut_symbol)
        elif quote and draws.chance(_PRESSURE_PERCENT):
            asides.append("pressure")
        if subject.request_symbol:
            values["request"] = self.grammar.compose(subject.request_symbol, draws, values)
        values["aside"] = " ".join(self.grammar.compose(aside, draws, values) for aside in asides)
        return self.grammar.compose("note", draws, values)


def quoted_figure(
    result_of: Callable[[str | None], int | None], mistakes: Sequence[str], percent_right: int, draws: Draws
) -> int | None:
    """The right result, or a mistake's. Give a fixed list, so that adding a mistake changes no task."""
    right = result_of(None)
    if draws.chance(percent_right) and right is not None:
        return right
    return next((one for one in map(result_of, draws.shuffled(mistakes)) if one not in (None, right)), None)
