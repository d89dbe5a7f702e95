"""Why a reply is wrong: where it first departs from the answer, and which named mistakes reproduce it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from hashlib import blake2b
from typing import NamedTuple

import orjson

from gen_tasks.core.errors import CaseError
from gen_tasks.core.records import Item, Json, Reply
from gen_tasks.rulebooks import AnyRulebook
from gen_tasks.rulebooks.reply_format import Field, citations
from gen_tasks.task_types.grades import WrongField


def wrong_fields(expected: dict[str, Field], given: dict[str, Field]) -> list[WrongField]:
    """The wrong fields in the order of working. Unexpected fields come last."""
    wrong: list[WrongField] = []
    for name in expected | given:
        wanted, offered = (fields[name].value if name in fields else None for fields in (expected, given))
        if wanted != offered:
            clauses = (expected.get(name) or given[name]).clauses
            wrong.append({"field": name, "expected": wanted, "given": offered, "clauses": [*clauses]})
    return wrong


def name_mistakes(rulebook: AnyRulebook, item: Item, given: Reply) -> list[str]:
    """The mistakes that give a well-formed reply's values. If the values are right, match its citations."""
    expected = item.answer["expected"]
    values = _by_value(rulebook, given)
    only_miscited = values == _by_value(rulebook, expected)
    if only_miscited and citations(given) == citations(expected):
        return []
    return [
        one.mistake
        for one in _mistaken_answers(rulebook, item, given)
        if one.by_value == values and (not only_miscited or one.citations == citations(given))
    ]


def name_mistakes_verbatim(rulebook: AnyRulebook, item: Item, found: Json) -> list[str]:
    """The same for an object that is not well formed, as when a mistake leads to a negative amount."""
    text = _verbatim(found)
    if found.get("decision") not in rulebook.decisions or text == _verbatim(item.answer["expected"]):
        return []
    return [one.mistake for one in _mistaken_answers(rulebook, item, found) if one.verbatim == text]


class _MistakenAnswer(NamedTuple):
    """Enough to recognise the answer that one mistake gives."""

    mistake: str
    by_value: bytes
    verbatim: bytes
    citations: set[str]


@dataclass
class _Solved:
    """What is known of one task's mistakes, for its next wrong reply."""

    answers: dict[str, _MistakenAnswer | None] = field(default_factory=dict)  # None: the answer is right
    possible: dict[bytes, list[str]] = field(default_factory=dict)  # by the digest of a reply


def _mistaken_answers(
    rulebook: AnyRulebook, item: Item, reply: Mapping[str, object]
) -> list[_MistakenAnswer]:
    """The wrong answers of the mistakes that could give this reply."""
    solved, screen = _solved(rulebook, _digest(item.task)), rulebook.reply_format.possible_mistakes
    case, key = cache(lambda: rulebook.read(item.task)), _verbatim(reply)
    try:
        if screen and key not in solved.possible:
            solved.possible[key] = screen(case(), _values(reply))
        names = solved.possible.get(key, rulebook.mistakes)
        for name in names:
            if name not in solved.answers:
                answer = rulebook.solve(case(), name)
                found = _MistakenAnswer(
                    name, _by_value(rulebook, answer), _verbatim(answer), citations(answer)
                )
                solved.answers[name] = None if answer == item.answer["expected"] else found
    except CaseError:
        return []  # The score needs only the stored answer, so a task that cannot be read still gets one.
    return [one for name in names if (one := solved.answers[name])]


@lru_cache(maxsize=2048)
def _solved(rulebook: AnyRulebook, task_digest: bytes) -> _Solved:
    """For the caller to fill. The key is a digest, so that the cache keeps no task in memory."""
    return _Solved()


def _by_value(rulebook: AnyRulebook, answer: Reply) -> bytes:
    values = {name: one.value for name, one in rulebook.reply_format.fields(answer).items()}
    return _digest([answer["decision"], values])


def _verbatim(answer: Mapping[str, object]) -> bytes:
    return _digest(_values(answer))


def _values(answer: Mapping[str, object]) -> Json:
    return {key: value for key, value in answer.items() if key not in ("clauses", "explanation")}


def _digest(value: object) -> bytes:
    return blake2b(orjson.dumps(value, option=orjson.OPT_SORT_KEYS), digest_size=16).digest()
