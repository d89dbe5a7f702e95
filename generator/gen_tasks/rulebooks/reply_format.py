"""The format of a rulebook's replies, and how a reply is split into values to compare."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from gen_tasks.core import schema
from gen_tasks.core.errors import clip
from gen_tasks.core.jsontext import to_text
from gen_tasks.core.records import Reply, Task
from gen_tasks.core.schema import Schema


class Field(NamedTuple):
    """One value of a reply."""

    value: str  # canonical, so that equal values are equal strings
    clauses: tuple[str, ...] = ()
    computed: bool = False  # counts toward the partial credit of a wrong reply
    section: tuple[str, ...] = ()  # in a long reply, the start of its name, by which fields are grouped


class Verdict(NamedTuple):
    """The three criteria for the explanation of a clarification."""

    names_blocker: bool
    asks_for_resolution: bool
    claims_no_result: bool


# Marks the explanation of a clarification, given its reason code and its text.
Judge = Callable[[str, str], Verdict]


def _flat_fields(reply: Reply) -> dict[str, Field]:
    texts = {name: value if isinstance(value, str) else to_text(value) for name, value in reply.items()}
    return {
        name: Field(text, computed=name not in ("decision", "reason_code"))
        for name, text in texts.items()
        if name not in ("clauses", "explanation")
    }


class ReplyFormat(NamedTuple):
    """The defaults serve a flat object of values."""

    schema: Schema = schema.load("reply")
    # A well-formed reply's values by name, in the order of working, without `clauses` and `explanation`.
    fields: Callable[[Any], dict[str, Field]] = _flat_fields
    # How many sections the task's answer has. It is 0 where answers are short.
    sections: Callable[[Task], int] = lambda task: 0
    guesses: Mapping[str, Reply] = {}  # by decision: a well-formed reply that depends on no case
    check_explanation: Judge | None = None  # offline. Without it, explanations are not marked.
    # Where solving is slow: given a case and a reply's object, the only mistakes that could give that reply.
    possible_mistakes: Callable[[Any, Any], list[str]] | None = None

    def disagreement(self, stated: Reply, right: Reply) -> str:
        """The first value in which a well-formed reply differs from the oracle's."""
        theirs = self.fields(stated)
        for name, field in self.fields(right).items():
            if name not in theirs or theirs[name].value != field.value:
                found = clip(theirs[name].value) if name in theirs else "missing"
                return f"{name} is {found}, but the oracle gives {clip(field.value)}"
        key = next(key for key in (*right, *stated) if stated.get(key) != right.get(key))
        return f"{key} is {clip(stated.get(key))}, but the oracle gives {clip(right.get(key))}"


def citations(reply: Reply) -> set[str]:
    return set(reply.get("clauses", ()))
