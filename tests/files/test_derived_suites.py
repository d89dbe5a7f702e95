"""Suites of rulebook files: right answers, exposed slips, variety, and no giveaways."""

import json
from collections import Counter
from datetime import date
from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal
from pathlib import Path
from statistics import fmean

import pytest

from gen_tasks import GenTasksError, Suite, audit, check, validate, write_splits
from gen_tasks.task_types.calculator import calculate
from tests.files.support import EXPENSES, OTHERS, PAYROLL, SMALL, edited, saved
from tests.training.support import checked

CENT = Decimal("0.01")
# Slips that a reader of the expenses text could make. Each is a word that `settle` looks for.
SLIPS = """
    other-row no-cap cap-once full-rate half-even truncate nights-only minibar late-at-60 late-at-62
    from-leaving never-late total-half-even at-line line-plus-cent unsigned any-amount approval-exact
    approval-cent-short day-trip-needs-hotel missing-is-zero
"""


def settle(task, slip=""):
    """Written from the rulebook's text, with none of its formulas."""
    claim, *others = task["documents"]
    row = next(r for r in task["references"] if (r["reference"] == claim["region"]) != (slip == "other-row"))
    cap, allowance, rate, line = map(Decimal, list(row.values())[1:])
    left, returned, filed = (date.fromisoformat(claim[name]) for name in ("left", "returned", "filed"))
    nights, hotel = (returned - left).days, claim.get("hotel_total")
    if hotel is None and (nights or slip == "day-trip-needs-hotel") and slip != "missing-is-zero":
        return {"decision": "clarify", "reason_code": "MISSING_HOTEL_TOTAL"}
    limit = {"no-cap": 10**9, "cap-once": cap}.get(slip, cap * nights)
    lodging = min(Decimal(hotel or 0), limit) if nights else Decimal(0)
    further = 0 if slip == "full-rate" else max(claim["km"] - 500, 0)
    mode = {"half-even": ROUND_HALF_EVEN, "truncate": ROUND_DOWN}.get(slip, ROUND_HALF_UP)
    mileage = (rate * claim["km"] - rate * further / 2).quantize(CENT, mode)
    receipts = [
        d for d in others if d["kind"] == "receipt" and (d["purpose"] != "minibar" or slip == "minibar")
    ]
    extras = allowance * (nights + (slip != "nights-only")) + sum(Decimal(d["amount"]) for d in receipts)
    first_late_day = {"late-at-60": 60, "late-at-62": 62, "never-late": 999}.get(slip, 61)
    late = (filed - (left if slip == "from-leaving" else returned)).days >= first_late_day
    total = (lodging + mileage + extras) * Decimal("0.9" if late else 1)
    total = total.quantize(CENT, ROUND_HALF_EVEN if slip == "total-half-even" else ROUND_HALF_UP)
    needed = total + {"approval-exact": CENT, "approval-cent-short": -CENT, "any-amount": -total}.get(slip, 0)
    approvals = [d for d in others if d["kind"] == "approval" and (d["signed"] or slip == "unsigned")]
    over = total > line + {"at-line": -CENT, "line-plus-cent": CENT}.get(slip, 0)
    if over and not any(Decimal(d["up_to"]) >= needed for d in approvals):
        return {"decision": "clarify", "reason_code": "NOT_APPROVED"}
    amounts = {"lodging": lodging, "mileage": mileage, "extras": extras, "total": total}
    return {
        "decision": "calculate",
        "late": late,
        **{name: f"{value:.2f}" for name, value in amounts.items()},
    }


def test_a_second_solver_agrees_and_each_of_its_slips_is_exposed(expenses):
    items = list(expenses)
    assert [answer["expected"] for _, answer in items] == [settle(task) for task, _ in items]
    assert [
        slip for slip in SLIPS.split() if all(settle(task, slip) == settle(task) for task, _ in items)
    ] == []


