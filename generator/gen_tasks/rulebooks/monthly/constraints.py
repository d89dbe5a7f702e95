"""A variant's `given`, `solve`, `ask` and twin, checked against the monthly facts."""

from collections.abc import Mapping
from typing import NamedTuple

from gen_tasks.core.errors import unknown
from gen_tasks.rulebooks.monthly.facts import FACTS, ROW_DOMAINS, TARGETS
from gen_tasks.rulebooks.monthly.oracle import RETRIEVABLE
from gen_tasks.scenarios.template import Twin, Value, Variant
from gen_tasks.scenarios.values import ABSENT, ANY, Choice, parse_value

Choices = tuple[Choice, ...]

_DOMAINS = FACTS | TARGETS
_ORDER = [fact for fact in FACTS if fact != "amendment"]


class Constraints(NamedTuple):
    ask: str | None
    given: Mapping[str, Choices]
    solve: Mapping[str, Choices]
    twin: tuple[str, Choices] | None

    def named_facts(self) -> set[str]:
        """The facts that values refer to."""
        values = [*self.given.values(), *self.solve.values(), self.twin[1] if self.twin else ()]
        operands = [
            operand for choices in values for choice in choices for operand in (choice.first, choice.last)
        ]
        return {operand.fact for operand in operands if operand.fact}

    def pins(self, row: str) -> bool:
        """Whether literals fix all seven numbers of `row` or `other_row`."""
        values = [self.given.get(f"{row}.{column}", ()) for column in ROW_DOMAINS]
        return all(len(choices) == 1 and choices[0].is_literal for choices in values)


def compile_constraints(variant: Variant) -> Constraints:
    ask = variant.ask
    if ask and ask.text != "payslip" and ask.text not in RETRIEVABLE:
        raise ask.place.error(unknown("thing to ask for", ask.text, ["payslip", *RETRIEVABLE]))
    given = {fact: _given(fact, value, _before(fact)) for fact, value in variant.given.items()}
    if given.get("amendment") == (Choice(ABSENT),) and any(fact.startswith("amendment.") for fact in given):
        raise variant.given["amendment"].place.error("the amendment is absent, yet its facts are given")
    return Constraints(
        ask.text if ask and ask.text != "payslip" else None,
        given,
        {amount: _target(amount, value) for amount, value in variant.solve.items()},
        _twin(variant.twin) if variant.twin else None,
    )


def _before(fact: str) -> list[str]:
    return _ORDER[: _ORDER.index(fact)] if fact in _ORDER else []


def _given(fact: str, value: Value, known: list[str]) -> Choices:
    if fact in TARGETS:
        raise value.place.error(f"{fact!r} is computed. Put it under 'solve'")
    if fact not in FACTS:
        raise value.place.error(unknown("fact", fact, FACTS))
    if fact == "amendment" and not {text.lower() for text in value.texts} <= {ANY, ABSENT}:
        raise value.place.error("amendment: use 'any' or 'absent', or give facts such as amendment.approved")
    return parse_value(fact, value, _DOMAINS, known)


def _target(amount: str, value: Value) -> Choices:
    if amount in FACTS:
        raise value.place.error(f"{amount!r} is a fact, not a computed amount. Put it under 'given'")
    if amount not in TARGETS:
        raise value.place.error(unknown("computed amount", amount, TARGETS))
    return parse_value(amount, value, _DOMAINS, _before("gross_pay"))


def _twin(twin: Twin) -> tuple[str, Choices]:
    if twin.fact.startswith(("row.", "other_row.")):
        raise twin.value.place.error("twins share their rows. Change a fact of the record or the documents")
    # The first task is complete by now, so its twin may name any of its facts.
    return twin.fact, _given(twin.fact, twin.value, _ORDER)
