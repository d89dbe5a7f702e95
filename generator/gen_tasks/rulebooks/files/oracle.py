"""The answer to a case under a rulebook file, and the answer that each mistake gives."""

from collections.abc import Mapping
from operator import itemgetter
from typing import Any

from gen_tasks.core.errors import CaseError
from gen_tasks.rulebooks.files.cases import Case
from gen_tasks.rulebooks.files.fields import spelled
from gen_tasks.rulebooks.files.formulas.evaluation import MISSING, Evaluation, Term
from gen_tasks.rulebooks.files.formulas.functions import rounded, rounding_places
from gen_tasks.rulebooks.files.formulas.syntax import Node
from gen_tasks.rulebooks.files.formulas.values import MAX_VALUE, TOO_LARGE, Unworkable, places_of, shown
from gen_tasks.rulebooks.files.policy import CALCULATE, Policy
from gen_tasks.rulebooks.files.records import located

# A reason code, or the answer's values.
Outcome = str | tuple[Any, ...]
_PLACES = {"money": 2, "integer": 0}
_USUAL_PLACES = 4  # of a mistaken `number` whose decimals do not end


def decision_of(outcome: Outcome) -> str:
    """`calculate`, or the reason code."""
    return outcome if isinstance(outcome, str) else CALCULATE


class NoAnswer(CaseError):
    """The rulebook's own formulas fail on a case."""

    def __init__(self, fault: Unworkable, case: Case) -> None:
        super().__init__(f"{fault.step} {fault}. {fault.remedy}")
        self.step = fault.step
        self.case = case


class Oracle:
    def __init__(self, policy: Policy, mistakes: Mapping[str, Mapping[str, Node]]) -> None:
        self.policy = policy
        self._mistakes = mistakes
        self._terms: dict[str, dict[str, Term]] = {}
        self._blockers = [(code, itemgetter(code)) for code in policy.blockers]
        self._answer = [(name, kind, itemgetter(name)) for name, kind in policy.answer.items()]

    def outcome(self, case: Case, mistake: str | None = None) -> Outcome:
        """Raises `NoAnswer` if the right formulas fail. Where a mistake's do, it changes nothing."""
        outcome: Outcome | None = case.outcomes.get(mistake)
        if outcome is None:
            if mistake is None:
                try:
                    outcome = self.work_out(Evaluation(case.names, self.policy.terms))
                except Unworkable as error:
                    raise NoAnswer(error, case) from None
            else:
                if mistake not in self._terms:
                    with located(self.policy.source.place(), f"the stored mistake {mistake}"):
                        self._terms[mistake] = self.policy.varied(self._mistakes[mistake])
                try:
                    outcome = self.work_out(Evaluation(case.names, self._terms[mistake]), lenient=True)
                except Unworkable:
                    outcome = self.outcome(case)
            case.outcomes[mistake] = outcome
        return outcome

    def exposes(self, case: Case, mistake: str) -> bool:
        return self.outcome(case, mistake) != self.outcome(case)

    def work_out(self, run: Evaluation, lenient: bool = False) -> Outcome:
        """A `lenient` answer is rounded to fit its type, as an agent who made a mistake would round it."""
        for code, holds in self._blockers:
            if run.value(holds):
                return code
        values = [(name, kind, run.value(step)) for name, kind, step in self._answer]
        if lenient:
            values = [(name, kind, self._rounded(name, kind, value)) for name, kind, value in values]
        return tuple([_checked(*one) for one in values])

    def _rounded(self, name: str, kind: str, value: Any) -> Any:
        places = _PLACES.get(kind)
        if kind == "number" and value is not None:
            places = rounding_places(self.policy.rules[name].node)
            if places is None and places_of(value) is None:
                places = _USUAL_PLACES
        return value if places is None or value is None else rounded(value, places)


def _checked(name: str, kind: str, value: Any) -> Any:
    if value is None:
        raise Unworkable(MISSING, "An answer cannot be None. Add a blocker for this case", name)
    if kind in ("money", "integer", "number") and not -MAX_VALUE <= value <= MAX_VALUE:
        raise Unworkable(TOO_LARGE, "Narrow the fields' ranges", name)
    if kind in _PLACES and 10 ** _PLACES[kind] % value.denominator:
        cause = f"gives {shown(value)}, which is not {'whole cents' if kind == 'money' else 'a whole number'}"
        raise Unworkable(cause, f"Use round(..., {_PLACES[kind]}), or change its type", name)
    if kind == "number" and places_of(value) is None:
        raise Unworkable(f"gives {value}, whose decimals do not end", "Use round(..., 4) or the like", name)
    if kind in ("date", "month"):
        try:
            spelled(kind, value)
        except (ValueError, OverflowError):
            raise Unworkable("gives a date outside the calendar", "Narrow the fields' ranges", name) from None
    return value
