"""The audit's checks. One that does not apply still gives its figure, with the reason."""

from collections.abc import Iterator
from math import sqrt
from typing import NamedTuple

from gen_tasks.errors import many
from gen_tasks.suite import catalog
from gen_tasks.suite.audit.guessers import balanced_accuracy
from gen_tasks.suite.audit.survey import Survey
from gen_tasks.suite.recipe import pick_scenarios

PASS, FAIL, FLAG, SKIP = "pass", "fail", "flag", "n/a"

_WHOLE_SUITE = 100
_FEWEST_OF_A_DECISION = 10


class Check(NamedTuple):
    name: str
    status: str
    value: float | None
    limit: float | None
    detail: str


def _check(name: str, value: float, limit: float, detail: str, skip: str | None = None) -> Check:
    status = SKIP if skip else FAIL if value > limit else PASS
    return Check(name, status, round(value, 4), round(limit, 4), f"{detail} ({skip})" if skip else detail)


def _nothing(name: str, why: str) -> Check:
    return Check(name, SKIP, None, None, why)


def checks(survey: Survey, duplicates: int) -> Iterator[Check]:
    count, partial = len(survey.bundle), _why_partial(survey)
    yield _check(
        "answers", survey.wrong_answers, 0, f"{survey.wrong_answers} of {count:,} differ from the oracle's"
    )
    unexposed = [name for name, tasks in survey.exposures.items() if not tasks]
    detail = f"{len(survey.exposures) - len(unexposed)} of {len(survey.exposures)} exposed"
    yield _check("mistakes", len(unexposed), 0, detail, partial)
    yield from _mix(survey, partial)
    yield from _retrievals(survey)
    yield _decision(survey)
    yield _check("duplicates", duplicates, 0, many(duplicates, "repeated case"))
    if survey.pairs:
        good = survey.pairs - survey.bad_pairs
        yield _check(
            "twins", survey.bad_pairs, 0, f"{good:,} of {survey.pairs:,} pairs differ in exactly one fact"
        )
    else:
        yield _nothing("twins", "no pairs")
    yield _rows(survey)


def _why_partial(survey: Survey) -> str | None:
    """Why the suite cannot be held to what a whole mix achieves, if it cannot."""
    recipe = survey.recipe
    if len(survey.bundle) < _WHOLE_SUITE:
        return f"applies from {_WHOLE_SUITE} tasks"
    if survey.bundle.manifest["shard"]:
        return "does not apply to a shard"
    if recipe is None:
        return None
    offered = pick_scenarios(catalog.built_in(recipe["rulebook"]), None, recipe["levels"])
    left_out = sum(name not in recipe["scenarios"] for name in offered)
    return "does not apply to a narrowed suite" if left_out else None


def _mix(survey: Survey, partial: str | None) -> Iterator[Check]:
    count = max(1, len(survey.bundle))
    decisions = survey.bundle.manifest["counts"]["decisions"]
    mix = ", ".join(f"{tasks / count:.0%} {decision}" for decision, tasks in decisions.items())
    limit = survey.rulebook.max_decision_share
    yield _check(
        "mix", max(decisions.values(), default=0) / count, limit, f"{mix}; limit {limit:.0%}", partial
    )
    # Right a third of the time, at 1 against -0.5, a fixed reply would break even.
    share = max(survey.answers.values(), default=0) / count
    yield _check("constant reply", share, 0.33, f"the best one is right on {share:.1%}; limit 33%", partial)


def _retrievals(survey: Survey) -> Iterator[Check]:
    count = survey.bundle.manifest["counts"]["decisions"].get("retrieve", 0)
    if not count:
        yield from (_nothing(name, "no retrievals") for name in ("constant per field", "wrong row"))
        return
    share = sum(max(values.values()) for values in survey.retrieved.values()) / count
    # In a small suite, each field's first task and some coincidences are hits under any generator.
    chance = (len(survey.retrieved) + 0.05 * count + 4 * sqrt(0.05 * 0.95 * count)) / count
    limit = min(1.0, max(0.15, chance))
    yield _check(
        "constant per field", share, limit, f"answers {share:.1%} of {count:,} retrievals; limit {limit:.0%}"
    )
    hits = survey.wrong_row_hits
    yield _check("wrong row", hits / count, 0, f"answers {hits:,} of {count:,} retrievals")


def _decision(survey: Survey) -> Check:
    clarify = sum(example.clarify for example in survey.examples)
    calculate = len(survey.examples) - clarify
    if min(clarify, calculate) < _FEWEST_OF_A_DECISION:
        return _nothing(
            "blind decision", f"needs {_FEWEST_OF_A_DECISION} tasks each of calculate and clarify"
        )
    accuracy = balanced_accuracy(survey.examples)
    # Three and a half standard errors above a coin, where that is more than 55%.
    limit = max(0.55, 0.5 + 3.5 * sqrt(1 / clarify + 1 / calculate) / 4)
    detail = f"prompt and document kinds give {accuracy:.1%} balanced accuracy; limit {limit:.0%}"
    return _check("blind decision", accuracy, limit, detail)


def _rows(survey: Survey) -> Check:
    if survey.exempt and not survey.strays:
        source = f"pinned by {', '.join(sorted(survey.pinning))}" if survey.recipe else "imported"
        return Check(
            "rows", FLAG, survey.exempt, None, f"{survey.exempt:,} tasks have rows of no split ({source})"
        )
    return _check(
        "rows", survey.strays, 0, f"{survey.strays:,} tasks have a row from outside {survey.bundle.split}"
    )
