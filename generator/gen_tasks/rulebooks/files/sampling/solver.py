"""Changing a draft, one field at a time, until some conditions hold."""

from collections.abc import Collection, Sequence
from itertools import islice
from typing import Any, NamedTuple

from gen_tasks.core.draws import Draws
from gen_tasks.rulebooks.files.formulas.evaluation import Compute, Evaluation, Term
from gen_tasks.rulebooks.files.formulas.functions import items_of
from gen_tasks.rulebooks.files.formulas.operators import COMPARE
from gen_tasks.rulebooks.files.formulas.values import Number, Unworkable
from gen_tasks.rulebooks.files.sampling.draft import Draft, Undo, pick
from gen_tasks.rulebooks.files.sampling.layout import NULL, PRESENT, Slot
from gen_tasks.rulebooks.files.sampling.roots import approach, steps_to_remainder

_PASSES = 4
_MAX_DEPTH = 30
_UNWORKABLE = object()
_MAX_MOVES = 24  # slots tried for one comparison


class Demand(NamedTuple):
    term: Term
    truth: bool = True
    if_workable: bool = False  # whether it is skipped where it meets a missing value


class Solver:
    def __init__(self, draft: Draft, draws: Draws, movable: Collection[Slot] | None = None) -> None:
        self.draft = draft
        self.operations = 0
        self._draws = draws
        self._movable = movable
        self._steps = draft.layout.policy.terms
        self._run = Evaluation(draft.names, self._steps)
        self._items: list[tuple[int, Compute, int]] = []  # the item at which each open comprehension stands
        self._truths: dict[Term, bool | None] = {}  # since the last move
        self._aim_at_edges = False

    def meet(self, demands: Sequence[Demand]) -> bool:
        """Mending one demand can break another, so they are gone through a few times."""
        settled = 0
        failed: set[Term] = set()
        for turn in range(_PASSES * len(demands)):
            term, truth, if_workable = demands[turn % len(demands)]
            found = self.truth(term)
            if found is truth or (found is None and if_workable):
                settled += 1
            else:
                self._aim_at_edges = turn >= 2 * len(demands)
                self._mend(term, truth, 0)
                settled = int(self.truth(term) is truth)
                if not settled and term in failed and turn >= 2 * len(demands):
                    return False
                if not settled:
                    failed.add(term)
            if settled == len(demands):
                return True
        return not demands

    def truth(self, term: Term) -> bool | None:
        """None if it cannot be worked out."""
        if self._items or term not in self._truths:
            value = self._value(term.compute, _UNWORKABLE)
            self._truths[term] = None if value is _UNWORKABLE else bool(value)
        return self._truths[term]

    def redraw(self, slot: Slot) -> Undo:
        return self._move(slot, pick(self.draft.choices[slot.index], self._draws.word()))

    def _value(self, compute: Compute, otherwise: Any = None) -> Any:
        run = self._run
        run.operations = 0
        try:
            for variable, items, position in self._items:
                run[variable] = run.value(items)[position]
            return run.value(compute)
        except (Unworkable, IndexError):
            return otherwise
        finally:
            self.operations += run.operations + 10

    def _move(self, slot: Slot, units: int) -> Undo:
        undo = self.draft.move(slot, units)
        self._forget(undo)
        return undo

    def _revert(self, undo: Undo) -> None:
        self.draft.revert(undo)
        self._forget(undo)

    def _forget(self, moved: Undo) -> None:
        """Steps that the move cannot have changed keep their values, which halves the work."""
        run, draft = self._run, self.draft
        self._truths.clear()
        for slot, _, _ in moved:
            source = slot.fact[0]
            run[source] = draft.names[source]
            for name in draft.layout.readers[slot.fact]:
                run.pop(name, None)

    def _slots(self, term: Term) -> list[Slot]:
        """Those that can change the term, in a random order."""
        shows, movable = self.draft.shows, self._movable
        slots = self.draft.layout.slots_of(term.reads)
        return self._draws.shuffled([s for s in slots if (movable is None or s in movable) and shows(s)])

    def _mend(self, term: Term, truth: bool, depth: int) -> None:
        op, parts = term.node.op, term.parts
        if depth > _MAX_DEPTH or self.truth(term) is truth:
            return
        if op in ("not", "present"):
            self._mend(parts[0], truth != (op == "not"), depth + 1)
        elif op == "name" and not term.variable and term.node.value in self._steps:
            self._mend(self._steps[term.node.value], truth, depth + 1)
        elif op in ("and", "or"):
            for part in parts if (op == "and") == truth else [self._draws.pick(parts)]:
                self._mend(part, truth, depth + 1)
        elif op == "if":
            first = self._draws.chance(50)
            self._mend(parts[0], first, depth + 1)
            self._mend(parts[1 if first else 2], truth, depth + 1)
        elif op == "call" and term.node.value in ("any", "all") and parts[0].node.op == "for":
            self._mend_items(parts[0], truth, (term.node.value == "any") == truth, depth + 1)
        else:
            self._mend_test(term, truth)
            if op in COMPARE and self.truth(term) is not truth and (tests := self._branch_tests(term)):
                # No field moves it within this branch of a conditional, so take the other.
                test = self._draws.pick(tests)
                self._mend(test, not self.truth(test), depth + _MAX_DEPTH // 3)

    def _branch_tests(self, term: Term) -> list[Term]:
        """The tests of the nearest conditionals that the term's value comes through."""
        tests, waiting = [], [term]
        for one in islice(waiting, _MAX_MOVES * 2):
            if one.node.op == "if":
                tests.append(one.parts[0])
                waiting.append(one.parts[1 if self.truth(one.parts[0]) else 2])
            elif one.node.op == "name" and not one.variable and one.node.value in self._steps:
                waiting.append(self._steps[one.node.value])
            elif one.node.op != "for":
                waiting += one.parts
        return tests

    def _mend_items(self, loop: Term, truth: bool, one_is_enough: bool, depth: int) -> None:
        item, source, keep = loop.parts
        items = items_of(source)[1]
        if one_is_enough and not self._value(items):
            self._supply(source)
        count = len(self._value(items) or ())
        for position in [self._draws.below(count)] if one_is_enough and count else range(min(count, 50)):
            self._items.append((loop.variable, items, position))
            if one_is_enough:
                self._mend(keep, True, depth)
            if self.truth(keep):
                self._mend(item, truth, depth)
            self._items.pop()

    def _supply(self, term: Term) -> None:
        """Add the documents and values that a term lacks."""
        for slot in self.draft.layout.slots_of(term.reads):
            if slot.value_of is None and (self._movable is None or slot in self._movable):
                units = self.draft.units[slot.index]
                if slot.fact[1] and units <= NULL:
                    self._move(slot, PRESENT)
                elif not slot.fact[1] and units < slot.choices[-1]:
                    self._move(slot, self._draws.between(units + 1, slot.choices[-1]))
                if self._value(term.compute) not in (None, []):
                    return

    def _mend_test(self, term: Term, truth: bool) -> None:
        if self.truth(term) is None:
            self._supply(term)
            if self.truth(term) is truth:
                return
        if term.node.op not in COMPARE or not all(part.type.measurable for part in term.parts):
            self._try_values(term, truth)
        elif term.node.op in ("==", "!=") and (term.node.op == "==") != truth:
            self._climb(term, truth)
        elif term.node.op in ("==", "!=") and term.parts[0].node.op == "%":
            if not self._meet_remainder(term, truth):
                self._try_values(term, truth, limit=3)
        else:
            # An inequality is mostly met by chance, so that its cases do not all lie on its edge.
            edge_first = term.node.op in ("==", "!=") or self._aim_at_edges or self._draws.chance(10)
            first, second = (self._go_to_edge, self._climb) if edge_first else (self._climb, self._go_to_edge)
            if not first(term, truth):
                second(term, truth)

    def _try_values(self, term: Term, truth: bool, limit: int = _MAX_MOVES) -> None:
        """For a test that has no distance, such as one of a choice."""
        slots = self._slots(term)
        for slot in sorted(slots, key=lambda slot: len(self.draft.choices[slot.index]) > 32)[:limit]:
            choices = self.draft.choices[slot.index]
            few = len(choices) <= 32
            for units in (
                self._draws.shuffled(choices) if few else [self._draws.pick(choices) for _ in range(4)]
            ):
                undo = self._move(slot, units)
                if self.truth(term) is truth:
                    return
                self._revert(undo)
        if slots:
            self.redraw(slots[0])

    def _gap(self, term: Term) -> Number | None:
        left, right = term.parts
        return self._value(lambda run: left.compute(run) - right.compute(run))

    def _climb(self, term: Term, truth: bool) -> bool:
        """Redraw fields, and keep each draw that leaves the comparison nearer to turning."""
        compare, gap, slots = COMPARE[term.node.op], self._gap(term), self._slots(term)
        better: dict[Slot, range] = {}
        del slots[_MAX_MOVES:]
        for _ in range(4 + 2 * len(slots)):
            if not slots:
                break
            slot = slots.pop(0)
            before, choices = self.draft.units[slot.index], self.draft.choices[slot.index]
            ahead = better.get(slot) or choices
            undo = self._move(slot, units := pick(ahead, self._draws.word()))
            found = self._gap(term)
            if found is not None and compare(found, 0) is truth:
                return True
            nearer = gap is None or (found is not None and abs(found) < abs(gap))
            if found != gap and not slot.followers and slot.choices:
                # Its next draw is from the side that helps, and comes at once if this one did not.
                at = choices.index(units if nearer else before)
                better[slot] = choices[at + 1 :] if (units > before) == nearer else choices[:at]
            # A long range that made no difference is of a row or a branch that this case does not use.
            if found != gap or len(choices) <= 10:
                slots.insert(
                    len(slots) if nearer or ahead is not choices or not better.get(slot) else 0, slot
                )
            if nearer:
                gap = found
            else:
                self._revert(undo)
        return False

    def _movers(self, term: Term) -> list[Slot]:
        """Documents come before rows, since a row that changes must find its split again."""
        slots = (slot for slot in self._slots(term) if slot.value_of and not slot.value_of.choices)
        return sorted(slots, key=lambda slot: slot.count is None)[:_MAX_MOVES]

    def _go_to_edge(self, term: Term, truth: bool) -> bool:
        """Move each field in turn to where the comparison turns, or else some of the way."""
        gap = self._gap(term)
        for slot in self._movers(term):
            if gap is None:
                return False
            gap = self._move_toward_edge(term, truth, slot, gap)
            if gap is not None and COMPARE[term.node.op](gap, 0) is truth:
                return True
        return False

    def _move_toward_edge(self, term: Term, truth: bool, slot: Slot, gap: Number) -> Number | None:
        choices, compare = self.draft.choices[slot.index], COMPARE[term.node.op]
        start, last = choices.index(self.draft.units[slot.index]), len(choices) - 1
        if not last:
            return gap

        def gap_at(point: int) -> Number | None:
            undo = self._move(slot, choices[point])
            found = self._gap(term) if undo else None
            self._revert(undo)
            return found

        seen = approach(gap_at, start, gap, last)
        best = min(seen, key=lambda point: abs(seen[point]))
        if not seen[best] and compare(0, 0) is not truth:
            beside = ((point, gap_at(point)) for point in (best - 1, best + 1) if 0 <= point <= last)
            seen |= {point: found for point, found in beside if found is not None}
        best = min(seen, key=lambda point: (compare(seen[point], 0) is not truth, abs(seen[point])))
        if best == start:
            return gap
        if best in (0, last) and all(found * gap > 0 for found in seen.values()):
            # Going all the way would put this field at its limit in most cases.
            self._move(slot, choices[self._draws.between(*sorted([best, (start + best) // 2]))])
            return self._gap(term)
        self._move(slot, choices[best])
        return seen[best]

    def _meet_remainder(self, term: Term, truth: bool) -> bool:
        """Solve `x % m == r`, as for a half-cent tie, where x is linear in one field."""
        dividend, modulus, remainder = (part.compute for part in (*term.parts[0].parts, term.parts[1]))
        for slot in self._movers(term):
            choices, units = self.draft.choices[slot.index], self.draft.units[slot.index]
            step = choices.step if units + choices.step in choices else -choices.step
            before = self._value(lambda run: (dividend(run), modulus(run), remainder(run) - dividend(run)))
            undo = self._move(slot, units + step) if units + step in choices else []
            after = self._value(dividend)
            self._revert(undo)
            if before is None or after in (None, before[0]):
                continue
            for count in steps_to_remainder(before[2], after - before[0], before[1]):
                if units + count * step in choices:
                    undo = self._move(slot, units + count * step)
                    if self.truth(term) is truth:
                        return True
                    self._revert(undo)
        return False
