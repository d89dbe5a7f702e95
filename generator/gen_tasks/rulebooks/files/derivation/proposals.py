"""Conditions under which a site of a formula may decide the answer, for the search to try."""

from collections.abc import Sequence

from gen_tasks.core.draws import Draws
from gen_tasks.rulebooks.files.derivation.conditions import Grid, just_beyond
from gen_tasks.rulebooks.files.derivation.edits import Edit
from gen_tasks.rulebooks.files.derivation.sites import Site, Sites, sites_in
from gen_tasks.rulebooks.files.formulas.operators import is_edge
from gen_tasks.rulebooks.files.formulas.syntax import Node, negated
from gen_tasks.rulebooks.files.policy import CALCULATE, Policy

Proposal = tuple[list[Node], str]  # the conditions, and the outcome to aim at
_PLAIN_TURNS = 4


class Proposals:
    def __init__(self, policy: Policy, sites: Sites, grid: Grid) -> None:
        self._policy, self._sites, self._grid = policy, sites, grid
        mistaken = [
            site
            for mistake in policy.mistakes.values()
            for owner, node in mistake.formulas.items()
            for site in sites_in(owner, policy.compile(node))
        ]
        self._comparisons = [site for site in (*sites.all, *mistaken) if is_edge(site.term)]

    def at(self, site: Site, options: Sequence[Sequence[Node]], draws: Draws, turn: int) -> Proposal:
        """The first option comes first, and later tries take any."""
        conditions, expect = self._sites.route(site.owner, draws)
        option = options[0 if turn < _PLAIN_TURNS - 1 else draws.below(len(options))] if options else ()
        # A branch inside the site can be what lets a slip show, as a discount does for a rounding.
        tests = [node.parts[0] for node in site.term.node.walk() if node.op == "if"]
        if tests and turn and (turn < 3 or draws.chance(50)):
            test = draws.pick(tests)
            option = [test if turn % 2 else negated(test), *option]
        return [*conditions, *site.within(option, draws if turn else None)], expect

    def for_edit(self, edit: Edit, draws: Draws, turn: int) -> Proposal:
        """A common slip needs no conditions. A rare one may show only beside another edge."""
        if not turn and not edit.family and edit.site.owner not in self._policy.blockers:
            return [], CALCULATE
        conditions, expect = self.at(edit.site, edit.shows_if, draws, turn)
        if turn >= _PLAIN_TURNS and self._comparisons and draws.chance(50):
            conditions[:0] = [
                one for _ in range(draws.between(1, 2)) for one in self._another_edge(edit, draws)
            ]
        return conditions, edit.expect or expect

    def _another_edge(self, edit: Edit, draws: Draws) -> list[Node]:
        reads = edit.site.term.reads or self._policy.terms[edit.site.owner].reads
        near = [site for site in self._comparisons if site.term.reads & reads]
        site = draws.pick(near if near and draws.chance(75) else self._comparisons)
        node = site.term.node
        beside = just_beyond(node.parts[0], draws.pick("+-"), node.parts[1], self._grid.step(site.term))
        return site.within(draws.pick([[node], [negated(node)], [node._replace(op="==")], beside[0]]))
