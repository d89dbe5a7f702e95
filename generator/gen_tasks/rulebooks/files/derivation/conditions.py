"""Conditions that are built from a rulebook's own: beside an edge, and each way in which a test can hold."""

from math import gcd

from gen_tasks.rulebooks.files.formulas.evaluation import Term
from gen_tasks.rulebooks.files.formulas.functions import rounding_places
from gen_tasks.rulebooks.files.formulas.syntax import Node, infix, negated, number
from gen_tasks.rulebooks.files.formulas.values import Fraction, Number, decimal_text, exact, places_of
from gen_tasks.rulebooks.files.policy import Policy

# Alternatives, each a set of conditions.
Options = list[list[Node]]
_CENT, _MAX_STEP = Fraction(1, 100), 10**9
_MAX_WAYS, _MAX_DEPTH = 12, 8
_KEEP_THEIR_GRID = ("min", "max", "sum", "abs", "sorted")


def shifted(node: Node, op: str, step: Number) -> Node:
    return infix(node, op, number(decimal_text(step, places_of(step) or 0)))


def just_beyond(left: Node, op: str, right: Node, step: Number) -> Options:
    """That `left` is one step above `right` (`op` is +) or below it, or else within a step."""
    edge, (outside, inside) = shifted(right, op, step), (">", "<=") if op == "+" else ("<", ">=")
    return [[infix(left, "==", edge)], [infix(left, outside, right), infix(left, inside, edge)]]


class Grid:
    """The least amount by which a value is likely to change: a cent, a day, a field's step."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._steps: dict[str, Number] = {}
        for name, term in policy.terms.items():
            self._steps[name] = self.step(term)

    def step(self, term: Term) -> Number:
        return self._step(term) or 1

    def _step(self, term: Term) -> Number:
        """The constant 0 has the step 0, since it lies on every grid."""
        op, nodes, value = term.node
        if op == "name" and not term.variable:
            return self._steps.get(value, 1)
        if op == "number":
            return _common_step(exact(value))
        if field := self._policy.declared(term):
            return _common_step(*(Fraction(n, 10**field.places) for n in (field.step, *field.fixed[:1])))
        if (places := rounding_places(term.node)) is not None:
            return Fraction(1, 10 ** min(places, 6))
        if op in ("field", "//", "constant") or (op == "call" and value not in _KEEP_THEIR_GRID):
            return 1
        parts = {"if": term.parts[1:], "for": term.parts[:1], "index": term.parts[:1]}.get(op, term.parts)
        steps = [1 if part.type.kind == "boolean" else self._step(part) for part in parts]
        if op == "*" or (op == "/" and nodes[1].op == "number" and steps[1]):
            step = steps[0] * steps[1] if op == "*" else Fraction(steps[0]) / steps[1]
            return step if 100 % step.denominator == 0 and step < _MAX_STEP else _CENT
        return _CENT if op == "/" else _common_step(*steps)


def _common_step(*steps: Number) -> Number:
    """Their greatest common divisor."""
    scale = 10**6
    return Fraction(gcd(*(int(step * scale) for step in steps)), scale)


def ways(term: Term, truth: bool, steps: dict[str, Term], depth: int = 0) -> Options:
    """The different sets of conditions under which a condition has that truth."""
    node, parts = term.node, term.parts
    if depth < _MAX_DEPTH and node.op == "not":
        return ways(parts[0], not truth, steps, depth + 1)
    if depth < _MAX_DEPTH and node.op == "name" and node.value in steps and term.type.kind == "boolean":
        return ways(steps[node.value], truth, steps, depth + 1)
    if depth >= _MAX_DEPTH or node.op not in ("and", "or"):
        return [[node if truth else negated(node)]]
    options = [ways(part, truth, steps, depth + 1) for part in parts]
    if (node.op == "or") == truth:
        earlier = [negated(part) if truth else part for part in node.parts]
        return [[*earlier[:index], *way] for index, found in enumerate(options) for way in found][:_MAX_WAYS]
    combined: Options = [[]]
    for found in options:
        combined = [[*before, *way] for before in combined for way in found][:_MAX_WAYS]
    return combined
