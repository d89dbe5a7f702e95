"""Adding tasks to a mix until neither the kinds of document nor a fixed reply predict its answers."""

from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import suppress
from typing import NamedTuple

from gen_tasks.core.draws import Draws
from gen_tasks.rulebooks.base import Redraw
from gen_tasks.rulebooks.files.cases import Case
from gen_tasks.rulebooks.files.derivation.mix import ORDINARY, Mix, tasks_of
from gen_tasks.rulebooks.files.derivation.search import Found, Search
from gen_tasks.rulebooks.files.formulas.syntax import MAX_DERIVED_LEVELS, Node, infix, negated, parse
from gen_tasks.rulebooks.files.formulas.values import Fraction, Number, shown
from gen_tasks.rulebooks.files.oracle import Outcome
from gen_tasks.rulebooks.files.policy import CALCULATE
from gen_tasks.rulebooks.files.sampling.sampler import Sampler

# A suite of this many tasks holds every goal, if the rulebook's size allows it.
ROUND = 300
_MIN_BLOCKED, _MAX_CONSTANT, _MAX_TELLING = Fraction(22, 100), Fraction(24, 100), Fraction(5, 100)
_MAX_KINDS = 4
_PARTS = 360  # of a task, so that shares of samples are whole numbers

# Tasks by ("kinds", blocked, kinds present) and by ("answer", outcome).
Counts = Counter[tuple[Hashable, ...]]


class Shares(NamedTuple):
    blocked: Number
    constant: Number  # of the commonest answer
    telling: Number  # how far the kinds of document lift a guess of the decision, from 0 to 1


