"""The slips that one change at one site of a formula can stand for."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from gen_tasks.rulebooks.files.derivation.conditions import Grid, just_beyond, shifted
from gen_tasks.rulebooks.files.derivation.sites import Site, decides, is_extreme
from gen_tasks.rulebooks.files.fields import Field
from gen_tasks.rulebooks.files.formulas.functions import rounding_places
from gen_tasks.rulebooks.files.formulas.operators import is_edge
from gen_tasks.rulebooks.files.formulas.syntax import TRUE, Node, call, infix, negated, number
from gen_tasks.rulebooks.files.policy import Policy

EDGES, TIES = "edges", "ties"
_MAX_ROWS, _MAX_FIELDS = 6, 2  # that are tried in place of the right one
_OTHER_STRICTNESS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
# A step the other way would only repeat the change of strictness.
_SHIFTS = {">": "+", "<=": "+", "<": "-", ">=": "-", "==": "+-", "!=": "+-"}
_OTHER_ROUNDINGS = {
    "round": {"round_even": "half-even", "round_down": "down"},
    "round_even": {"round": "half-up", "round_down": "down"},
    "round_down": {"round": "half-up"},
    "floor": {"round": "half-up", "ceil": "up"},
    "ceil": {"round": "half-up", "floor": "down"},
}


class Change(NamedTuple):
    """Another node for the site."""

    label: str
    summary: str
    node: Node
    shows_if: Sequence[Sequence[Node]] = ()  # conditions at the site, under which it is likely to show
    family: str = ""


def changes(site: Site, policy: Policy, grid: Grid) -> Iterator[Change]:
    yield from _edges(site, grid)
    for find in (_left_out, _in_sums, _branches, _roundings, _in_lists):
        yield from find(site)
    yield from _other_rows(site, policy)
    yield from _like_fields(site, policy)


def label(node: Node) -> str:
    """The word by which a name tells this part of a formula from its neighbours."""
    if node.op in ("is", "is not"):
        return f"{'missing' if node.op == 'is' else 'present'}-{label(node.parts[0])}"
    if node.op in ("==", "!=") and node.parts[1].op == "text":
        return f"{label(node.parts[0])}-{'not-' * (node.op == '!=')}{label(node.parts[1])}"
    if node.op == "if" and any(one.op in ("name", "field") for one in node.parts[1].walk()):
        return label(node.parts[1])
    loops = {one.value for one in node.walk() if one.op == "for"}
    for ops in (("field", "name"), ("number", "text")):
        for one in node.walk():
            if one.op in ops and one.value not in loops and (word := re.sub(r"[^\w.-]+", "-", one.value)):
                return word
    return "value"


def quoted(node: Node) -> str:
    text = str(node)
    return f"`{text if len(text) <= 70 else text[:67] + '...'}`"


def _edges(site: Site, grid: Grid) -> Iterator[Change]:
    if not is_edge(site.term):
        return
    node, step = site.term.node, grid.step(site.term)
    (left, right), name, reads = node.parts, label(node), f"reads {quoted(node)}"
    equal = [[infix(left, "==", right)]]
    if other := _OTHER_STRICTNESS.get(node.op):
        verb = "includes" if "=" in other else "excludes"
        yield Change(f"{name}-{verb}-edge", f"{reads} as {other}", node._replace(op=other), equal, EDGES)
    for op in _SHIFTS[node.op]:
        word, moved = "higher" if op == "+" else "lower", infix(left, node.op, shifted(right, op, step))
        beside = just_beyond(left, op, right, step) + ([] if other else equal)
        yield Change(f"{name}-edge-{word}", f"{reads} with its edge one step {word}", moved, beside, EDGES)


def _without(node: Node, index: int) -> Node:
    rest = node.parts[:index] + node.parts[index + 1 :]
    return node._replace(parts=rest) if rest[1:] or node.op == "list" else rest[0]


def _left_out(site: Site) -> Iterator[Change]:
    term, node = site.term, site.term.node
    for index, part in enumerate(node.parts):
        name, text, rest = label(part), quoted(part), _without(node, index) if node.parts[1:] else node
        if is_extreme(term):
            yield Change(
                f"ignores-{name}", f"leaves {text} out of {node.value}", rest, [decides(term, index)]
            )
        elif node.op in ("and", "or") and term.parts[index].reads:
            decisive = [
                p if (at == index) == (node.op == "or") else negated(p) for at, p in enumerate(node.parts)
            ]
            yield Change(f"ignores-{name}", f"leaves out {text}", rest, [decisive, decisive[: index + 1]])
        elif (node.op == "*" or (node.op in ("/", "//") and index)) and part != number(1):
            yield Change(
                f"drops-{name}", f"does not {'multiply' if node.op == '*' else 'divide'} by {text}", rest
            )
        elif node.op == "list" and node.parts[1:]:
            matches = site.parent and site.parent.node.op in ("in", "not in")
            sought = [[infix(site.parent.node.parts[0], "==", part)]] if site.parent and matches else []
            yield Change(f"omits-{name}", f"leaves {text} out of the list", rest, sought)
        elif node.op == "for" and index == 2 and part != TRUE:
            skipped = call("any", node._replace(parts=(negated(part), node.parts[1], TRUE)))
            summary = f"counts every item, not only where {text}"
            yield Change(f"no-filter-on-{name}", summary, node.replaced((2,), TRUE), [[skipped]])


def _term_label(node: Node) -> str:
    return label(node) + "-term" * (node.op not in ("name", "field", "number"))


def _in_sums(site: Site) -> Iterator[Change]:
    term, node = site.term, site.term.node
    sign = f"sign-of-{label(node)}" if node.op in ("minus", "call", "-") else ""
    if node.op == "minus" or (node.op == "call" and node.value == "abs"):
        yield Change(sign, f"takes {quoted(node.parts[0])} for {quoted(node)}", node.parts[0])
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
        yield Change(sign, f"subtracts the other way in {quoted(node)}", infix(right, "-", left))


def _branches(site: Site) -> Iterator[Change]:
    if site.term.node.op == "if":
        test, then, otherwise = site.term.node.parts
        acts = f"acts as if {quoted(test)} were"
        yes, no = (
            ("true", "false") if site.term.parts[0].type.kind == "boolean" else ("there", "absent or zero")
        )
        yield Change(f"always-{label(test)}", f"{acts} always {yes}", then, [[negated(test)]])
        yield Change(f"never-{label(test)}", f"{acts} always {no}", otherwise, [[test]])


def _roundings(site: Site) -> Iterator[Change]:
    node = site.term.node
    if node.op != "call" or node.value not in _OTHER_ROUNDINGS:
        return
    value, digits = node.parts[0], rounding_places(node)
    scaled = call("abs", infix(value, "*", number(10**digits)) if digits else value)
    # Half up and half even differ only on a tie above an even unit.
    tie = [[infix(infix(scaled, "%", number(2)), "==", number("0.5"))]]
    for other, name in _OTHER_ROUNDINGS[node.value].items():
        on_ties = {other, node.value} == {"round", "round_even"}
        summary = f"rounds {quoted(value)} {name.replace('-', ' ')}"
        yield Change(f"rounds-{name}", summary, node._replace(value=other), tie * on_ties, TIES * on_ties)
    summary = f"does not round {quoted(value)} until the reply"
    yield Change("unrounded", summary, value, [[infix(node, "!=", value)], *tie])
    each = f"rounds each term of {quoted(value)}, and not the sum"
    if value.op in ("+", "-"):
        terms = tuple(node.replaced((0,), part) for part in value.parts)
        yield Change("rounds-each-term", each, value._replace(parts=terms))
    elif value.op == "call" and value.value == "sum" and value.parts[0].op == "for":
        term = node.replaced((0,), value.parts[0].parts[0])
        yield Change("rounds-each-term", each, value.replaced((0, 0), term))


def _in_lists(site: Site) -> Iterator[Change]:
    node = site.term.node
    if node.op == "slice":
        yield Change("takes-all", f"takes the whole list for {quoted(node)}", node.parts[0])
    elif node.op == "call" and node.value == "sorted":
        other = call(
            "sorted", node.parts[0], *[] if node.parts[1:] else [Node("keyword", (TRUE,), "reverse")]
        )
        yield Change("sorts-backward", f"sorts {quoted(node.parts[0])} the other way", other)
    elif node.op == "call" and node.value in ("min", "max") and not is_extreme(site.term):
        for name in ("max" if node.value == "min" else "min", "sum"):
            summary = f"takes the {name} for {quoted(node)}"
            yield Change(
                f"{name}-for-{node.value}", summary, call(name, *node.parts[: 1 if name == "sum" else 2])
            )


def _other_rows(site: Site, policy: Policy) -> Iterator[Change]:
    node = site.term.node
    if node.op == "index" and site.term.parts[0].type.kind == "table":
        names = [row for source in sorted(site.term.type.sources) for row in policy.tables[source].rows]
        for row in [row for name in names if (row := Node("text", (), name)) != node.parts[1]][:_MAX_ROWS]:
            summary, other = f"takes the row {row.value} for {quoted(node)}", node.replaced((1,), row)
            yield Change(f"row-{label(row)}", summary, other, [[infix(node.parts[1], "!=", row)]])


def _alike(other: Field | None, field: Field) -> bool:
    if other is None or other.kind != field.kind:
        return False
    return field.kind != "text" or set(other.choices) == set(field.choices)


def _like_fields(site: Site, policy: Policy) -> Iterator[Change]:
    """The fields of the same record with the nearest names, and the same field of other documents."""
    node, field = site.term.node, policy.declared(site.term)
    if field is None or site.tests_presence:
        return
    record = site.term.parts[0].type
    own = policy.fields[min(record.sources)]
    alike = [name for name in record.fields if name != node.value and _alike(own.get(name), field)]
    alike.sort(key=lambda name: -SequenceMatcher(None, name, node.value).ratio())
    found = [(name, node._replace(value=name)) for name in alike[:_MAX_FIELDS]]
    found += [
        (f"{name}.{node.value}", node.replaced((0,), Node("name", (), name)))
        for name, kind in policy.kinds.items()
        if name not in record.sources and not kind.many and _alike(kind.fields.get(node.value), field)
    ][:_MAX_FIELDS]
    for name, other in found:
        yield Change(f"{name}-for-{node.value}", f"uses {quoted(other)} for {quoted(node)}", other)
