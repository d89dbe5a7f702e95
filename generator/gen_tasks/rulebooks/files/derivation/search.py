"""The search for a goal that fresh draws can meet."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from gen_tasks.core.draws import Draws
from gen_tasks.rulebooks.files.formulas.syntax import FormulaError, Node
from gen_tasks.rulebooks.files.oracle import decision_of
from gen_tasks.rulebooks.files.policy import CALCULATE
from gen_tasks.rulebooks.files.sampling.draft import Draft, EmptyRange
from gen_tasks.rulebooks.files.sampling.sampler import CaseSpace, Sampler, as_fact
from gen_tasks.rulebooks.stored import Goal

# Gives the conditions and the outcome for one try, by the try's number.
Proposer = Callable[[Draws, int], tuple[Sequence[Node], str]]

SAMPLES = 6
_MIN_TRIES = 6


class Found(NamedTuple):
    goal: Goal
    drafts: list[Draft]  # a few cases that meet it


class Search:
    """Effort is counted in operations and never in seconds, so that every machine finds the same."""

    def __init__(self, space: CaseSpace, effort: int) -> None:
        self.space = space
        self.effort = effort  # for one goal
        self.empty_ranges: list[EmptyRange] = []

    def find(
        self, name: str, propose: Proposer, exposes: Sequence[str] = (), share: float = 1
    ) -> Found | None:
        """Of the proposals that work, it prefers one that often does, since each task will repeat the search."""
        draws, best = Draws(b"search", name), None
        spent = tries = 0
        while tries < _MIN_TRIES or spent < self.effort * (share / 4 if best else share):
            conditions, expect = propose(draws, tries)
            tries += 1
            spent += 100
            goal: Goal = {
                "where": list(dict.fromkeys(map(str, conditions))),
                "expect": expect,
                "exposes": [*exposes],
            }
            try:
                sampler = Sampler(self.space, goal, None)
            except FormulaError:
                continue
            if drafts := self._sample(sampler, draws, 1):
                drafts += self._sample(sampler, draws, 2 * SAMPLES)[: SAMPLES - 1]
                if best is None or len(drafts) > len(best.drafts):
                    goal["expect"] = decision_of(self.space.oracle.outcome(drafts[0].case()))
                    goal["start"] = " ".join(map(str, drafts[0].units))
                    best = Found(goal, drafts)
                if len(best.drafts) >= SAMPLES - 1:
                    break
            spent += sampler.operations
        return best

    def _sample(self, sampler: Sampler, draws: Draws, tries: int) -> list[Draft]:
        drafts = []
        for _ in range(tries):
            try:
                drafts += filter(None, [sampler.fresh(draws)])
            except EmptyRange as error:
                self.empty_ranges[:] = [error]
            if len(drafts) == SAMPLES - 1:
                break
        return drafts

    def add_twin(self, found: Found, facts: Sequence[str] = ()) -> bool:
        """Find the facts of which one can be changed for another answer. By default the blocker's own are tried."""
        policy, goal = self.space.policy, found.goal
        sampler, draws = Sampler(self.space, goal, None), Draws(b"twin", goal["start"])
        others = [code for code in policy.blockers if code != goal["expect"]]
        read = (
            []
            if facts
            else sorted(".".join(filter(None, fact)) for fact in policy.terms[goal["expect"]].reads)
        )
        in_documents = [fact for fact in read if as_fact(fact)[0] in policy.kinds]
        for candidates in filter(
            None, (facts, in_documents, [fact for fact in read if fact not in in_documents])
        ):
            for expect in (CALCULATE, *others[:8]):
                tried = draws.shuffled(candidates)[:16]
                drafts = (found.drafts * SAMPLES)[: max(3, 24 // len(tried))]
                hits = dict.fromkeys(tried, 0)
                for fact in tried:
                    with suppress(EmptyRange):
                        hits[fact] = sum(
                            bool(sampler.twin(one, as_fact(fact), expect, draws)) for one in drafts
                        )
                if most := max(hits.values()):
                    goal["twin"] = {"expect": expect, "facts": sorted(f for f in hits if 2 * hits[f] >= most)}
                    return True
        return False