class Balance:
    def __init__(self, search: Search, mix: Mix) -> None:
        self._search, self._mix, self._policy = search, mix, mix.policy
        self._samples = {id(found): self._sampled(found) for found in mix}
        self._kinds = self._telling_kinds()
        self._counts: Counts = Counter()
        for found in mix:
            self._counts.update({key: n * found.goal.get("copies", 1) for key, n in self._of(found).items()})

    @property
    def cases(self) -> list[Case]:
        return [case for samples in self._samples.values() for cases in samples for case in cases]

    def _sampled(self, found: Found) -> list[tuple[Case, ...]]:
        sampler, draws = Sampler(self._search.space, found.goal, None), Draws(b"balance", found.goal["start"])
        if "twin" not in found.goal:
            return [(draft.case(),) for draft in found.drafts]
        samples = []
        for _ in range(10):
            with suppress(Redraw):
                samples.append(sampler(draws))
        return samples

    def _outcome(self, case: Case) -> Outcome:
        return self._search.space.oracle.outcome(case)

    def _telling_kinds(self) -> list[str]:
        """Those whose presence differs most between the decisions."""
        sides = [
            [case for case in self.cases if isinstance(self._outcome(case), str) == b] for b in (False, True)
        ]

        def difference(kind: str) -> Number:
            calculate, clarify = (
                Fraction(sum(bool(c.names[kind]) for c in side), len(side) or 1) for side in sides
            )
            return abs(calculate - clarify)

        optional = [name for name, kind in self._policy.kinds.items() if not kind.counts[0]]
        return sorted(optional, key=difference, reverse=True)[:_MAX_KINDS]

    def _of(self, found: Found) -> Counts:
        """What one more copy of a goal adds."""
        samples = self._samples[id(found)]
        counts: Counts = Counter()
        for case in (case for cases in samples for case in cases):
            outcome, kinds = self._outcome(case), tuple(bool(case.names[kind]) for kind in self._kinds)
            counts["kinds", isinstance(outcome, str), kinds] += _PARTS // len(samples)
            counts["answer", outcome] += _PARTS // len(samples)
        return counts

    def shares(self, extra: Counts | None = None) -> Shares:
        counts = self._counts + extra if extra else self._counts
        kinds = {key[1:]: count for key, count in counts.items() if key[0] == "kinds"}
        calculate, clarify = (
            sum(count for (b, _), count in kinds.items() if b == side) for side in (False, True)
        )
        commonest = max(count for key, count in counts.items() if key[0] == "answer")
        telling = sum(
            max(0, Fraction(count, clarify) - Fraction(kinds.get((False, present), 0), calculate))
            for (blocked, present), count in kinds.items()
            if blocked
        )
        return Shares(
            Fraction(clarify, calculate + clarify), Fraction(commonest, calculate + clarify), telling
        )

    def _excess(self, extra: Counts | None = None) -> Number:
        blocked, constant, telling = self.shares(extra)
        too_few = max(0, _MIN_BLOCKED - blocked) if blocked else 0
        # Squares put the worst of the three first.
        return (
            4 * too_few**2 + 4 * max(0, constant - _MAX_CONSTANT) ** 2 + max(0, telling - _MAX_TELLING) ** 2
        )

    def fill(self, plain: list[tuple[str, Found]]) -> None:
        """`plain` are the ordinary goal and the traps, with their scenarios' names."""
        # Most answers occur once, and cannot become the commonest.
        answers = [key for key, _ in self._counts.most_common() if key[0] == "answer"]
        for key in answers[40:]:
            del self._counts[key]
        size = self._mix.size
        limit = ROUND if size < ROUND * 0.9 else size * 4 // 3
        options = [(name, found, self._of(found)) for name, found in (*plain, *self._narrowed(plain))]
        while excess := self._excess():
            fitting = [one for one in options if size + 1 + ("twin" in one[1].goal) <= limit]
            # Among equals the least used wins, so that no one goal fills the mix.
            gains = [
                (
                    (excess - self._excess(counts))
                    / (tasks_of(found.goal) + 30 * (1 + ("twin" in found.goal))),
                    index,
                )
                for index, (_, found, counts) in enumerate(fitting)
            ]
            gain, index = max(gains, default=(0, 0))
            if gain <= 0:
                return
            name, found, counts = fitting[index]
            if any(member is found for member in self._mix.members[name]):
                found.goal["copies"] = found.goal.get("copies", 1) + 1
            else:
                self._mix.add(name, found, self._mix.titles[name])
            self._counts += counts
            size += 1 + ("twin" in found.goal)

    def _narrowed(self, plain: list[tuple[str, Found]]) -> Iterator[tuple[str, Found]]:
        """The plain goals again, for a kind of document that is there or not, and for other answers."""
        wanted = [(name, found, extra) for name, found in plain[:13] for extra in self._kind_conditions()]
        wanted += [(ORDINARY, plain[0][1], [condition]) for condition in self._other_answers()]
        for name, base, extra in wanted:
            where, expect = (
                [*(parse(text, MAX_DERIVED_LEVELS) for text in base.goal["where"]), *extra],
                base.goal["expect"],
            )
            found = self._search.find(f"{name} {where}", lambda *_: (where, expect), share=0)  # noqa: B023
            if found and (expect == CALCULATE or self._search.add_twin(found)):
                self._samples[id(found)] = self._sampled(found)
                yield name, found

    def _kind_conditions(self) -> list[list[Node]]:
        """For the sets of kinds that are most one-sided."""
        if self.shares().telling <= _MAX_TELLING:
            return []
        tests = [
            parse(f"len({name}) > 0" if self._policy.kinds[name].many else f"{name} is not None")
            for name in self._kinds
        ]
        kinds = {key[1:]: count for key, count in self._counts.items() if key[0] == "kinds"}
        totals = [
            sum(count for (blocked, _), count in kinds.items() if blocked == side) for side in (False, True)
        ]
        patterns = sorted(
            {present for _, present in kinds},  # type: ignore[type-var]
            key=lambda p: (
                -abs(kinds.get((True, p), 0) * totals[0] - kinds.get((False, p), 0) * totals[1]),
                p,
            ),
        )
        return [[t if there else negated(t) for t, there in zip(tests, p, strict=True)] for p in patterns[:4]]  # type: ignore[call-overload]

    def _other_answers(self) -> Iterator[Node]:
        commonest = max((key for key in self._counts if key[0] == "answer"), key=self._counts.__getitem__)[1]
        if self.shares().constant > _MAX_CONSTANT and isinstance(commonest, tuple):
            for name, value in zip(self._policy.answer, commonest, strict=True):
                kind = self._policy.terms[name].type
                if kind.numeric or kind.kind == "text":
                    text = shown(value) if kind.kind == "number" else repr(value)
                    yield infix(Node("name", (), name), "!=", parse(text))
