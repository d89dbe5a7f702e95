"""The slips that one edit to a formula can stand for."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations
from math import gcd
from typing import NamedTuple

from gen_tasks.rulebooks.files.derivation.sites import Site, Sites, decides, is_extreme
from gen_tasks.rulebooks.files.fields import Field
from gen_tasks.rulebooks.files.formulas.evaluation import Term
from gen_tasks.rulebooks.files.formulas.functions import ROUNDINGS
from gen_tasks.rulebooks.files.formulas.operators import COMPARE
from gen_tasks.rulebooks.files.formulas.syntax import FALSE, TRUE, Node, call, infix, negated, number
from gen_tasks.rulebooks.files.formulas.values import Fraction, Number, decimal_text, places_of
from gen_tasks.rulebooks.files.policy import Policy, Variation

EDGES, TIES = "edges", "ties"
_MAX_ALTERNATIVES = 3  # other rows, or like fields, at one site
_MAX_SWAP_DISTANCE = 3  # between two blockers that are tested in the wrong order
_ZERO = number(0)
_OTHER_STRICTNESS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_ROUNDING_WORDS = {
    "round": ("half-up", "to the nearest"),
    "round_even": ("half-even", "a half to the even neighbour"),
    "round_down": ("down", "down"),
    "floor": ("down", "down"),
    "ceil": ("up", "up"),
}


class Change(NamedTuple):
    """Another node for one site."""

    label: str
    summary: str
    node: Node
    # Alternative sets of conditions at the site, under which the change is likely to show.
    shows_if: Sequence[Sequence[Node]] = ()
    family: str = ""


class Edit(NamedTuple):
    name: str
    variation: Variation
    site: Site
    shows_if: Sequence[Sequence[Node]]
    family: str = ""


def label(node: Node) -> str:
    """The word by which a name can tell this part of a formula from its neighbours."""
    if node.op in ("is", "is not"):
        return f"{'missing' if node.op == 'is' else 'present'}-{label(node.parts[0])}"
    loops = {one.value for one in node.walk() if one.op == "for"}
    for ops in (("field", "name"), ("number", "text")):
        for one in node.walk():
            if one.op in ops and one.value not in loops and (word := re.sub(r"[^\w.-]+", "-", one.value)):
                return word
    return "value"


def quoted(node: Node) -> str:
    text = str(node)
    return f"`{text if len(text) <= 70 else text[:67] + '...'}`"


def is_edge(term: Term) -> bool:
    return term.node.op in COMPARE and all(part.type.measurable for part in term.parts)


def shifted(node: Node, op: str, step: Number) -> Node:
    return infix(node, op, number(decimal_text(step, places_of(step) or 0)))


def just_beyond(left: Node, op: str, right: Node, step: Number) -> list[list[Node]]:
    """That `left` is one step above `right` (`op` is +) or below it, or else within a step."""
    edge, (outside, inside) = shifted(right, op, step), (">", "<=") if op == "+" else ("<", ">=")
    return [[infix(left, "==", edge)], [infix(left, outside, right), infix(left, inside, edge)]]


class Edits:
    def __init__(self, policy: Policy, sites: Sites) -> None:
        self._policy, self._sites = policy, sites
        self._fields = {name: kind.fields for name, kind in policy.kinds.items()}
        self._fields |= {name: next(iter(table.rows.values())) for name, table in policy.tables.items()}

    def __iter__(self) -> Iterator[Edit]:
        """Each with a name of its own, and with formulas that no earlier one has."""
        seen = {tuple(one.formulas.items()) for one in self._policy.mistakes.values()}
        names: Counter[str] = Counter()
        for edit in (*self._at_sites(), *self._missing_as_zero(), *self._wrong_orders()):
            if (formulas := tuple(edit.variation.formulas.items())) not in seen:
                seen.add(formulas)
                names[edit.name] += 1
                yield edit._replace(name=edit.name + (f"-{names[edit.name]}" if names[edit.name] > 1 else ""))

    def step(self, term: Term) -> Number:
        """The least amount by which a value is likely to change."""
        node, policy = term.node, self._policy
        if node.op == "name" and not term.variable and node.value in policy.rules:
            return self._steps[node.value]
        if node.op == "number":
            return Fraction(node.value)
        if node.op == "field" and (field := self.declared(term)):
            return _common_step(
                *(Fraction(units, 10**field.places) for units in (field.step, *field.fixed[:1]))
            )
        if node.op == "call" and node.value in ROUNDINGS and node.parts[1:] and node.parts[1].value.isdigit():
            return Fraction(1, 10 ** min(int(node.parts[1].value), 6))
        if node.op == "field" or (
            node.op == "call" and node.value not in ("min", "max", "sum", "abs", "sorted")
        ):
            return 1
        parts = {"if": term.parts[1:], "for": term.parts[:1], "index": term.parts[:1]}.get(
            node.op, term.parts
        )
        steps = [self.step(part) if part.type.kind != "boolean" else 1 for part in parts]
        if node.op in ("*", "/") and any(step.denominator > 1 for step in steps) or node.op == "/":
            return Fraction(1, 100)
        return _common_step(*steps) if node.op not in ("*", "//") else 1

    def declared(self, term: Term) -> Field | None:
        return next((self._fields[s].get(term.node.value) for s in sorted(term.parts[0].type.sources)), None)

    def _at_sites(self) -> Iterator[Edit]:
        policy = self._policy
        self._steps: dict[str, Number] = {}
        for name, term in policy.terms.items():
            self._steps[name] = self.step(term)
        finders = (
            self._edges,
            _left_out,
            _in_sums,
            _branches,
            _roundings,
            self._other_rows,
            self._like_fields,
        )
        for site in self._sites.all:
            rule = policy.rules[site.owner]
            changes = [change for find in finders for change in find(site)]
            if not site.path and site.owner in policy.blockers:
                changes.insert(0, Change("ignored", "never raises it", FALSE, [[site.term.node]]))
            for change in changes:
                formulas = {site.owner: rule.node.replaced(site.path, change.node)}
                variation = Variation(rule.clause, f"In {site.owner}, {change.summary}", formulas)
                differs = [[infix(site.term.node, "!=", change.node)]] * (not site.term.type.item)
                shows_if = [*(change.shows_if or differs), *_turned(site, rule.node, formulas[site.owner])]
                yield Edit(f"{site.owner}:{change.label}", variation, site, shows_if, change.family)

    def _edges(self, site: Site) -> Iterator[Change]:
        if not is_edge(site.term):
            return
        node, step = site.term.node, self.step(site.term)
        (left, right), name = node.parts, label(node)
        equal = [[infix(left, "==", right)]]
        if other := _OTHER_STRICTNESS.get(node.op):
            verb = "includes" if "=" in other else "excludes"
            yield Change(
                f"{name}-{verb}-edge",
                f"reads {quoted(node)} as {other}",
                node._replace(op=other),
                equal,
                EDGES,
            )
        # For an inequality, a step the other way is the edit above.
        for op in {">": "+", "<=": "+", "<": "-", ">=": "-"}.get(node.op, "+-"):
            word, moved = "higher" if op == "+" else "lower", infix(left, node.op, shifted(right, op, step))
            summary = f"reads {quoted(node)} with its edge one step {word}"
            yield Change(
                f"{name}-edge-{word}",
                summary,
                moved,
                just_beyond(left, op, right, step) + equal * (not other),
                EDGES,
            )

    def _other_rows(self, site: Site) -> Iterator[Change]:
        node = site.term.node
        if node.op == "index" and (table := site.term.parts[0]).type.kind == "table":
            rows = [
                row for source in sorted(site.term.type.sources) for row in self._policy.tables[source].rows
            ]
            others = [Node("text", (), row) for row in rows if row in table.type.choices]
            for row in [row for row in others if row != node.parts[1]][: 2 * _MAX_ALTERNATIVES]:
                summary = f"takes the row {row.value} for {quoted(node)}"
                yield Change(
                    f"row-{label(row)}",
                    summary,
                    node.replaced((1,), row),
                    [[infix(node.parts[1], "!=", row)]],
                )

    def _like_fields(self, site: Site) -> Iterator[Change]:
        node = site.term.node
        if node.op != "field" or not (field := self.declared(site.term)):
            return
        if site.parent and site.parent.node.op in ("is", "is not"):
            return
        record = site.term.parts[0].type
        own = self._fields[min(record.sources)]
        alike = [name for name in record.fields if name != node.value and _alike(own.get(name), field)]
        alike.sort(key=lambda name: -SequenceMatcher(None, name, node.value).ratio())
        found = [(name, node._replace(value=name)) for name in alike[: _MAX_ALTERNATIVES - 1]]
        found += [
            (f"{name}.{node.value}", node.replaced((0,), Node("name", (), name)))
            for name, kind in self._policy.kinds.items()
            if name not in record.sources and not kind.many and _alike(kind.fields.get(node.value), field)
        ][:_MAX_ALTERNATIVES]
        for name, other in found:
            yield Change(f"{name}-for-{node.value}", f"uses {quoted(other)} for {quoted(node)}", other)

    def _missing_as_zero(self) -> Iterator[Edit]:
        """This one edits every place that reads the field, since a blocker usually guards the others."""
        readers: dict[Node, list[Site]] = {}
        for site in self._sites.all:
            field = site.term.node.op == "field" and self.declared(site.term)
            if field and field.optional and field.type.kind == "number":
                readers.setdefault(site.term.node, []).append(site)
        for node, sites in readers.items():
            formulas: dict[str, Node] = {}
            for site in sites:
                formula = formulas.get(site.owner, self._policy.rules[site.owner].node)
                formulas[site.owner] = formula.replaced(site.path, infix(node, "or", _ZERO))
            site = next(
                (one for one in sites if one.parent and one.parent.node.op.startswith("is")), sites[0]
            )
            summary = f"Reads a missing {quoted(node)} as zero"
            variation = Variation(self._policy.rules[site.owner].clause, summary, formulas)
            missing = [[infix(node, "is", Node("constant", (), "None"))]]
            yield Edit(f"{site.owner}:missing-{node.value}-is-zero", variation, site, missing)

    def _wrong_orders(self) -> Iterator[Edit]:
        rules = self._policy.rules
        for (at, first), (later, second) in combinations(enumerate(self._policy.blockers), 2):
            if later - at <= _MAX_SWAP_DISTANCE:
                both = [rules[first].node, rules[second].node]
                formulas = {first: infix(both[0], "and", negated(both[1]))}
                variation = Variation(rules[first].clause, f"Tests {second} before {first}", formulas)
                yield Edit(f"{first}:after-{second}", variation, self._sites.by_owner[first][0], [both])


def _turned(site: Site, right: Node, wrong: Node) -> list[list[Node]]:
    """That the comparison around a site comes out differently, each way round."""
    found: list[list[Node]] = []
    for index in site.path:
        if right.op in COMPARE:
            found = [[right, negated(wrong)], [negated(right), wrong]]
        right, wrong = right.parts[index], wrong.parts[index]
    return found


def _common_step(*steps: Number) -> Number:
    """Their greatest common divisor, but at most 1: an edge at 500 km is missed by 1 km, not by 500."""
    scale = 10**6
    return Fraction(gcd(scale, *(int(step * scale) for step in steps)), scale)


def _alike(other: Field | None, field: Field) -> bool:
    same_choices = other is not None and set(other.choices) == set(field.choices)
    return other is not None and other.kind == field.kind and (same_choices or field.kind == "boolean")


def _without(node: Node, index: int) -> Node:
    rest = node.parts[:index] + node.parts[index + 1 :]
    return node._replace(parts=rest) if rest[1:] else rest[0]


def _left_out(site: Site) -> Iterator[Change]:
    term, node = site.term, site.term.node
    for index, part in enumerate(node.parts):
        name = f"ignores-{label(part)}"
        if is_extreme(term):
            yield Change(
                name,
                f"leaves {quoted(part)} out of {node.value}",
                _without(node, index),
                [decides(term, index)],
            )
        elif node.op in ("and", "or"):
            decisive = [
                one if (at == index) == (node.op == "or") else negated(one)
                for at, one in enumerate(node.parts)
            ]
            options = [decisive, decisive[: index + 1]]
            yield Change(name, f"leaves out the condition {quoted(part)}", _without(node, index), options)
        elif (node.op == "*" or (node.op in ("/", "//") and index)) and part != number(1):
            verb = "multiply" if node.op == "*" else "divide"
            yield Change(f"drops-{label(part)}", f"does not {verb} by {quoted(part)}", _without(node, index))
        elif node.op == "list" and node.parts[1:]:
            rest = node._replace(parts=node.parts[:index] + node.parts[index + 1 :])
            yield Change(f"omits-{label(part)}", f"leaves {quoted(part)} out of the list", rest)
        elif node.op == "for" and index == 2 and part != TRUE:
            skipped = call("any", node._replace(parts=(negated(part), node.parts[1], TRUE)))
            summary = f"counts every item, not only where {quoted(part)}"
            yield Change(f"no-filter-on-{label(part)}", summary, node.replaced((2,), TRUE), [[skipped]])


def _term_label(node: Node) -> str:
    return label(node) + "-term" * (node.op not in ("name", "field", "number"))


def _in_sums(site: Site) -> Iterator[Change]:
    term, node = site.term, site.term.node
    if node.op == "minus" or (node.op == "call" and node.value == "abs"):
        yield Change(
            f"sign-of-{label(node)}", f"takes {quoted(node.parts[0])} for {quoted(node)}", node.parts[0]
        )
    if node.op not in ("+", "-"):
        return
    left, right = node.parts
    if term.parts[0].type.kind == term.type.kind:
        yield Change(f"omits-{_term_label(right)}", f"leaves out {quoted(right)}", left)
    if node.op == "+" and left.op not in ("+", "-") and term.parts[1].type.kind == term.type.kind:
        yield Change(f"omits-{_term_label(left)}", f"leaves out {quoted(left)}", right)
    if term.parts[1].type.numeric:
        verb, op = ("subtracts", "-") if node.op == "+" else ("adds", "+")
        yield Change(f"{verb}-{_term_label(right)}", f"{verb} {quoted(right)}", node._replace(op=op))
    elif node.op == "-":
        yield Change(
            f"sign-of-{label(node)}", f"subtracts the other way in {quoted(node)}", infix(right, "-", left)
        )


def _branches(site: Site) -> Iterator[Change]:
    if site.term.node.op == "if":
        test, then, otherwise = site.term.node.parts
        yield Change(
            f"always-{label(test)}", f"acts as if {quoted(test)} always held", then, [[negated(test)]]
        )
        yield Change(f"never-{label(test)}", f"acts as if {quoted(test)} never held", otherwise, [[test]])


def _roundings(site: Site) -> Iterator[Change]:
    node = site.term.node
    if node.op != "call" or node.value not in _ROUNDING_WORDS:
        return
    value, *places = node.parts
    scaled = (
        infix(value, "*", number(10 ** min(int(places[0].value), 12)))
        if places and places[0].value.isdigit()
        else value
    )
    tie = [[infix(infix(call("abs", scaled), "%", number(2)), "==", number("0.5"))]]
    others = {
        "round": ("round_even", "round_down"),
        "round_even": ("round", "round_down"),
        "ceil": ("round", "floor"),
    }
    for other in others.get(node.value, ("round", *["ceil"] * (not places))):
        name, words = _ROUNDING_WORDS[other]
        on_ties = {other, node.value} == {"round", "round_even"}
        summary = f"rounds {quoted(value)} {'half up' if on_ties and other == 'round' else words}"
        yield Change(f"rounds-{name}", summary, node._replace(value=other), tie * on_ties, TIES * on_ties)
    yield Change(
        "unrounded",
        f"does not round {quoted(value)} until the reply",
        value,
        [[infix(node, "!=", value)], *tie],
    )
    if value.op in ("+", "-"):
        each = value._replace(parts=tuple(node.replaced((0,), part) for part in value.parts))
        yield Change("rounds-each-term", f"rounds each term of {quoted(value)}, and not the sum", each)


def ways(term: Term, truth: bool, steps: dict[str, Term], depth: int = 0) -> list[list[Node]]:
    """The different sets of conditions under which a condition has that truth: at most 12."""
    node, parts = term.node, term.parts
    if depth < 8 and node.op == "not":
        return ways(parts[0], not truth, steps, depth + 1)
    if depth < 8 and node.op == "name" and node.value in steps and term.type.kind == "boolean":
        return ways(steps[node.value], truth, steps, depth + 1)
    if depth >= 8 or node.op not in ("and", "or"):
        return [[node if truth else negated(node)]]
    options = [ways(part, truth, steps, depth + 1) for part in parts]
    if (node.op == "or") == truth:
        earlier = [negated(part) if truth else part for part in node.parts]
        return [[*earlier[:index], *way] for index, found in enumerate(options) for way in found][:12]
    combined: list[list[Node]] = [[]]
    for found in options:
        combined = [[*before, *way] for before in combined for way in found][:12]
    return combined
