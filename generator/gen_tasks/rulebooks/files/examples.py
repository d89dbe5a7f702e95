"""The worked examples of a rulebook file, each compared with what the formulas give."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from gen_tasks.core.errors import GenTasksError, unknown
from gen_tasks.core.records import Json
from gen_tasks.rulebooks.files.cases import Case, as_named
from gen_tasks.rulebooks.files.fields import Field, read_value
from gen_tasks.rulebooks.files.oracle import NoAnswer, Oracle, decision_of
from gen_tasks.rulebooks.files.policy import CALCULATE, CLARIFY, Policy
from gen_tasks.rulebooks.files.records import located
from gen_tasks.rulebooks.files.replies import reply_of
from gen_tasks.rulebooks.files.working import explain
from gen_tasks.scenarios.source import KeyPath

_NULLS = ("", "null", "~", "None")


def example_faults(policy: Policy) -> Iterator[str]:
    oracle = Oracle(policy, {})
    for path in policy.source.each(("examples",)):
        try:
            _check(oracle, path)
        except GenTasksError as error:
            yield str(error)


def example_cases(policy: Policy) -> Iterator[Case]:
    """Those that can be read."""
    for path in policy.source.each(("examples",)):
        with suppress(GenTasksError):
            yield _case(policy, path)


def _record(policy: Policy, path: KeyPath, fields: dict[str, Field]) -> Json:
    """An example may leave out what it does not need. Its values may lie outside the fields' ranges."""
    record = {name: f.value(f.fixed[0]) for name, f in fields.items() if len(f.fixed) == 1}
    record |= {name: None for name, field in fields.items() if field.optional}
    for name, text in (policy.source.at(path) or {}).items():
        place = policy.source.place(*path, name)
        if name not in fields:
            raise place.error(unknown("field", name, fields))
        with located(place, name):
            record[name] = None if text in _NULLS and fields[name].optional else fields[name].read(text)
    return record


def _case(policy: Policy, path: KeyPath) -> Case:
    source = policy.source
    rows = [row for table in policy.tables.values() for row in table.rows]
    for section, what, known in (("references", "row", rows), ("documents", "document", list(policy.kinds))):
        for name in source.at(path).get(section, ()):
            if name not in known:
                raise source.place(*path, section, name).error(unknown(what, name, known))
    names: Json = {
        name: {
            row: {"reference": row, **_record(policy, (*path, "references", row), fields)}
            for row, fields in table.rows.items()
        }
        for name, table in policy.tables.items()
    }
    for name, kind in policy.kinds.items():
        paths = [at for at in source.each((*path, "documents", name)) if source.at(at) not in _NULLS]
        if len(paths) > 1 and not kind.many:
            raise source.place(*paths[1]).error(f"a case has at most one {name}. Raise its 'count'")
        if not paths and kind.counts[0]:
            # Every case has one, so the example has too, with nothing given.
            paths = [(*path, "nothing")]
        names[name] = as_named(
            kind, [kind.label(n) | _record(policy, at, kind.fields) for n, at in enumerate(paths)]
        )
    return Case(names)


def _check(oracle: Oracle, path: KeyPath) -> None:
    policy, place = oracle.policy, oracle.policy.source.place(*path, "expect")
    case, expect = _case(policy, path), policy.source.at((*path, "expect"))
    try:
        outcome = oracle.outcome(case)
    except NoAnswer as error:
        raise place.error(f"on this example, {error}") from None
    expect = {"reason_code": expect} if isinstance(expect, str) else dict(expect)
    decision = expect.pop("decision", CALCULATE)
    decision = expect.pop("reason_code", decision)
    if decision not in (CALCULATE, CLARIFY, *policy.blockers):
        raise place.error(unknown("reason code", decision, policy.blockers))

    def wrong(at: KeyPath, expected: str, found: Any) -> GenTasksError:
        working = "".join(f"\n  {step.clause}: {step.text}" for step in explain(oracle, case))
        return policy.source.place(*at).error(
            f"the example expects {expected}, but the formulas give {found}. Correct one of them:{working}"
        )

    if decision not in (decision_of(outcome), reply_of(policy, outcome)["decision"]):
        raise wrong((*path, "expect"), decision, decision_of(outcome))
    values = dict(zip(policy.answer, outcome, strict=False))
    for name, text in expect.items():
        at = (*path, "expect", name)
        if name not in policy.answer or decision != CALCULATE:
            raise policy.source.place(*at).error(unknown("value of the answer", name, policy.answer))
        with located(policy.source.place(*at), name):
            if read_value(policy.answer[name], text) != values[name]:
                raise wrong(at, f"{name} {text}", reply_of(policy, outcome).get(name))
