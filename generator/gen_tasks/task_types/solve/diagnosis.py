"""Why a reply is wrong: where it first departs from the answer, and which named mistakes reproduce it."""

from collections.abc import Mapping
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

import orjson

from gen_tasks.core.errors import CaseError
from gen_tasks.core.records import Item, Json, Reply
from gen_tasks.rulebooks import AnyRulebook
from gen_tasks.rulebooks.reply_format import Field, citations
from gen_tasks.task_types.grades import WrongField


def wrong_fields(expected: dict[str, Field], given: dict[str, Field]) -> list[WrongField]:
    """In the order in which the answer is worked out, and then the fields that do not belong."""
    wrong: list[WrongField] = []
    for name, field in expected.items():
        value = given[name].value if name in given else None
        if value != field.value:
            wrong.append(
                {"field": name, "expected": field.value, "given": value, "clauses": [*field.clauses]}
            )
    for name, field in given.items():
        if name not in expected:
            wrong.append({"field": name, "expected": None, "given": field.value, "clauses": [*field.clauses]})
    return wrong


def name_mistakes(rulebook: AnyRulebook, item: Item, given: Reply) -> list[str]:
    """The mistakes that lead to a well-formed reply's wrong values or, if those are right, its citations."""
    expected = item.answer["expected"]
    values = _by_value(rulebook, given)
    only_miscited = values == _by_value(rulebook, expected)
    if only_miscited and citations(given) == citations(expected):
        return []
    return [
        one.mistake
        for one in _mistaken_answers(rulebook, item)
        if one.by_value == values and (not only_miscited or one.citations == citations(given))
    ]


def name_mistakes_verbatim(rulebook: AnyRulebook, item: Item, found: Json) -> list[str]:
    """The same for an object that is not well formed, as when a mistake leads to a negative amount."""
    text = _verbatim(found)
    if found.get("decision") not in rulebook.decisions or text == _verbatim(item.answer["expected"]):
        return []
    return [one.mistake for one in _mistaken_answers(rulebook, item) if one.verbatim == text]


class _MistakenAnswer(NamedTuple):
    """Enough to recognise the answer that one mistake gives."""

    mistake: str
    by_value: bytes
    verbatim: bytes
    citations: set[str]


def _mistaken_answers(rulebook: AnyRulebook, item: Item) -> list[_MistakenAnswer]:
    """Solving a large task once for each mistake takes seconds, so its other rollouts reuse the work."""
    memo = _memo(rulebook, _digest(item.task))
    if not memo:
        try:
            case = rulebook.read(item.task)
        except CaseError:
            return []  # The score needs only the stored answer, so a task that cannot be read still gets one.
        answers = ((name, rulebook.solve(case, name)) for name in rulebook.mistakes)
        mistaken = [
            _MistakenAnswer(name, _by_value(rulebook, answer), _verbatim(answer), citations(answer))
            for name, answer in answers
            if answer != item.answer["expected"]
        ]
        memo.append(mistaken)
    return memo[0]


@lru_cache(maxsize=2048)
def _memo(rulebook: AnyRulebook, task_digest: bytes) -> list[list[_MistakenAnswer]]:
    """A place for a task's traces. It is keyed by digest so that the cache keeps no task alive."""
    return []


def _by_value(rulebook: AnyRulebook, answer: Reply) -> bytes:
    values = {name: field.value for name, field in rulebook.reply_format.fields(answer).items()}
    return _digest([answer["decision"], values])


def _verbatim(answer: Mapping[str, object]) -> bytes:
    return _digest({key: value for key, value in answer.items() if key not in ("clauses", "explanation")})


def _digest(value: object) -> bytes:
    return blake2b(orjson.dumps(value, option=orjson.OPT_SORT_KEYS), digest_size=16).digest()
