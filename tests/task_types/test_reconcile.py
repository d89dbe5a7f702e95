import json
from collections import Counter
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

import gen_tasks
from gen_tasks import GenTasksError, RunOptions, Suite, grade_reply, run_agent
from tests.files.support import edited, saved
from tests.task_types import hourly_evaluator as evaluator

# By level: the exceptions, the records, and the records in a total.
LADDER = {
    1: (1, 8, 1),
    2: (2, 12, 1),
    3: (4, 24, 1),
    4: (8, 24, 1),
    5: (4, 24, 4),
    6: (16, 16, 1),
    7: (10, 24, 2),
    8: (8, 32, 4),
    9: (14, 40, 4),
    10: (18, 48, 6),
}

# The two parts of the price are interchangeable, so each planted list has an equal.
PARCELS = """\
title: Parcels
request: Work out the price.
references:
  tariff:
    rows: [standard]
    fields:
      handling: money 1 .. 40 step 1
      postage: money 1 .. 40 step 1
      per_kg: money 1 .. 9 step 0.5
documents:
  parcel:
    fields:
      zone: one of near, far
      kg: integer 1 .. 30
clauses:
  P1:
    text: The price is the handling and the postage, and a rate for each kg.
    steps:
      row: tariff["standard"]
      price: row.handling + row.postage + row.per_kg * parcel.kg
answer:
  price: money
reconcile:
  groups: [zone]
  total: price
"""


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def hourly(count, *levels, seed=1, **options):
    return Suite(seed, count, rulebook="hourly", task_type="reconcile", levels=levels or None, **options)


def graded(suite, item, exceptions):
    return grade_reply(suite.rulebook, item, json.dumps({"decision": "reconcile", "exceptions": exceptions}))


@pytest.mark.parametrize("count", [1, pytest.param(25, marks=pytest.mark.slow)])
@pytest.mark.parametrize("level", LADDER)
def test_a_second_evaluator_confirms_every_planted_list(level, count):
    suite = hourly(count, level)
    ranges = evaluator.ranges(suite.rulebook_text)
    for item in suite:
        task, planted = item.task, item.answer["expected"]["exceptions"]
        sizes = Counter(record.batch for record in evaluator.records(task))
        assert (len(planted), sizes.total(), *set(sizes.values())) == LADDER[level]
        assert evaluator.totals(task, planted) == evaluator.stated_totals(task)
        assert len({one["parameter"] for one in planted}) == len(planted)
        assert all(record.meals + record.unpaid_days <= 26 for record in evaluator.records(task))
        amounts = list(evaluator.amounts(task, planted))
        for one in planted:
            others = [other for other in planted if other is not one]
            assert Fraction(one["value"]) in ranges[one["parameter"]]
            assert sum(a != b for a, b in zip(amounts, evaluator.amounts(task, others), strict=True)) >= 3
            assert evaluator.totals(task, others) != evaluator.stated_totals(task)
        assert graded(suite, item, planted[::-1])["score"] == 1


@pytest.mark.parametrize("level", LADDER)
def test_an_empty_partial_or_random_list_scores_below_zero(level):
    suite, random = hourly(1, level), Random(level)
    ranges, item = evaluator.ranges(suite.rulebook_text), suite[0]
    planted, stated = item.answer["expected"]["exceptions"], evaluator.stated_totals(item.task)
    guess = [
        one | {"parameter": name, "value": f"{float(random.choice(ranges[name])):g}"}
        for one, name in zip(planted, random.sample(sorted(ranges), len(planted)), strict=True)
    ]
    missed = [batch for batch, total in evaluator.totals(item.task, []).items() if total != stated[batch]]
    for exceptions in ([], planted[1:], guess):
        given = evaluator.totals(item.task, exceptions)
        share = sum(given[batch] == stated[batch] for batch in missed) / len(missed)
        grade = graded(suite, item, exceptions)
        assert (grade["status"], grade["score"]) == ("wrong_value", pytest.approx(-0.5 + 0.2 * share))


def test_a_different_list_that_reproduces_the_totals_passes():
    suite, passed = Suite(1, 20, rulebook=saved(PARCELS), task_type="reconcile", levels=[1]), 0
    for item in suite:
        [one], [row] = item.answer["expected"]["exceptions"], item.task["references"]
        other = {"handling": "postage", "postage": "handling"}.get(one["parameter"])
        value = other and Fraction(row[other]) + Fraction(one["value"]) - Fraction(row[one["parameter"]])
        if value and 1 <= value <= 40:
            assert graded(suite, item, [one | {"parameter": other, "value": str(value)}])["score"] == 1
            passed += 1
    assert passed >= 3


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda a, b: [a, b, a], "longer than the request's 2 exceptions"),
        (lambda a, b: [a, a], "two exceptions concern"),
        (lambda a, b: [a | {"parameter": "band", "value": "1300"}], "not one of the values of band"),
        (lambda a, b: [a | {"parameter": "band", "value": "1200.001"}], "not one of the values of band"),
        (lambda a, b: [a | {"parameter": "band", "value": "1e999999999"}], "not one of the values of band"),
        (lambda a, b: [a | {"parameter": "bnad"}], "bnad"),
        (lambda a, b: [a | {"field": "children"}], "children"),
        (lambda a, b: [a | {"field": "site", "equals": "east"}], "east"),
        (lambda a, b: [a | {"value": 1400}], "value"),
    ],
)
def test_a_list_that_the_task_does_not_allow_is_malformed(edit, cause):
    suite = hourly(1, 2)
    grade = graded(suite, suite[0], edit(*suite[0].answer["expected"]["exceptions"]))
    assert (grade["status"], grade["score"]) == ("malformed", -0.5)
    assert cause in grade["cause"]


