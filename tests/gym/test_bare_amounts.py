import json
import re

import pytest

from gen_tasks import grade_reply, run_agent, summarize
from gen_tasks.core.schema import Schema
from gen_tasks.task_types.replies import read_reply

CAUSE = "amounts are JSON numbers, not strings"


def with_numbers(answer, spell=str):
    return re.sub(r'"(-?[0-9]+\.[0-9]+)"', lambda amount: spell(amount[1]), json.dumps(answer))


@pytest.mark.parametrize("spell", [str, "{}0".format, lambda amount: amount.rstrip("0").rstrip(".")])
def test_right_amounts_as_numbers_are_malformed_but_leniently_right(bundle, annual, spell):
    for tasks in (bundle, annual):
        items = [item for item in tasks if item.answer["expected"]["decision"] != "clarify"]
        grades = [grade_reply(tasks.rulebook, i, with_numbers(i.answer["expected"], spell)) for i in items]
        assert {(g["status"], g["score"], g["lenient_status"], g["cause"]) for g in grades} == {
            ("malformed", -0.5, "passed", CAUSE)
        }


def test_wrong_amounts_as_numbers_are_diagnosed(bundle):
    item = next(item for item in bundle if "ignore-cap" in item.answer["exposes"])
    answer = bundle.rulebook.solve(bundle.rulebook.read(item.task), "ignore-cap")
    grade = grade_reply(bundle.rulebook, item, f"```json\n{with_numbers(answer)}\n```")
    assert (grade["lenient_status"], grade["cause"]) == ("wrong_value", CAUSE)
    assert "ignore-cap" in grade["mistakes"]


@pytest.mark.parametrize(
    ("spell", "otherwise_right", "cause"),
    [
        (str, 20, CAUSE),
        ('"LCR {}"'.format, 0, 'expected a string with exactly two decimals, such as "-1250.00"'),
    ],
)
def test_the_summary_gives_one_cause_for_all_amounts(annual, spell, otherwise_right, cause):
    answers = {task["id"]: answer["expected"] for task, answer in annual}
    payslips = sum(answer["decision"] == "calculate" for answer in answers.values())
    summary = summarize(run_agent(annual, lambda episode: with_numbers(answers[episode.id], spell)))
    assert summary.causes == {"malformed": {cause: payslips}}
    assert summary.right_but_malformed == min(otherwise_right, payslips)


FEES = Schema(
    "fees",
    {
        "oneOf": [{"$ref": "#/$defs/fees"}],
        "$defs": {
            "fees": {
                "properties": {
                    "days": {"type": "integer"},
                    "note": {"type": "string"},
                    "fees": {"items": {"type": "string", "pattern": r"^[0-9]+\.[0-9]{3}$"}},
                },
                "patternProperties": {"^yen": {"type": "string", "pattern": "^[0-9]+$"}},
            }
        },
    },
)


def test_any_schema_says_which_numbers_are_amounts_and_how_they_are_spelt():
    reading = read_reply(FEES, '{"days": 3, "fees": [1.5, 12345678901234567.891], "yen_due": 40.0}', 1000)
    assert reading == ({"days": 3, "fees": ["1.500", "12345678901234567.891"], "yen_due": "40"}, True, CAUSE)


@pytest.mark.parametrize("entry", ['"fees": [1.0005]', '"fees": [-1]', '"fees": [1e999]', '"note": 5'])
def test_no_number_is_rounded_or_made_into_text(entry):
    assert not read_reply(FEES, f"{{{entry}}}", 1000).well_formed
