"""Ways to move fields until one test comes out as it should."""

from gen_tasks.rulebooks.files.formulas.evaluation import Term
from gen_tasks.rulebooks.files.formulas.operators import COMPARE
from gen_tasks.rulebooks.files.formulas.values import Number
from gen_tasks.rulebooks.files.sampling.draft import pick
from gen_tasks.rulebooks.files.sampling.layout import Slot
from gen_tasks.rulebooks.files.sampling.roots import approach, steps_to_remainder
from gen_tasks.rulebooks.files.sampling.trial import Trial

_MAX_MOVES = 24  # slots tried for one test


def try_values(trial: Trial, term: Term, truth: bool, limit: int = _MAX_MOVES) -> None:
    """For a test that has no distance, such as one of a choice."""
    slots = trial.slots(term)
    for slot in sorted(slots, key=lambda slot: len(trial.draft.choices[slot.index]) > 32)[:limit]:
        choices = trial.draft.choices[slot.index]
        few = len(choices) <= 32
        for units in trial.draws.shuffled(choices) if few else [trial.draws.pick(choices) for _ in range(4)]:
            undo = trial.move(slot, units)
            if trial.truth(term) is truth:
                return
            trial.revert(undo)
    if slots:
        trial.redraw(slots[0])


def climb(trial: Trial, term: Term, truth: bool) -> bool:
    """Redraw fields, and keep each draw that leaves the comparison nearer to turning."""
    compare, gap, slots = COMPARE[term.node.op], trial.gap(term), trial.slots(term)
    better: dict[Slot, range] = {}
    del slots[_MAX_MOVES:]
    for _ in range(4 + 2 * len(slots)):
        if not slots:
            break
        slot = slots.pop(0)
        before, choices = trial.draft.units[slot.index], trial.draft.choices[slot.index]
        ahead = better.get(slot) or choices
        undo = trial.move(slot, units := pick(ahead, trial.draws.word()))
        found = trial.gap(term)
        if found is not None and compare(found, 0) is truth:
            return True
        nearer = gap is None or (found is not None and abs(found) < abs(gap))
        if found != gap and not slot.followers and slot.choices:
            # Its next draw is from the side that helps, and comes at once if this one did not.
            at = choices.index(units if nearer else before)
            better[slot] = choices[at + 1 :] if (units > before) == nearer else choices[:at]
        # A long range that made no difference is of a row or a branch that this case does not use.
        if found != gap or len(choices) <= 10:
            slots.insert(len(slots) if nearer or ahead is not choices or not better.get(slot) else 0, slot)
        if nearer:
            gap = found
        else:
            trial.revert(undo)
    return False


def go_to_edge(trial: Trial, term: Term, truth: bool) -> bool:
    """Move each field in turn to where the comparison turns, or else some of the way."""
    gap = trial.gap(term)
    for slot in _movers(trial, term):
        if gap is None:
            return False
        gap = _move_toward_edge(trial, term, truth, slot, gap)
        if gap is not None and COMPARE[term.node.op](gap, 0) is truth:
            return True
    return False


def meet_remainder(trial: Trial, term: Term, truth: bool) -> bool:
    """Solve `x % m == r`, as for a half-cent tie, where x is linear in one field."""
    dividend, modulus, remainder = (part.compute for part in (*term.parts[0].parts, term.parts[1]))
    for slot in _movers(trial, term):
        choices, units = trial.draft.choices[slot.index], trial.draft.units[slot.index]
        step = choices.step if units + choices.step in choices else -choices.step
        before = trial.value(lambda run: (dividend(run), modulus(run), remainder(run) - dividend(run)))
        undo = trial.move(slot, units + step) if units + step in choices else []
        after = trial.value(dividend)
        trial.revert(undo)
        if before is None or after in (None, before[0]):
            continue
        for count in steps_to_remainder(before[2], after - before[0], before[1]):
            if units + count * step in choices:
                undo = trial.move(slot, units + count * step)
                if trial.truth(term) is truth:
                    return True
                trial.revert(undo)
    return False


def _movers(trial: Trial, term: Term) -> list[Slot]:
    """Documents come before rows, since a row that changes must find its split again."""
    slots = (slot for slot in trial.slots(term) if slot.value_of and not slot.value_of.choices)
    return sorted(slots, key=lambda slot: slot.count is None)[:_MAX_MOVES]


def _move_toward_edge(trial: Trial, term: Term, truth: bool, slot: Slot, gap: Number) -> Number | None:
    choices, compare = trial.draft.choices[slot.index], COMPARE[term.node.op]
    start, last = choices.index(trial.draft.units[slot.index]), len(choices) - 1
    if not last:
        return gap

    def gap_at(point: int) -> Number | None:
        undo = trial.move(slot, choices[point])
        found = trial.gap(term) if undo else None
        trial.revert(undo)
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
        trial.move(slot, choices[trial.draws.between(*sorted([best, (start + best) // 2]))])
        return trial.gap(term)
    trial.move(slot, choices[best])
    return seen[best]
