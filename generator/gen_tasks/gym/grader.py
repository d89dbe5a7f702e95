"""A reply's status, score and components. docs/grading.md has the table that this file follows."""

from collections.abc import Callable, Iterable
from typing import TypedDict

from gen_tasks.core.errors import GenTasksError, UsageError
from gen_tasks.core.records import Item, Json
from gen_tasks.rulebooks import AnyRulebook
from gen_tasks.rulebooks.base import Field, Verdict
from gen_tasks.task_types.replies import read_reply
from gen_tasks.task_types.solve.diagnosis import (
    WrongField,
    citations,
    name_mistakes,
    name_mistakes_verbatim,
    wrong_fields,
)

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

_PARTIAL_CREDIT = 0.2
_CITATIONS_WEIGHT = 0.05
_EXPLANATION_WEIGHT = 0.1

# Marks the explanation of a clarification, given its reason code and its text.
Judge = Callable[[str, str], Verdict]


class JudgeError(GenTasksError):
    """The judge gave no verdict, so the reply has no score."""


class Component(TypedDict):
    score: float
    clauses: list[str]


class Grade(TypedDict):
    status: str
    score: float | None  # None on an `error`
    lenient_status: str
    lenient_score: float | None
    components: dict[str, Component]
    mistakes: list[str]
    first_wrong: WrongField | None
    cause: str | None  # of a `malformed`, `limit` or `error`
    given: Json | None  # the reply's object, if well formed once dug out of a fence or prose
    verdict: dict[str, bool] | None  # on the explanation, by criterion


def grade_reply(rulebook: AnyRulebook, item: Item, reply: str, judge: Judge | None = None) -> Grade:
    """Grade a reply's text. Explanations get the rulebook's offline check unless a `judge` is given."""
    if not isinstance(reply, str):
        raise UsageError(f"a reply is the model's final text, not a {type(reply).__name__}")
    if isinstance(item, dict) or isinstance(rulebook, str):
        raise UsageError("grade a reply as grade_reply(bundle.rulebook, bundle[i], text)")
    found, well_formed, fault = read_reply(rulebook, reply, rulebook.limits(item.task).reply_characters)
    if found is None or not well_formed:
        grade = grade_failure(rulebook, item, "malformed", fault)
        if found is not None:
            grade["mistakes"] = name_mistakes_verbatim(rulebook, item, found)
        return grade
    try:
        grade = _grade_answer(rulebook, item, found, judge or rulebook.check_explanation)
    except JudgeError as error:
        return grade_failure(rulebook, item, "error", f"the judge failed: {error}")
    if fault:
        strict = grade_failure(rulebook, item, "malformed", fault)
        grade["status"], grade["score"], grade["cause"] = "malformed", WORST_SCORE, fault
        grade["components"] = strict["components"]
    return grade


def grade_failure(rulebook: AnyRulebook, item: Item, status: str, cause: str | None) -> Grade:
    """The grade where there is no answer to look at: `malformed`, `limit` or `error`."""
    if status == "error":
        grade = _grade(status, None, {})
    else:
        expected = item.answer["expected"]
        clauses = _clauses(expected, rulebook.fields(expected))
        names = ["decision", "exact", "field_accuracy", *(["citations"] if "clauses" in expected else [])]
        grade = _grade(status, WORST_SCORE, {name: _component(0, clauses) for name in names})
    grade["cause"] = cause
    return grade


def _grade_answer(rulebook: AnyRulebook, item: Item, given: Json, judge: Judge) -> Grade:
    expected = item.answer["expected"]
    wanted, offered = rulebook.fields(expected), rulebook.fields(given)
    clauses = _clauses(expected, wanted)
    decided = given["decision"] == expected["decision"]
    wrong = wrong_fields(wanted, offered) if decided else [_wrong_decision(expected, given, clauses)]
    at_fault = _distinct(field["clauses"] for field in wrong) or clauses
    fields = offered | wanted
    accuracy = _share_right([name for name in fields if name != "decision"], wrong) if wrong else 1
    components = {
        "decision": _component(decided, clauses),
        "exact": _component(not wrong, at_fault),
        "field_accuracy": _component(accuracy if decided else 0, at_fault),
    }
    cited = citations(given) == citations(expected)
    if "clauses" in expected:
        components["citations"] = _component(cited, clauses)

    if not decided:
        grade = _grade("wrong_decision", WORST_SCORE, components)
    elif given.get("reason_code") != expected.get("reason_code"):
        grade = _grade("wrong_reason", WORST_SCORE, components)
    elif wrong:
        share = _share_right([name for name, field in fields.items() if field.computed], wrong)
        grade = _grade("wrong_value", WORST_SCORE + _PARTIAL_CREDIT * share, components)
    else:
        explained = rulebook.grades_explanations and expected["decision"] == "clarify"
        grade = _grade_right_values(components, cited, _verdict(given, judge) if explained else None)

    grade["given"] = given
    if wrong:
        grade["first_wrong"] = wrong[0]
    if wrong or not cited:
        grade["mistakes"] = name_mistakes(rulebook, item, given)
    return grade


def _grade_right_values(components: dict[str, Component], cited: bool, verdict: Verdict | None) -> Grade:
    score = BEST_SCORE if cited else BEST_SCORE - _CITATIONS_WEIGHT
    if verdict is None:
        return _grade("passed" if cited else "flawed", score, components)
    mark = sum(verdict) / len(verdict)
    components["explanation"] = _component(mark, components["decision"]["clauses"])
    score = (1 - _EXPLANATION_WEIGHT) * score + _EXPLANATION_WEIGHT * mark
    grade = _grade("passed" if cited and all(verdict) else "flawed", score, components)
    grade["verdict"] = verdict._asdict()
    return grade


def _verdict(given: Json, judge: Judge) -> Verdict:
    text = given.get("explanation", "")
    return judge(given["reason_code"], text) if text.strip() else Verdict(False, False, False)


def _grade(status: str, score: float | None, components: dict[str, Component]) -> Grade:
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


def _component(score: float, clauses: list[str]) -> Component:
    return {"score": float(score), "clauses": [*clauses]}


def _wrong_decision(expected: Json, given: Json, clauses: list[str]) -> WrongField:
    return {
        "field": "decision",
        "expected": expected["decision"],
        "given": given["decision"],
        "clauses": [*clauses],
    }


def _share_right(names: list[str], wrong: list[WrongField]) -> float:
    right = set(names).difference(field["field"] for field in wrong)
    return len(right) / len(names) if names else 0.0


def _clauses(expected: Json, fields: dict[str, Field]) -> list[str]:
    return expected.get("clauses") or _distinct(field.clauses for field in fields.values())


def _distinct(groups: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(clause for group in groups for clause in group))
