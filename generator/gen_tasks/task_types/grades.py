"""A grade: its statuses, its range of scores and its keys, which all task types share."""

from collections.abc import Iterable
from typing import NotRequired, TypedDict

from gen_tasks.core.errors import GenTasksError
from gen_tasks.core.records import Reply
from gen_tasks.rulebooks.reply_format import Field, ReplyFormat

# Runs record it. Raise it whenever a reply's status or score could change.
GRADING_VERSION = 2
STATUSES = (
    "passed",
    "flawed",
    "wrong_value",
    "wrong_reason",
    "wrong_decision",
    "malformed",
    "limit",
    "error",
)
COMPONENTS = ("decision", "exact", "field_accuracy", "citations", "explanation")
WORST_SCORE = -0.5
BEST_SCORE = 1.0
PARTIAL_CREDIT = 0.2  # the most that a wrong reply can earn above the worst score


class JudgeError(GenTasksError):
    """The judge gave no verdict, so the reply has no score."""


class WrongField(TypedDict):
    field: str
    expected: str | None  # None: the reply should not have this field
    given: str | None  # None: the reply lacks it
    clauses: list[str]


class Component(TypedDict):
    score: float
    clauses: list[str]


class Questions(TypedDict):
    asked: list[str]  # the reason codes, in order
    needless: int  # of those, the ones that were not due
    missed: int


class Grade(TypedDict):
    status: str
    score: float | None  # None on an `error`
    lenient_status: str
    lenient_score: float | None
    components: dict[str, Component]
    mistakes: list[str]
    first_wrong: WrongField | None
    cause: str | None  # of a `malformed`, `limit` or `error`
    given: Reply | None  # the reply's object, if well formed; it may be in a fence or prose
    verdict: dict[str, bool] | None  # which criteria the explanation meets
    questions: NotRequired[Questions]  # of a reply to an ask task


def new_grade(status: str, score: float | None, components: dict[str, Component]) -> Grade:
    score = None if score is None else round(score, 10)
    return {
        "status": status,
        "score": score,
        "lenient_status": status,
        "lenient_score": score,
        "components": components,
        "mistakes": [],
        "first_wrong": None,
        "cause": None,
        "given": None,
        "verdict": None,
    }


def describe_wrong(wrong: WrongField) -> str:
    return f"{wrong['field']} is {wrong['given'] or 'absent'}, and should be {wrong['expected'] or 'absent'}"


def component(score: float, clauses: list[str]) -> Component:
    return {"score": float(score), "clauses": [*clauses]}


def failure_grade(form: ReplyFormat, expected: Reply, status: str, cause: str | None) -> Grade:
    """The grade where there is no answer to look at: `malformed`, `limit` or `error`."""
    if status == "error":
        grade = new_grade(status, None, {})
    else:
        clauses = clauses_of(expected, form.fields(expected))
        names = ["decision", "exact", "field_accuracy", *(["citations"] if "clauses" in expected else [])]
        grade = new_grade(status, WORST_SCORE, {name: component(0, clauses) for name in names})
    grade["cause"] = cause
    return grade


def clauses_of(expected: Reply, fields: dict[str, Field]) -> list[str]:
    return expected.get("clauses") or distinct(field.clauses for field in fields.values())


def distinct(groups: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(clause for group in groups for clause in group))