def test_the_suite_is_valid_and_passes_every_audit_check(expenses):
    checks = {check["name"]: check["status"] for check in audit(expenses)["bundles"][0]["checks"]}
    assert validate(expenses) == []
    assert {name for name, status in checks.items() if status != "pass"} == {
        "constant per field",
        "wrong row",
    }


def test_cases_stay_in_their_ranges_and_every_trap_has_a_twin(expenses):
    harmless = 0
    for task, answer in expenses:
        claim = task["documents"][0]
        left, returned, filed = (date.fromisoformat(claim[name]) for name in ("left", "returned", "filed"))
        assert date(2026, 1, 5) <= left <= date(2026, 9, 30)
        assert (
            0 <= (returned - left).days <= 6
            and 0 <= (filed - returned).days <= 90
            and 0 <= claim["km"] <= 900
        )
        assert all(Decimal(row["hotel_cap"]) in range(80, 221, 5) for row in task["references"])
        assert answer["pair"] or answer["expected"]["decision"] == "calculate"
        harmless += claim.get("hotel_total") is None and answer["expected"]["decision"] == "calculate"
    assert harmless >= 10


def test_no_scenario_repeats_one_witness(expenses):
    for scenario in expenses.rulebook.templates:
        claims = [
            t["documents"][0] for t, _ in Suite(3, 40, rulebook=expenses.rulebook, scenarios=[scenario])
        ]
        # Twins share most values, so 40 tasks may hold only 20 cases.
        assert len({claim["left"] for claim in claims}) >= 15, scenario
        assert len({claim["filed"] for claim in claims}) >= 10, scenario


def test_the_calculator_programs_work_out_the_answer(expenses):
    for task, answer in expenses:
        if answer["expected"]["decision"] == "calculate":
            [program] = expenses.rulebook.programs(expenses.rulebook.read(task))
            results = calculate(program, whole_division=True)
            assert [results[name] for name in ("mileage", "total")] == [
                settle(task)[n] for n in ("mileage", "total")
            ]


def cases(suite):
    """By scenario, in no order."""
    found = {}
    for task, answer in suite:
        found.setdefault(answer["scenario"], set()).add(json.dumps([task["id"], task["documents"]]))
    return found


def test_wording_and_other_scenarios_leave_a_scenarios_tasks_alone():
    before = cases(Suite(1, 400, rulebook=saved(SMALL)))
    reworded = "# A comment\n" + edited(edited(SMALL, "title: Fees", "title: Charges"), "rate * v", "rate*v")
    assert cases(Suite(1, 400, rulebook=saved(reworded))) == before
    assert cases(Suite(1, 10, rulebook=saved(SMALL), scenarios=["F1-fee"]))["F1-fee"] <= before["F1-fee"]
    extended = saved(SMALL + "scenarios: {short: {where: visit.hours < 3}}\n")
    after = cases(Suite(1, 100, rulebook=extended))
    assert [name for name in before if not after[name] <= before[name]] == []
    changed = cases(Suite(1, 400, rulebook=saved(edited(SMALL, "> 10", "> 9"))))
    assert not changed["ordinary"] & before["ordinary"]


def test_an_own_scenario_solves_its_equality_and_gets_its_twin():
    own = "scenarios: {even: {where: [fee == 123.45, visit.hours > 1], twin: visit.shift}}\n"
    pairs = {}
    for task, answer in Suite(1, 40, rulebook=saved(SMALL + own), scenarios=["even"]):
        pairs.setdefault(answer["pair"], {})[answer["title"]] = (
            task["documents"][0],
            answer["expected"]["fee"],
        )
    assert len(pairs) == 20
    for pair in pairs.values():
        (visit, fee), (twin, other_fee) = pair["even"], pair["even (twin)"]
        assert fee == "123.45" != other_fee
        assert [key for key in visit if visit[key] != twin[key]] == ["id", "shift"]


