"""Adding tasks to a mix until neither the kinds of document nor a fixed reply predict its answers."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from gen_tasks.core.draws import Draws
from gen_tasks.rulebooks.base import Redraw
from gen_tasks.rulebooks.files.cases import Case
from gen_tasks.rulebooks.files.derivation.mix import ROUND, Mix, tasks_of
from gen_tasks.rulebooks.files.derivation.search import Found, Search
from gen_tasks.rulebooks.files.formulas.syntax import Node, infix, negated, parse
from gen_tasks.rulebooks.files.formulas.values import Fraction, Number, shown
from gen_tasks.rulebooks.files.oracle import Outcome
from gen_tasks.rulebooks.files.sampling.sampler import Sampler

_BLOCKED = Fraction(22, 100), Fraction(15, 100)  # the share that is wanted, and the least that will do
_MAX_CONSTANT, _MAX_TELLING = Fraction(24, 100), Fraction(5, 100)
_MAX_KINDS = 4
_SAMPLES_A_COPY, _MAX_OPERATIONS = 8, 500_000  # the second is for one goal's samples
_PARTS = 2520  # of a task, so that one of up to ten samples is a whole number. Smaller parts round down.

Present = tuple[bool, ...]  # for each kind of document that may be absent


class Shares(NamedTuple):
    blocked: Number
    constant: Number  # of the commonest answer
    telling: Number  # how far the kinds of document lift a guess of the decision, from 0 to 1


@dataclass
class _Tally:
    calculate: Counter[Present] = field(default_factory=Counter)
    clarify: Counter[Present] = field(default_factory=Counter)
    answers: Counter[Outcome] = field(default_factory=Counter)

    def __add__(self, other: "_Tally") -> "_Tally":
        return _Tally(
            self.calculate + other.calculate, self.clarify + other.clarify, self.answers + other.answers
        )

    def lean(self, present: Present) -> Number:
        """How much more of the blocked tasks than of the others have these kinds."""
        blocked = Fraction(self.clarify[present], self.clarify.total() or 1)
        return blocked - Fraction(self.calculate[present], self.calculate.total())

    def shares(self) -> Shares:
        total = self.calculate.total() + self.clarify.total()
        telling = sum(max(0, self.lean(present)) for present in self.clarify)
        return Shares(
            Fraction(self.clarify.total(), total), Fraction(max(self.answers.values()), total), telling
        )

    def excess(self) -> Number:
        blocked, constant, telling = self.shares()
        wanted, needed = (max(0, least - blocked) if blocked else 0 for least in _BLOCKED)
        # Each weight grows as the audit's limit lies nearer. Squares put the worst one first.
        weighted = (1, wanted), (40, needed), (8, constant - _MAX_CONSTANT), (2, telling - _MAX_TELLING)
        return sum(weight * max(0, excess) ** 2 for weight, excess in weighted)


class Balance:
    def __init__(self, search: Search, mix: Mix) -> None:
        self._search, self._mix, self._policy = search, mix, mix.policy
        self._outcome = search.space.oracle.outcome
        self._optional = [name for name, kind in self._policy.kinds.items() if not kind.counts[0]]
        self._samples = {id(found): self._sampled(found) for found in mix}
        self.cases = [case for samples in self._samples.values() for cases in samples for case in cases]
        self._occurrences = Counter(map(self._outcome, self.cases))
        self._kinds = self._telling_kinds()
        self._tally = _Tally()
        for found in mix:
            self._count(found, self._tally, found.goal.get("copies", 1))
        # Most answers occur once, and cannot become the commonest.
        self._tally.answers = Counter(dict(self._tally.answers.most_common(40)))

    def shares(self) -> Shares:
        return self._tally.shares()

    def _sampled(self, found: Found) -> list[tuple[Case, ...]]:
        samples: list[tuple[Case, ...]] = []
        sampler, draws = Sampler(self._search.space, found.goal, None), Draws(b"balance", found.goal["start"])
        least = len(found.drafts) * 3 // 2 if "twin" in found.goal else 0
        # A chance lean in a few samples would be multiplied by the goal's copies, and then "corrected".
        copies = found.goal.get("copies", 1)
        most = _SAMPLES_A_COPY * copies if self._optional and copies > 2 else 0
        for turn in range(max(least, most)):
            if turn >= least and sampler.operations > _MAX_OPERATIONS:
                break
            with suppress(Redraw):
                samples.append(sampler(draws))
        return samples or [(draft.case(),) for draft in found.drafts]

    def _telling_kinds(self) -> list[str]:
        """Those whose presence differs most between the decisions."""
        sides = [
            [c for c in self.cases if isinstance(self._outcome(c), str) == side] for side in (False, True)
        ]

        def difference(kind: str) -> Number:
            shares = [
                Fraction(sum(bool(case.names[kind]) for case in side), len(side) or 1) for side in sides
            ]
            return abs(shares[0] - shares[1])

        return sorted(self._optional, key=difference, reverse=True)[:_MAX_KINDS]

    def _count(self, found: Found, tally: _Tally, copies: int = 1) -> _Tally:
        samples = self._samples[id(found)]
        parts = copies * _PARTS // len(samples)
        for case in (case for cases in samples for case in cases):
            outcome, present = self._outcome(case), tuple(bool(case.names[kind]) for kind in self._kinds)
            (tally.clarify if isinstance(outcome, str) else tally.calculate)[present] += parts
            # One sample stands for many tasks, so an answer counts only if it has come up more than once.
            tally.answers[outcome] += parts if self._occurrences[outcome] > 1 else 1
        return tally

    def fill(self, plain: list[tuple[str, Found]]) -> None:
        """`plain` are the ordinary goal and then the traps, with their scenarios' names."""
        size = self._mix.size
        limit = ROUND if size < ROUND * 0.9 else size * 4 // 3
        options = [
            (name, found, self._count(found, _Tally())) for name, found in (*plain, *self._narrowed(plain))
        ]
        while excess := self._tally.excess():
            best_gain, best = 0, None
            for name, found, tally in options:
                tasks = 2 if "twin" in found.goal else 1
                # The gain is for each task, and falls with use, so that no one goal fills the mix.
                gain = (excess - (self._tally + tally).excess()) / (30 * tasks + tasks_of(found.goal))
                if gain > best_gain and size + tasks <= limit:
                    best_gain, best = gain, (name, found, tally, tasks)
            if best is None:
                return
            name, found, tally, tasks = best
            if any(member is found for member in self._mix.members[name]):
                found.goal["copies"] = found.goal.get("copies", 1) + 1
            else:
                self._mix.members[name].append(found)
            self._tally, size = self._tally + tally, size + tasks

    def _narrowed(self, plain: list[tuple[str, Found]]) -> Iterator[tuple[str, Found]]:
        """The plain goals again, for certain kinds of document, and for other answers than the commonest."""
        kinds, answers = self._kind_conditions(), list(self._other_answers())[:4]
        wanted = [(*one, extra) for extra in kinds for one in plain[:9]]
        wanted += [(*plain[0], [other]) for other in answers]
        wanted += [(*plain[0], [*extra, other]) for extra in kinds for other in answers]
        for name, base, extra in wanted:
            where = [*extra, *(self._search.space.condition(text).node for text in base.goal["where"])]
            if found := self._search.meeting(where, base.goal["expect"], 0):
                if twin := self._search.with_twin(found).goal.get("twin"):
                    # A twin with the same documents is what shows that they do not decide.
                    twin["facts"] = [fact for fact in twin["facts"] if "." in fact] or twin["facts"]
                self._samples[id(found)] = self._sampled(found)
                yield name, found

    def _kind_conditions(self) -> list[list[Node]]:
        """For the sets of kinds that are most one-sided."""
        if self.shares().telling <= _MAX_TELLING:
            return []
        tally, kinds = self._tally, self._policy.kinds
        tests = [
            parse(f"len({name}) > 0" if kinds[name].many else f"{name} is not None") for name in self._kinds
        ]
        sets = sorted(tally.calculate + tally.clarify, key=lambda present: -abs(tally.lean(present)))[:4]
        return [
            [test if has else negated(test) for test, has in zip(tests, one, strict=True)] for one in sets
        ]

    def _other_answers(self) -> Iterator[Node]:
        [(commonest, _)] = self._tally.answers.most_common(1)
        if self.shares().constant > _MAX_CONSTANT and isinstance(commonest, tuple):
            for name, value in zip(self._policy.answer, commonest, strict=True):
                kind = self._policy.terms[name].type
                if kind.numeric or kind.kind == "text":
                    text = shown(value) if kind.kind == "number" else repr(value)
                    yield infix(Node("name", (), name), "!=", parse(text))
