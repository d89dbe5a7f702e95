"""Every mistake that is worth a search: the user's own, and one for each edit of the formulas."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from gen_tasks.rulebooks.files.derivation.changes import changes, quoted
from gen_tasks.rulebooks.files.derivation.conditions import Grid, Options
from gen_tasks.rulebooks.files.derivation.sites import Site, Sites
from gen_tasks.rulebooks.files.formulas.operators import COMPARE
from gen_tasks.rulebooks.files.formulas.syntax import (
    FALSE,
    MAX_DERIVED_LEVELS,
    NONE,
    FormulaError,
    Node,
    infix,
    negated,
    number,
    parse,
)
from gen_tasks.rulebooks.files.policy import Policy, Variation

_MAX_SWAP_DISTANCE = 3  # between two blockers that are tested in the wrong order


class Edit(NamedTuple):
    name: str
    variation: Variation
    site: Site
    shows_if: Sequence[Sequence[Node]]  # conditions at the site, under which it is likely to show
    family: str = ""
    expect: str = ""  # the right outcome of a case that exposes it, if that is known


def all_edits(policy: Policy, sites: Sites, grid: Grid) -> dict[str, Edit]:
    """By name. No derived one has the formulas of an earlier one."""
    edits = {edit.name: edit for edit in _own(policy, sites)}
    seen = {tuple(edit.variation.formulas.items()) for edit in edits.values()}
    names: Counter[str] = Counter()
    for edit in (
        *_at_sites(policy, sites, grid),
        *_missing_as_zero(policy, sites),
        *_wrong_orders(policy, sites),
    ):
        if (formulas := tuple(edit.variation.formulas.items())) not in seen and _is_valid(policy, edit):
            seen.add(formulas)
            names[edit.name] += 1
            name, variation = edit.name, edit.variation
            if (count := names[name]) > 1:
                name += f"-{count}"
                variation = variation._replace(summary=f"{variation.summary} (place {count})")
            edits[name] = edit._replace(name=name, variation=variation)
    return edits


def _is_valid(policy: Policy, edit: Edit) -> bool:
    """As it will be read back from a manifest."""
    try:
        policy.varied({k: parse(str(v), MAX_DERIVED_LEVELS) for k, v in edit.variation.formulas.items()})
    except FormulaError:
        return False
    return True


def _differs(site: Site, node: Node) -> Options:
    return [] if site.term.type.item else [[infix(site.term.node, "!=", node)]]


def _own(policy: Policy, sites: Sites) -> Iterator[Edit]:
    for name, variation in policy.mistakes.items():
        owner, node = next(iter(variation.formulas.items()))
        root = sites.by_owner[owner][0]
        yield Edit(name, variation, root, [*_differs(root, node), []])


def _at_sites(policy: Policy, sites: Sites, grid: Grid) -> Iterator[Edit]:
    for site in sites.all:
        owner, (clause, right, _) = site.owner, policy.rules[site.owner]
        if not site.path and owner in policy.blockers:
            yield Edit(
                f"{owner}:ignored",
                Variation(clause, f"Never raises {owner}", {owner: FALSE}),
                site,
                [],
                "",
                owner,
            )
        for change in changes(site, policy, grid):
            wrong = right.replaced(site.path, change.node)
            variation = Variation(clause, f"In {owner}, {change.summary}", {owner: wrong})
            shows_if = [*(change.shows_if or _differs(site, change.node)), *_turned(site, right, wrong)]
            yield Edit(f"{owner}:{change.label}", variation, site, shows_if, change.family)


def _turned(site: Site, right: Node, wrong: Node) -> Options:
    """That the comparison around a site comes out differently, each way round."""
    found: Options = []
    for index in site.path:
        if right.op in COMPARE:
            found = [[right, negated(wrong)], [negated(right), wrong]]
        right, wrong = right.parts[index], wrong.parts[index]
    return found


def _missing_as_zero(policy: Policy, sites: Sites) -> Iterator[Edit]:
    """This one edits every place that reads the field, since a blocker usually guards the others."""
    readers: dict[Node, list[Site]] = {}
    for site in sites.all:
        field, has_default = policy.declared(site.term), site.parent and site.parent.node.op == "or"
        if field and field.optional and field.type.kind == "number" and not has_default:
            readers.setdefault(site.term.node, []).append(site)
    for node, places in readers.items():
        formulas: dict[str, Node] = {}
        for site in places:
            formula = formulas.get(site.owner, policy.rules[site.owner].node)
            formulas[site.owner] = formula.replaced(site.path, infix(node, "or", number(0)))
        site = next((one for one in places if one.tests_presence), places[0])
        variation = Variation(
            policy.rules[site.owner].clause, f"Reads a missing {quoted(node)} as zero", formulas
        )
        yield Edit(f"{site.owner}:missing-{node.value}-is-zero", variation, site, [[infix(node, "is", NONE)]])


def _wrong_orders(policy: Policy, sites: Sites) -> Iterator[Edit]:
    rules, codes = policy.rules, policy.blockers
    for (at, first), (later, second) in combinations(enumerate(codes), 2):
        if later - at <= _MAX_SWAP_DISTANCE:
            # Those between them give way too, as they would if the second were tested first.
            formulas = {
                code: infix(negated(rules[second].node), "and", rules[code].node) for code in codes[at:later]
            }
            variation = Variation(rules[first].clause, f"Tests {second} before {first}", formulas)
            root = sites.by_owner[first][0]
            yield Edit(f"{first}:after-{second}", variation, root, [[rules[second].node]], "", first)
