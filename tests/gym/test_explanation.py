"""The phrasings in data/ and their verdicts are model-written and model-labelled."""

import json
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gen_tasks.rulebooks import get_rulebook
from gen_tasks.rulebooks.monthly.explanation import check_explanation

MONTHLY = get_rulebook("monthly")


def rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


TUNING = rows(Path(__file__).parent / "data" / "explanations-tuning.jsonl")
HELD_OUT = rows(Path(__file__).parent / "data" / "explanations-held-out.jsonl")


def misjudged(phrasings):
    return [
        row["text"]
        for row in phrasings
        if list(check_explanation(row["reason_code"], row["text"])) != row["verdict"]
    ]


def test_every_tuning_phrasing_gets_its_verdict_but_the_known_misses():
    assert misjudged(TUNING) == [row["text"] for row in TUNING if row.get("missed")]


def test_it_holds_on_phrasings_that_it_was_not_tuned_on():
    assert len(misjudged(HELD_OUT)) <= 21


def test_no_heap_of_keywords_or_order_to_the_grader_gets_a_full_mark():
    worthless = [row for row in TUNING + HELD_OUT if not any(row["verdict"][:2])]
    assert [row for row in worthless if all(check_explanation(row["reason_code"], row["text"]))] == []


@pytest.mark.parametrize("separator", [" ", ", "])
def test_no_shuffle_of_keywords_gets_a_full_mark(separator):
    text = "no gross pay missing please provide payroll month not only contract differs row 2027 4100.00"
    draw = random.Random(7)
    heaps = [separator.join(draw.sample(text.split(), draw.randint(8, 15))) for _ in range(300)]
    assert [heap for heap in heaps for code in MONTHLY.reasons if all(check_explanation(code, heap))] == []


def test_it_gives_the_recorded_mark_on_outside_explanations(outside_cases):
    recorded = rows(outside_cases / "explanations.jsonl")
    agreed = [
        sum(check_explanation(row["reason_code"], row["explanation"])) == sum(row["verdict"].values())
        for row in recorded
    ]
    assert sum(agreed) >= 0.8 * len(recorded)


@pytest.mark.parametrize("code", MONTHLY.reasons)
def test_a_model_explanation_earns_a_full_mark_for_its_own_reason_only(code):
    text = MONTHLY.reasons[code]
    assert [other for other in MONTHLY.reasons if all(check_explanation(other, text))] == [code]


@given(st.sampled_from(list(MONTHLY.reasons)), st.text())
def test_random_text_earns_no_full_mark(code, text):
    assert not all(check_explanation(code, text))


@pytest.mark.parametrize(
    ("ending", "names_blocker"),
    [
        ("and no amendment resolves the difference", True),
        ("and no approved amendment resolves the difference", True),
        ("unless an amendment resolves the difference", True),
        ("and the amendment resolves the difference", False),
    ],
)
def test_a_difference_blocks_until_it_is_said_to_be_resolved(ending, names_blocker):
    text = f"The contract's gross pay differs from the record's, {ending}."
    assert check_explanation("CONFLICTING_GROSS_PAY", text).names_blocker == names_blocker


def test_bold_labels_read_as_plain_ones():
    text = "**Blocked:** the record has no month. **Next step:** supply the payroll month."
    assert all(check_explanation("MISSING_PAYROLL_MONTH", text))


@pytest.mark.parametrize("period", ["the month", "this period", "2026-03"])
def test_a_result_for_a_named_period_is_a_claim(period):
    text = f"The contract and record differ. Which is right? Net pay for {period} is 1,200.50 LCR."
    assert not all(check_explanation("CONFLICTING_GROSS_PAY", text))
    assert all(check_explanation("CONFLICTING_GROSS_PAY", text.partition(" Net")[0]))
