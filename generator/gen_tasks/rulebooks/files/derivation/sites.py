"""The places in a rulebook's formulas, and the conditions under which each one matters."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gen_tasks.core.draws import Draws
from gen_tasks.rulebooks.files.formulas.evaluation import Term
from gen_tasks.rulebooks.files.formulas.syntax import TRUE, Node, call, infix, joined, negated
from gen_tasks.rulebooks.files.policy import CALCULATE, Policy
from gen_tasks.rulebooks.files.sampling.sampler import EITHER

_MAX_CHAIN = 12


class Guard(NamedTuple):
    """A condition on the way to a site, or a comprehension around it."""

    node: Node
    needed: bool = True  # if not, the site is reached anyway, but its value may then be of no account
    is_loop: bool = False


class Site(NamedTuple):
    owner: str  # the step or blocker
    path: tuple[int, ...]
    term: Term
    guards: tuple[Guard, ...]
    parent: Term | None = None

    @property
    def tests_presence(self) -> bool:
        return self.parent is not None and self.parent.node.op in ("is", "is not")

    def within(self, conditions: Iterable[Node], draws: Draws | None = None) -> list[Node]:
        """Conditions for a whole case, under which the site is reached with `conditions` true at it.

        With `draws`, most of the guards that only make it matter are added too.
        """
        found = list(conditions)
        for guard in reversed(self.guards):
            if guard.is_loop:
                found = [
                    call("any", guard.node._replace(parts=(joined("and", found), guard.node.parts[1], TRUE)))
                ]
            elif guard.needed or (draws and draws.chance(70)):
                found.insert(0, guard.node)
        return found


def decides(term: Term, index: int) -> list[Node]:
    """That one argument of `min` or `max` beats the others."""
    nodes, op = term.node.parts, "<" if term.node.value == "min" else ">"
    return [infix(nodes[index], op, other) for at, other in enumerate(nodes) if at != index]


def is_extreme(term: Term) -> bool:
    """A `min` or `max` of several values, and not of a list."""
    return term.node.op == "call" and term.node.value in ("min", "max") and term.parts[0].type.item is None


def _guards(term: Term, index: int) -> list[Guard]:
    op, nodes = term.node.op, term.node.parts
    if op == "if" and index:
        return [Guard(nodes[0] if index == 1 else negated(nodes[0]))]
    if op in ("and", "or"):
        others = [
            (at, node if op == "and" else negated(node)) for at, node in enumerate(nodes) if at != index
        ]
        return [Guard(node, at < index) for at, node in others]
    if op == "for" and index != 1:
        return [Guard(term.node, is_loop=True), *[Guard(nodes[2])] * (index == 0 and nodes[2] != TRUE)]
    return [Guard(node, False) for node in decides(term, index)] if is_extreme(term) else []


def sites_in(owner: str, term: Term) -> Iterator[Site]:
    waiting = [Site(owner, (), term, ())]
    while waiting:
        yield (site := waiting.pop())
        for index, part in reversed(list(enumerate(site.term.parts))):
            guards = (*site.guards, *_guards(site.term, index))
            waiting.append(Site(owner, (*site.path, index), part, guards, site.term))


class Sites:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self.by_owner = {name: list(sites_in(name, policy.terms[name])) for name in policy.rules}
        self.all = [site for sites in self.by_owner.values() for site in sites]
        self.uses: dict[str, list[Site]] = defaultdict(list)
        for site in self.all:
            if site.term.node.op == "name" and not site.term.variable:
                self.uses[site.term.node.value].append(site)

    def route(self, owner: str, draws: Draws) -> tuple[list[Node], str]:
        """One way in which a step's value reaches the reply: its guards, and an outcome to aim at."""
        policy = self._policy
        conditions: list[Node] = []
        for _ in range(_MAX_CHAIN):
            if not self.uses[owner] or (owner in policy.answer and draws.chance(80)):
                break
            site = draws.pick(self.uses[owner])
            conditions[:0], owner = site.within((), draws), site.owner
        if owner not in policy.blockers:
            return conditions, CALCULATE
        later: Sequence[str] = policy.blockers[policy.blockers.index(owner) :]
        return conditions, draws.pick([*later, owner, CALCULATE]) if draws.chance(25) else EITHER + owner
