"""Drawing the cases of one goal, with their twins."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache

from gen_tasks.core.draws import Draws
from gen_tasks.core.splits import split_of
from gen_tasks.rulebooks.base import Redraw
from gen_tasks.rulebooks.files.cases import Case, differences
from gen_tasks.rulebooks.files.formulas.evaluation import Fact, Term
from gen_tasks.rulebooks.files.formulas.syntax import MAX_DERIVED_LEVELS, FormulaError, parse
from gen_tasks.rulebooks.files.oracle import NoAnswer, Oracle, decision_of
from gen_tasks.rulebooks.files.sampling.draft import Draft, EmptyRange
from gen_tasks.rulebooks.files.sampling.layout import NULL, PRESENT, Layout, Slot
from gen_tasks.rulebooks.files.sampling.solver import Demand, Solver
from gen_tasks.rulebooks.files.sampling.splitting import Splitting
from gen_tasks.rulebooks.stored import Goal

_FRESH_DRAWS = 16
_WALK_STEPS = 24
_TWIN_TRIES = 4
# While searching, this before a reason code expects that blocker to hold or not, and no other to hold.
EITHER = "?"


def as_fact(text: str) -> Fact:
    source, _, name = text.partition(".")
    return source, name


def fact_name(fact: Fact) -> str:
    return ".".join(filter(None, fact))


class CaseSpace:
    """What all samplers of one rulebook share."""

    def __init__(self, oracle: Oracle) -> None:
        self.oracle = oracle
        self.policy = oracle.policy
        self.layout = Layout(self.policy)
        self.splitting = Splitting(self.layout)
        self.solving_cost = sum(term.size for term in self.policy.terms.values())  # roughly, in operations
        self.condition = cache(self._condition)

    def _condition(self, text: str) -> Term:
        return self.policy.compile(parse(text, MAX_DERIVED_LEVELS))

    def demands(self, expect: str | None) -> list[Demand]:
        """The rulebook's `require`, and what the blockers must do for that outcome."""
        policy = self.policy
        demands = [Demand(one.term, if_workable=True) for one in policy.require]
        for code in policy.blockers if expect else ():
            if expect != EITHER + code:
                demands.append(Demand(policy.terms[code], code == expect))
            if code == expect:
                break
        return demands


