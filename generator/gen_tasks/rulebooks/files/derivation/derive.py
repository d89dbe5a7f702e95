"""From a rulebook's formulas to its mistakes, its scenarios and its faults."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from math import prod

from gen_tasks.core.draws import Draws
from gen_tasks.core.errors import GenTasksError, unknown
from gen_tasks.rulebooks.files.cases import describe
from gen_tasks.rulebooks.files.derivation.balance import ROUND, Balance
from gen_tasks.rulebooks.files.derivation.edits import EDGES, Edit, Edits, is_edge, just_beyond, ways
from gen_tasks.rulebooks.files.derivation.mix import HARMLESS, ORDINARY, Mix
from gen_tasks.rulebooks.files.derivation.search import SAMPLES, Found, Search
from gen_tasks.rulebooks.files.derivation.sites import Site, Sites, is_extreme, sites_in
from gen_tasks.rulebooks.files.formulas.syntax import (
    NONE,
    FormulaError,
    Node,
    call,
    infix,
    negated,
    number,
    parse,
)
from gen_tasks.rulebooks.files.oracle import NoAnswer, Oracle
from gen_tasks.rulebooks.files.policy import CALCULATE, CLARIFY, Policy, Variation, check_label
from gen_tasks.rulebooks.files.sampling.draft import Draft, EmptyRange
from gen_tasks.rulebooks.files.sampling.sampler import CaseSpace
from gen_tasks.rulebooks.files.sampling.solver import Solver

# Operations for the search for one goal, and for all goals if there are many.
EFFORT, _TOTAL_EFFORT = 120_000, 40_000_000
_MAX_EXPOSED = 8  # by one goal
_FEW_CASES = 10**10


class Derivation:
    """A fault that leaves answers in doubt is raised. Others are listed in `faults`, for `check`."""

    def __init__(self, policy: Policy, effort: int = EFFORT) -> None:
        self.policy = policy
        self.faults: list[str] = []
        self.mistakes: dict[str, Variation] = {}  # those that some goal exposes
        self.mix = Mix(policy)
        self._sites = Sites(policy)
        self._edits = Edits(policy, self._sites)
        self._comparisons = [site for site in self._sites.all if is_edge(site.term)]
        self.edits = {
            edit.name: edit for edit in (*self._own_mistakes(), *filter(self._is_valid, self._edits))
        }
        self._oracle = Oracle(policy, {name: edit.variation.formulas for name, edit in self.edits.items()})
        self._search = Search(
            CaseSpace(self._oracle), min(effort, effort * _TOTAL_EFFORT // EFFORT // (1 + len(self.edits)))
        )
        try:
            plain = [(ORDINARY, self._ordinary())]
            self._probe_faults()
            plain += self._traps()
            self._expose_mistakes()
            self._kinks()
            self._harmless()
            self._own_scenarios()
            self._repeat(plain)
            balance = Balance(self._search, self.mix)
            balance.fill(plain)
        except NoAnswer as error:
            shown = describe(policy, error.case)
            raise policy.rules[error.step].place.error(f"{error}. This case shows it:\n{shown}") from None
        self.shares = balance.shares()
        self.distinct_answers = min(100, len({self._oracle.outcome(case) for case in balance.cases}))
        self.split_by = self._search.space.splitting.basis
        self.few_cases = any(_variety(draft) < _FEW_CASES for found in self.mix for draft in found.drafts)

    def _repeat(self, plain: list[tuple[str, Found]]) -> None:
        """Give ordinary cases about a sixth of the mix, and each blocker an equal part of a third."""
        size = self.mix.size
        spare = max(0, min(size, (ROUND - size) // 2))
        plain[0][1].goal["copies"] = max(4, spare // 3)
        traps = Counter(name for name, _ in plain[1:])
        for name, found in plain[1:]:
            found.goal["copies"] = max(1, spare // (3 * len(traps) * traps[name]))

    def _is_valid(self, edit: Edit) -> bool:
        try:
            self.policy.varied(
                {name: parse(str(node), 100) for name, node in edit.variation.formulas.items()}
            )
        except FormulaError:
            return False
        return True

    def _own_mistakes(self) -> Iterator[Edit]:
        for name, variation in self.policy.mistakes.items():
            owner, node = next(iter(variation.formulas.items()))
            root, term = self._sites.by_owner[owner][0], self.policy.compile(node)
            self._comparisons += [site for site in sites_in(owner, term) if is_edge(site.term)]
            differs = [] if term.type.item else [[infix(root.term.node, "!=", node)]]
            yield Edit(name, variation, root, [*differs, []])

    def _propose(
        self, site: Site, options: Sequence[Sequence[Node]], draws: Draws, turn: int, vary: bool = True
    ) -> tuple[list[Node], str]:
        """Later tries also turn other comparisons, since a slip may only show beside another edge."""
        conditions, expect = self._sites.route(site.owner, draws)
        option = options[0 if turn < 4 else draws.below(len(options))] if options else ()
        own = site.within(option, draws if turn else None)
        if vary and turn >= 4 and self._comparisons:
            near = [one for one in self._comparisons if one.term.reads & self.policy.terms[site.owner].reads]
            for _ in range(draws.below(3)):
                other = draws.pick(near if near and draws.chance(70) else self._comparisons)
                node = other.term.node
                beside = just_beyond(
                    node.parts[0], draws.pick("+-"), node.parts[1], self._edits.step(other.term)
                )
                conditions += other.within(
                    draws.pick([[node], [negated(node)], [node._replace(op="==")], beside[0]])
                )
        return [*conditions, *own], expect

    def _ordinary(self) -> Found:
        found = self._search.find(ORDINARY, lambda *_: ((), CALCULATE), share=8)
        if found is None:
            raise self._why_no_case()
        self.mix.add(ORDINARY, found)
        return found

    def _why_no_case(self) -> GenTasksError:
        policy, space, draws = self.policy, self._search.space, Draws(b"no case")
        if self._search.find("any case", lambda *_: ((), "")) is None and self._search.empty_ranges:
            source, name = self._search.empty_ranges[0].slot.fact
            section = "documents" if source in policy.kinds else "references"
            place = policy.source.place(section, source, "fields", name)
            if not policy.require:
                return place.error(f"{self._search.empty_ranges[0]}. Put the lower end first")
        demands = space.demands(CALCULATE)
        places = [
            *(one.place for one in policy.require),
            *(policy.rules[code].place for code in policy.blockers),
        ]
        met = 0
        for _ in range(50):
            with suppress(EmptyRange):
                while met < len(demands) - 1 and Solver(Draft.drawn(space.layout, draws), draws).meet(
                    demands[: met + 1]
                ):
                    met += 1
        if met < len(policy.require):
            return places[met].error(
                "no case was found that meets this, with the earlier conditions. Loosen it"
            )
        code = policy.blockers[met - len(policy.require)]
        return places[met].error(
            f"{code} holds in every case that gets this far, so no case has an answer. Check its condition, "
            "and the ranges of its fields"
        )

    def _probe_faults(self) -> None:
        """Aim at each way in which a formula can fail. If one does, the sampler raises `NoAnswer`."""
        for number_, site in enumerate(self._sites.all):
            node, parts = site.term.node, site.term.parts
            risks = []
            if node.op in ("/", "//", "%") and parts[1].reads:
                risks.append(infix(node.parts[1], "==", number(0)))
            if node.op == "field" and not (site.parent and site.parent.node.op in ("is", "is not")):
                kinds = [self.policy.kinds[s] for s in parts[0].type.sources if s in self.policy.kinds]
                risks += [infix(node.parts[0], "is", NONE)] * any(k.counts == range(2) for k in kinds)
                risks += [infix(node, "is", NONE)] * bool(
                    (field := self._edits.declared(site.term)) and field.optional
                )
            if node.op == "index" or (node.op == "call" and node.value in ("min", "max")):
                risks += [infix(call("len", node.parts[0]), "==", number(0))] * (parts[0].type.kind == "list")
            for risk in risks:
                self._search.find(f"fault {number_}", partial(self._propose_fault, site, risk), share=0)

    def _propose_fault(self, site: Site, risk: Node, draws: Draws, turn: int) -> tuple[list[Node], str]:
        """No outcome is asked for, since the solver would steer around a blocker that cannot be worked out."""
        return self._propose(site, [[risk]], draws, turn, vary=False)[0], ""

    def _add(self, owner: str, family: str, found: Found) -> None:
        if found.goal["expect"] != CALCULATE:
            self._search.add_twin(found)
        self.mix.add_for(owner, family, found)

    def _traps(self) -> list[tuple[str, Found]]:
        traps = []
        for code in self.policy.blockers:
            options = [*ways(self.policy.terms[code], True, self.policy.terms)]
            tried = (self._search.find(f"{code} {way}", lambda *_: (way, code)) for way in options)  # noqa: B023
            for found in (met := list(filter(None, tried))):
                self._add(code, "", found)
                traps.append((self.mix.name(code, "", True)[0], found))
            if not met:
                cause = f"{code} never holds, or only where an earlier blocker does. Check its condition, and the ranges of its fields"
                self.faults.append(str(self.policy.rules[code].place.error(cause)))
        return traps

    def _expose_mistakes(self) -> None:
        crowded = len(self.edits) > ROUND
        # Edges come first: their goals are narrow, and often expose the common slips as well.
        for name, edit in sorted(self.edits.items(), key=lambda entry: not entry[1].family):
            owner = edit.site.owner
            hosts = self.mix.of(owner, edit.family)
            if crowded and not edit.family:
                hosts += (
                    self.mix.of(owner, EDGES)
                    + [found for found in self.mix if "twin" not in found.goal][-20:]
                )
            if any(self._also_exposes(found, name) for found in hosts):
                self.mistakes[name] = edit.variation
            elif found := self._search.find(name, partial(self._propose, edit.site, edit.shows_if), [name]):
                self.mistakes[name] = edit.variation
                self._add(owner, edit.family, found)
            elif name in self.policy.mistakes:
                cause = f"no case was found in which the mistake {name} changes the answer. Change its formula, or widen the ranges"
                self.faults.append(str(self.policy.mistake_places[name].error(cause)))
        self.mistakes = {name: edit.variation for name, edit in self.edits.items() if name in self.mistakes}

    def _also_exposes(self, found: Found, mistake: str) -> bool:
        """Add the mistake to a goal whose cases nearly all expose it anyway, which keeps the mix short."""
        drafts = found.drafts
        if len(found.goal["exposes"]) >= _MAX_EXPOSED or not self._oracle.exposes(drafts[0].case(), mistake):
            return False
        exposing = [draft for draft in drafts if self._oracle.exposes(draft.case(), mistake)]
        if len(exposing) < SAMPLES - 1:
            return False
        found.goal["exposes"].append(mistake)
        drafts[:] = exposing
        return True

    def _kinks(self) -> None:
        """Both sides of each `min` and `max`, which have an edge but no comparison."""
        for index, site in enumerate(self._sites.all):
            if is_extreme(site.term) and site.term.type.measurable and self.mix.size < ROUND * 2 // 3:
                left, right, *_ = site.term.node.parts
                for op in "+-":
                    options = just_beyond(left, op, right, self._edits.step(site.term))
                    propose = partial(self._propose, site, options, vary=False)
                    if found := self._search.find(f"{site.owner} {site.path} {op}", propose, share=0.2):
                        self._add(site.owner, EDGES, found)

    def _harmless(self) -> None:
        """Otherwise a missing value or document would give the decision away."""
        for name, kind in self.policy.kinds.items():
            texts = [f"len({name}) == 0" if kind.many else f"{name} is None"] * (not kind.counts[0])
            for field in (field for field, declared in kind.fields.items() if declared.optional):
                texts.append(
                    f"any(d.{field} is None for d in {name})" if kind.many else f"{name}.{field} is None"
                )
            for where in ([parse(text)] for text in texts):
                if found := self._search.find(str(where), lambda *_: (where, CALCULATE), share=0.2):  # noqa: B023
                    found.goal["copies"] = 2 if self.mix.size < ROUND * 2 // 3 else 1
                    self.mix.add(HARMLESS, found)

    def _own_scenarios(self) -> None:
        for name, entry in self.policy.data.get("scenarios", {}).items():
            place = partial(self.policy.source.place, "scenarios", name)
            check_label(name, place())
            if name in self.mix.members:
                raise place().error(f"a derived scenario is named {name!r} too. Choose another name")
            goals = list(self._own_goals(name))
            if not goals:
                raise place().error(
                    f"no case was found for the scenario {name!r}. Loosen its 'where', 'expect', 'exposes' or "
                    "'twin', or widen the ranges of the fields"
                )
            for found in goals:
                found.goal["copies"] = max(1, int(entry.get("weight", 2)) // len(goals))
                self.mix.add(name, found, " ".join(entry.get("title", name).split()))

    def _own_goals(self, name: str) -> Iterator[Found]:
        policy, source, path = self.policy, self.policy.source, ("scenarios", name)
        where = [one.term.node for one in policy.conditions(*path, "where")]
        exposes = [source.at(at) for at in source.each((*path, "exposes"))]
        expect, twin = source.at((*path, "expect")), source.at((*path, "twin"))
        facts = [
            ".".join(filter(None, slot.fact))
            for slot in self._search.space.layout.slots
            if len(slot.choices) != 1
        ]
        for key, what, words, known in (
            ("exposes", "mistake", exposes, list(self.mistakes)),
            ("expect", "decision or reason code", [expect], [CALCULATE, CLARIFY, *policy.blockers]),
            ("twin", "field or document that can vary", [twin], list(dict.fromkeys(facts))),
        ):
            for word in (word for word in words if word is not None and word not in known):
                raise source.place(*path, key).error(unknown(what, word, known))

        def propose(outcome: str, draws: Draws, turn: int) -> tuple[list[Node], str]:
            edits = [self.edits[mistake] for mistake in exposes if turn and draws.chance(80)]
            return [
                *where,
                *(c for e in edits for c in self._propose(e.site, e.shows_if, draws, turn)[0]),
            ], outcome

        for outcome in (
            policy.blockers if expect == CLARIFY else [expect] if expect else [CALCULATE, *policy.blockers]
        ):
            found = self._search.find(f"{name} {outcome}", partial(propose, outcome), exposes, share=4)
            if found and (twin is None or self._search.add_twin(found, [twin])):
                yield found
                if expect != CLARIFY:
                    return


def _variety(draft: Draft) -> int:
    """Roughly how many cases have this one's documents. The weight on a range's ends makes a long one count less."""
    shown = (slot for slot in draft.layout.slots if slot.value_of and draft.shows(slot))
    return prod(min(len(draft.choices[slot.index]), 512) for slot in shown)
