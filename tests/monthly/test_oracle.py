import json
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from gen_tasks.rulebooks import get_rulebook
from gen_tasks.rulebooks.monthly.case import Row
from gen_tasks.rulebooks.monthly.importer.rows import to_case
from gen_tasks.rulebooks.monthly.oracle import ORACLE
from gen_tasks.rulebooks.monthly.targets import least_gross

RULEBOOK = get_rulebook("monthly")
WORKED = yaml.safe_load(Path(__file__).with_name("worked.yaml").read_text(encoding="utf-8"))


def in_short(answer):
    if answer["decision"] == "clarify":
        return answer["reason_code"]
    figures = [answer[name] for name in ("employee_contribution", "taxable_pay", "income_tax", "net_pay")]
    return " ".join(figures + answer["clauses"][6:])


@pytest.mark.parametrize("example", WORKED.values(), ids=WORKED)
def test_worked_examples(example):
    case = to_case({"record": example["record"]})
    assert in_short(RULEBOOK.solve(case)) == example["answer"]
    mistakes = example.get("mistakes", {})
    assert {name: in_short(RULEBOOK.solve(case, name)) for name in mistakes} == mistakes


def test_every_mistake_has_a_worked_example():
    worked = {name for example in WORKED.values() for name in example.get("mistakes", {})}
    assert worked == {name for name, mistake in RULEBOOK.mistakes.items() if not mistake.office_only}
    assert len(worked) == 24


def test_the_oracle_gives_lumas_answers(outside_cases):
    rows = json.loads((outside_cases / "luma-eval.json").read_text(encoding="utf-8"))
    assert len(rows) == 108
    assert [RULEBOOK.solve(to_case(row)) for row in rows] == [row["ground_truth"] for row in rows]


def test_the_worked_solution_reaches_the_answer(bundle):
    for task, answer in bundle:
        expected = answer["expected"]
        result = expected.get("net_pay") or expected.get("reason_code") or expected["value"]
        assert result in RULEBOOK.explain(RULEBOOK.read(task))[-1].text


@given(
    amount=st.sampled_from(["taxable_pay", "net_pay"]),
    target=st.integers(1, 9000_00),
    deduction=st.integers(0, 500_00),
    rate=st.integers(0, 999_999),
    cap=st.integers(0, 7000_00),
)
def test_gross_is_solved_for_exactly(amount, target, deduction, rate, cap):
    row = Row(rate, cap, 500_00, 1000_00, 3000_00, 100_000, 200_000)
    gross = least_gross(amount, target, deduction, row)
    assert getattr(ORACLE.payslip(gross, deduction, row), amount) == target
    assert getattr(ORACLE.payslip(gross - 1, deduction, row), amount) < target