class Sampler:
    """Tries fresh draws first. If those fail, it walks away from the goal's stored case, field by field."""

    def __init__(self, space: CaseSpace, goal: Goal, split: str | None, with_twin: bool = True) -> None:
        self.operations = 0
        self._twin = goal.get("twin") if with_twin else None
        self._space, self.goal, self._split = space, goal, split
        self._demands = [
            *(Demand(space.condition(text)) for text in goal["where"]),
            *space.demands(goal["expect"]),
        ]
        if "start" in goal and goal["start"].count(" ") != len(space.layout.slots) - 1:
            raise FormulaError("its starting case does not fit the rulebook's fields")
        self._groups = space.splitting.groups if split else []
        self._hashes_case = bool(split) and not space.splitting.groups

    def __call__(self, draws: Draws) -> tuple[Case, ...]:
        for attempt in (self.fresh,) * _FRESH_DRAWS * (4 if self._hashes_case else 1) + (self.walked,):
            # `check` reports a case that has no answer. If one comes up only now, it is passed over.
            with suppress(EmptyRange, NoAnswer):
                if (draft := attempt(draws)) and (cases := self._with_twin(draft, draws)):
                    return cases
        raise Redraw("no case was found in this split")

    def fresh(self, draws: Draws) -> Draft | None:
        self.operations += 5 * len(self._space.layout.slots)
        return self.repaired(Draft.drawn(self._space.layout, draws), draws)

    def near(self, units: Sequence[int], draws: Draws, slots: Iterable[Slot] = ()) -> Draft | None:
        """Redraw some slots of a known case: by default, two at random."""
        layout = self._space.layout
        self.operations += 5 * len(layout.slots)
        solver = Solver(Draft.of(layout, units), draws)
        for slot in slots or (draws.pick(layout.slots) for _ in range(2)):
            solver.redraw(slot)
        return self.repaired(solver.draft, draws)

    def walked(self, draws: Draws) -> Draft | None:
        found: Draft | None = None
        start = [int(text) for text in self.goal["start"].split()]
        slots = draws.shuffled(slot for slot in self._space.layout.slots if len(slot.choices) != 1)
        for first in range(_WALK_STEPS):
            with suppress(NoAnswer):
                found = self.near(found.units if found else start, draws, slots[first::_WALK_STEPS]) or found
        return found

    def repaired(self, draft: Draft, draws: Draws) -> Draft | None:
        return draft if self._reaches_goal(draft, draws) else None

    def _reaches_goal(self, draft: Draft, draws: Draws) -> bool:
        self._enter_split(draft, draws)
        for _ in range(3):
            solver = Solver(draft, draws)
            met = solver.meet(self._demands)
            self.operations += solver.operations
            if not met:
                return False
            if not self._enter_split(draft, draws):
                break
        else:
            return False
        case, oracle = draft.case(), self._space.oracle
        if self._hashes_case and not self._in_split(case):
            return False
        self.operations += self._space.solving_cost * (1 + bool(self.goal["exposes"]))
        expect, found = self.goal["expect"], decision_of(oracle.outcome(case))
        if expect[:1] not in ("", EITHER) and expect != found:
            return False
        return all(oracle.exposes(case, mistake) for mistake in self.goal["exposes"])

    def _enter_split(self, draft: Draft, draws: Draws) -> bool:
        """Redraw the rows' fields until they hash to the split. Returns whether that changed anything."""
        changed = False
        for group in self._groups:
            for _ in range(200):
                if split_of(self._space.splitting.numbers(draft.names, group)) == self._split:
                    break
                slot, changed = draws.pick(group), True
                draft.move(slot, draws.pick(draft.choices[slot.index]))
        return changed

    def _in_split(self, case: Case) -> bool:
        return all(split_of(numbers) == self._split for numbers in self._space.splitting.hashed(case))

    def _with_twin(self, draft: Draft, draws: Draws) -> tuple[Case, ...] | None:
        case, twin = draft.case(), self._twin
        if twin is None:
            return (case,)
        facts = draws.shuffled(twin["facts"]) * (4 if self._hashes_case else 1)
        for fact in (facts * _TWIN_TRIES)[: max(_TWIN_TRIES, len(facts))]:
            if other := self.twin(draft, as_fact(fact), twin["expect"], draws):
                return case, other
        return None

    def twin(self, draft: Draft, fact: Fact, expect: str, draws: Draws) -> Case | None:
        """A case that differs in that one fact, and has another answer."""
        space = self._space
        shown = [slot for slot in space.layout.slots_of((fact,)) if draft.shows(slot)]
        if not shown:
            return None
        slot, other = draws.pick(shown), Draft.of(space.layout, draft.units)
        other.move(slot, _other_units(draft, slot, draws))
        solver = Solver(other, draws, {*_revealed(draft, other), *[slot] * bool(slot.value_of)})
        met = solver.meet(space.demands(expect))
        self.operations += solver.operations + 5 * len(draft.units)
        case = other.case()
        if not met or len(differences(space.policy, draft.case(), case)) != 1:
            return None
        may_leave_split = self._hashes_case or (self._groups and fact[0] in space.policy.tables)
        if may_leave_split and not self._in_split(case):
            return None
        return case if space.oracle.outcome(case) != space.oracle.outcome(draft.case()) else None


def _other_units(draft: Draft, slot: Slot, draws: Draws) -> int:
    units, choices = draft.units[slot.index], draft.choices[slot.index]
    if slot.value_of:
        return choices[(choices.index(units) + draws.between(1, max(1, len(choices) - 1))) % len(choices)]
    if slot.fact[1]:
        return PRESENT if units <= NULL else draws.below(PRESENT)
    return draws.pick([count for count in (units - 1, units + 1) if count in choices])


def _revealed(before: Draft, after: Draft) -> Iterator[Slot]:
    """The values of a field or document that only the twin has, which are therefore free."""
    return (slot for slot in after.layout.slots if after.shows(slot) and not before.shows(slot))