@pytest.mark.parametrize(("count", "levels"), [(2, [1]), pytest.param(40, [1, 2], marks=pytest.mark.slow)])
def test_search_solves_the_low_levels_through_the_tools(count, levels):
    rollouts = run_agent(hourly(count, *levels), "search").rollouts
    assert sum(one["status"] == "passed" for one in rollouts) >= 0.95 * count
    assert all(any(message["role"] == "tool" for message in one["transcript"]) for one in rollouts)


def test_no_agent_reads_the_key():
    bundle = hourly(2, 1).write("suite")
    with pytest.raises(GenTasksError, match="no oracle"):
        run_agent(bundle, "oracle")
    with pytest.raises(GenTasksError, match="reconcile"):
        gen_tasks.export(bundle, "sft", "sft")
    scores = [one["score"] for one in run_agent(bundle, "no-exceptions", RunOptions(mode="inline")).rollouts]
    assert scores == [-0.5, -0.5]


def test_only_a_type_with_named_mistakes_counts_the_replies_that_fit_none():
    def wrong_net_pay(episode):
        return expected | {"net_pay": "0.01"}

    suite = Suite(7, 1, scenarios=["cap-edge"])
    expected = suite[0].answer["expected"]
    assert gen_tasks.summarize(run_agent(suite, wrong_net_pay)).unexplained == 1
    summary = gen_tasks.summarize(run_agent(hourly(2, 1), "no-exceptions"))
    assert (summary.statuses, summary.unexplained) == ({"wrong_value": 2}, 0)


def test_the_default_levels_are_one_to_eight():
    assert sorted(answer["scenario"] for _, answer in hourly(8)) == [f"level-{n}" for n in range(1, 9)]


def test_a_file_with_few_parameters_gets_the_levels_that_fit(cli):
    result = cli("--rulebook", saved(PARCELS), "--task-type", "reconcile", "--count", 4, "--out", "suite")
    assert "level 3 needs 4 parameters, and the file has 3" in result.stderr
    assert {answer["scenario"] for _, answer in gen_tasks.Bundle("suite")} == {"level-1", "level-2"}
    with pytest.raises(GenTasksError, match=r"level 4 needs 8 parameters.*The levels that fit: 1, 2"):
        Suite(rulebook="fees.yaml", task_type="reconcile", levels=[4])[0]


def test_a_file_can_set_its_own_levels():
    text = f"{PARCELS}  levels:\n    - {{exceptions: 3, records: 10, batch: 5}}\n"
    task, answer = Suite(rulebook=saved(text), task_type="reconcile")[0]
    records, totals = task["documents"]
    assert len(answer["expected"]["exceptions"]) == 3
    assert (records["table"].count("\n"), len(totals["by_batch"])) == (10, 2)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("groups: [zone]", "groups: [kg]", "kg cannot be a group"),
        ("groups: [zone]", "groups: [zoen]", "zoen"),
        ("groups: [zone]", "groups: []", "groups"),
        ("total: price", "total: row", "The total is a number under 'answer'"),
        ("rows: [standard]", "rows: [standard, old]", "exactly one reference row"),
        ("reconcile:\n  groups: [zone]\n  total: price\n", "", "reconcile"),
        ("total: price", "total: price\n  levels: [{exceptions: 1, records: 4, batch: 5}]", "a batch cannot"),
        ("total: price", "total: price\n  levels: [{exceptions: 4, records: 9, batch: 1}]", "needs 4 param"),
        ("near, far", ", ".join(f"z{n}" for n in range(900)), "Give a group fewer values"),
    ],
    ids=lambda text: text[:20],
)
def test_a_file_that_cannot_serve_says_why(old, new, message):
    with pytest.raises(GenTasksError, match=message):
        list(Suite(1, 4, rulebook=saved(edited(PARCELS, old, new)), task_type="reconcile"))


def test_a_python_rulebook_is_refused():
    with pytest.raises(GenTasksError, match="hourly"):
        Suite(task_type="reconcile")


def test_validate_checks_that_the_key_reproduces_the_totals():
    hourly(1, 3).write("suite")
    answers = Path("suite/answers.jsonl")
    answer = json.loads(answers.read_text())
    answer["expected"]["exceptions"].pop()
    answers.write_text(json.dumps(answer) + "\n")
    assert any("its exceptions give" in fault for fault in gen_tasks.validate("suite"))
