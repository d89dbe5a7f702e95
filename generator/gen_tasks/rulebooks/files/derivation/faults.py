"""Searching for cases on which a rulebook has no answer, and saying why it has no case at all."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from gen_tasks.core.draws import Draws
from gen_tasks.core.errors import GenTasksError
from gen_tasks.rulebooks.files.derivation.proposals import Proposal, Proposals
from gen_tasks.rulebooks.files.derivation.search import Search
from gen_tasks.rulebooks.files.derivation.sites import Site, Sites
from gen_tasks.rulebooks.files.formulas.syntax import NONE, Node, call, infix, number
from gen_tasks.rulebooks.files.policy import CALCULATE, Policy
from gen_tasks.rulebooks.files.sampling.draft import Draft, EmptyRange
from gen_tasks.rulebooks.files.sampling.solver import Solver


def probe(sites: Sites, search: Search, proposals: Proposals) -> None:
    """Aim at each way in which a formula can fail. If one does, the oracle raises `NoAnswer`."""

    def propose(site: Site, risk: Node, draws: Draws, turn: int) -> Proposal:
        # No outcome is asked for, since the solver would steer around a blocker that cannot be worked out.
        return proposals.at(site, [[risk]], draws, turn)[0], ""

    for site in sites.all:
        for risk in _risks(site, search.space.policy):
            search.attempt(f"{site.owner} {site.path} {risk}", partial(propose, site, risk))


def _risks(site: Site, policy: Policy) -> Iterator[Node]:
    node, parts = site.term.node, site.term.parts
    if node.op in ("/", "//", "%") and parts[1].reads:
        yield infix(node.parts[1], "==", number(0))
    if field := policy.declared(site.term):
        kinds = [policy.kinds[name] for name in parts[0].type.sources if name in policy.kinds]
        if any(kind.counts == range(2) for kind in kinds):
            yield infix(node.parts[0], "is", NONE)
        if field.optional and not site.tests_presence:
            yield infix(node, "is", NONE)
    takes_item = node.op == "index" or (node.op == "call" and node.value in ("min", "max") and not parts[1:])
    if takes_item and parts[0].type.kind == "list":
        yield infix(call("len", node.parts[0]), "==", number(0))


def why_no_case(search: Search) -> GenTasksError:
    """Blames the first bound, requirement or blocker that no draw gets past."""
    policy, layout, draws = search.space.policy, search.space.layout, Draws(b"no case")
    demands, met, drawn = search.space.demands(CALCULATE), 0, False
    for _ in range(50):
        with suppress(EmptyRange):
            draft, drawn = Draft.drawn(layout, draws), True
            while met < len(demands) - 1 and Solver(draft, draws).meet(demands[: met + 1]):
                met += 1
    if search.empty_range and not (drawn and demands):
        source, name = search.empty_range.slot.fact
        place = policy.source.place(
            "documents" if source in policy.kinds else "references", source, "fields", name
        )
        return place.error(f"{search.empty_range}. Put the lower end first, and keep it within the calendar")
    if met < len(policy.require):
        return policy.require[met].place.error(
            "no case was found that meets this and the earlier ones. Loosen it"
        )
    code = policy.blockers[met - len(policy.require)]
    return policy.rules[code].place.error(
        f"{code} holds in every case that gets this far, so no case has an answer. "
        "Check its condition, and the ranges of its fields"
    )
