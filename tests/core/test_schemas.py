import copy
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from gen_tasks.core import schema
from gen_tasks.core.resources import SCHEMAS

ODD_VALUES = [None, True, 1, "", "1.00", "-1.00", "1.0", "2026-13", "2026-07", [], {}, ["R1"], "contract"]


@pytest.mark.parametrize("path", sorted(SCHEMAS.glob("*.json")), ids=lambda path: path.name)
def test_each_schema_is_valid_and_stands_alone(path):
    text = path.read_text(encoding="utf-8")
    Draft202012Validator.check_schema(json.loads(text))
    assert text.count('"$ref"') == text.count('"$ref": "#')


def slots(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from slots(value[key])


@given(data=st.data())
def test_both_validators_agree_on_damaged_records(bundle, data):
    task, answer = bundle[data.draw(st.integers(0, 99))]
    records = {"monthly-task": task, "answer": answer, "monthly-reply": answer["expected"]}
    name = data.draw(st.sampled_from(sorted(records)))
    record = copy.deepcopy(records[name])
    holder, key = data.draw(st.sampled_from(list(slots(record))))
    if data.draw(st.booleans()):
        del holder[key]
    else:
        holder[key] = data.draw(st.sampled_from(ODD_VALUES))
    slow = Draft202012Validator(schema.load(name).definition).is_valid(record)
    assert schema.load(name).accepts(record) == slow == (schema.load(name).fault(record) is None)


def test_a_trailing_line_break_is_refused_and_explained(bundle):
    task = bundle[0].task
    task["references"][0]["cap"] = "1.00\n"
    assert str(schema.load("monthly-task").fault(task)).startswith("references.0.cap: '1.00\\n'")
