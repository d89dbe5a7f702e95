"""Diagnosis rules most mistakes out without solving for them. It must name what solving for all would."""

import json

import pytest

from gen_tasks import Suite, grade_reply
from gen_tasks.rulebooks.annual.mistakes.screening import possible_mistakes


@pytest.mark.parametrize(
    ("levels", "style", "count"),
    [
        ([2], "office", 4),
        pytest.param([1, 2, 3], "office", 90, marks=pytest.mark.slow),
        pytest.param([4, 5], "office", 16, marks=pytest.mark.slow),
        pytest.param([6], "plain", 4, marks=pytest.mark.slow),
    ],
)
def test_a_mistaken_answer_is_put_down_to_every_mistake_that_gives_it(levels, style, count):
    suite, checked = Suite(7, count, rulebook="annual", levels=levels, style=style), 0
    rulebook = suite.rulebook
    for item in suite:
        by_answer = {}
        for name in rulebook.mistakes:
            # Reading afresh leaves one mistake nothing of another's work to share.
            answer = rulebook.solve(rulebook.read(item.task), name)
            by_answer.setdefault(json.dumps(answer, sort_keys=True), []).append(name)
        by_answer.pop(json.dumps(item.answer["expected"], sort_keys=True))
        for reply, names in by_answer.items():
            assert grade_reply(rulebook, item, reply)["mistakes"] == names
            checked += 1
    assert checked > count


def test_a_stray_value_leaves_no_mistake_to_solve_for_and_a_stray_key_hides_none():
    suite = Suite(7, 10, rulebook="annual", levels=[2])
    item = next(item for item in suite if item.answer["expected"]["decision"] == "calculate")
    case, mistake = suite.rulebook.read(item.task), item.answer["exposes"][0]
    reply = suite.rulebook.solve(case, mistake)
    grade = grade_reply(suite.rulebook, item, json.dumps(reply | {"clauses": []}))
    assert (grade["lenient_status"], mistake in grade["mistakes"]) == ("malformed", True)
    next(iter(reply["employees"].values()))["closing"]["overpayment"] = "0.07"
    assert possible_mistakes(case, reply) == []