@pytest.mark.slow
def test_a_rulebook_without_rows_is_split_by_whole_cases():
    parking = OTHERS / "parking.yaml"
    assert check(parking)["split_by"] == "the whole case"
    bundles = write_splits(1, {"train": 300, "test": 300}, "splits", rulebook=parking)
    result = audit(*bundles.values())
    assert (result["passed"], result["overlaps"][0]["tasks"]) == (True, 0)
    assert [c["status"] for c in result["bundles"][0]["checks"] if c["name"] == "rows"] == ["n/a"]
    assert validate(bundles["test"]) == []
    # Such tasks are settled in order, and must still be the same however they are asked for.
    suite = Suite(1, 300, rulebook=parking)
    assert [suite[250], suite[3]] == [bundles["test"][250], bundles["test"][3]]
    assert suite.write("part", shard=(2, 3))[:] == bundles["test"][100:200]


@pytest.mark.slow
def test_a_rulebook_that_runs_out_of_cases_says_so():
    tiny = saved(edited((OTHERS / "parking.yaml").read_text("utf-8"), "1 .. 1440", "470 .. 490"))
    with pytest.raises(GenTasksError, match=r"no new case in this split after [0-9]{2} tasks.*Ask for fewer"):
        Suite(1, 100, rulebook=tiny).write("out")


@pytest.mark.slow
def test_a_slip_that_shows_only_at_the_end_of_two_ranges_is_found():
    """Only the latest and longest requests of a full-time employee reach Christmas Day."""
    unexposed = [edit["name"] for edit in check(OTHERS / "leave.yaml")["unexposed"]]
    # No absence or request starts as early as New Year's Day.
    assert [name for name in unexposed if name.startswith("holidays:")] == ["holidays:omits-2026-01-01"]


@pytest.mark.slow
def test_a_document_that_no_blocker_reads_does_not_hint_at_the_decision():
    """A guarantor has nothing to do with the missing income, which is the only blocker."""
    has_guarantor = {"calculate": [], "clarify": []}
    for task, answer in Suite(7, 2000, rulebook=OTHERS / "loan.yaml"):
        has_guarantor[answer["expected"]["decision"]].append(task["documents"][-1]["kind"] == "guarantor")
    assert abs(fmean(has_guarantor["calculate"]) - fmean(has_guarantor["clarify"])) < 0.1


GIVEAWAY = """\
title: Refunds
request: Work out the refund.
documents:
  order: {fields: {paid: money 1 .. 9000, days: integer 0 .. 400, weight: integer 1 .. 900}}
  dispute: {count: 0 .. 1, fields: {claimed: money 1 .. 9000}}
clauses:
  R: {steps: {refund: order.paid if order.days < 30 and order.weight < 800 else 0}}
  S: {blockers: {DISPUTED: dispute is not None and dispute.claimed > order.paid}}
answer: {refund: money}
"""


def test_the_mix_evens_out_a_telling_document_and_a_common_answer():
    """In plain draws a dispute means a blocker half of the time, and nine refunds in ten are zero."""
    items = list(Suite(1, 600, rulebook=saved(GIVEAWAY)))
    disputed = Counter((a["expected"]["decision"], len(task["documents"]) == 2) for task, a in items)
    assert disputed["calculate", True] > 0.75 * (disputed["calculate", True] + disputed["calculate", False])
    assert sum(answer["expected"].get("refund") == "0.00" for _, answer in items) < 0.33 * 600


@pytest.mark.slow
@pytest.mark.parametrize(
    "path", [EXPENSES, PAYROLL, *sorted(OTHERS.glob("*.yaml"))], ids=lambda path: path.stem
)
def test_300_tasks_of_any_shape_expose_every_mistake_and_pass_the_audit(path, cli):
    assert check(path)["faults"] == []
    for seed in (1, 2, 3):
        bundle = Suite(seed, 300, rulebook=path).write(f"suite{seed}")
        [result] = audit(bundle)["bundles"]
        assert [check for check in result["checks"] if check["status"] == "fail"] == []
        assert min(result["mistakes"].values()) > 0
    assert (
        "Pass rate                100.0%" in cli("run", "suite1", "--agent", "oracle", "--out", "run").stdout
    )
    checked(Path("reasoning"), 20, rulebook=path)  # It is tested here because deriving a file is slow.
