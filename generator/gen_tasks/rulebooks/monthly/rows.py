"""Draws a case's two reference rows, both owned by the suite's split."""

from itertools import product, starmap

from gen_tasks.core.draws import Draws
from gen_tasks.core.money import RATE_UNIT
from gen_tasks.core.splits import SPLITS, number_hash, split_of
from gen_tasks.rulebooks.base import Redraw
from gen_tasks.rulebooks.monthly.case import Row
from gen_tasks.rulebooks.monthly.constraints import Constraints
from gen_tasks.rulebooks.monthly.drawn_facts import DrawnFacts
from gen_tasks.rulebooks.monthly.facts import ROW_DOMAINS

_TRIES = 12
_FACTS = {row: tuple(f"{row}.{column}" for column in ROW_DOMAINS) for row in ("row", "other_row")}

_COLUMNS = [range(domain.low, domain.high + 1, domain.step) for domain in ROW_DOMAINS.values()]


def _table(*positions: int) -> list[tuple[tuple[int, ...], int]]:
    """Every combination of these columns' ordinary values, with its part of the row's hash."""
    hashes = [[number_hash(position, number) for number in _COLUMNS[position]] for position in positions]
    values = product(*(_COLUMNS[position] for position in positions))
    return list(zip(values, map(sum, product(*hashes)), strict=True))


# An ordinary row is one entry of each table. Its last number is picked so that it lands in the right split.
_HEADS, _MIDDLES, _TAILS = _table(0, 1), _table(2, 3), _table(4, 5)
_LASTS = [[last for last, part in _table(6) if part % len(SPLITS) == needed] for needed in range(len(SPLITS))]


class RowSampler:
    def __init__(self, constraints: Constraints, split: str) -> None:
        self.given = constraints.given
        self.split = split
        self.split_index = SPLITS.index(split)
        self.named = {row: not constraints.named_facts().isdisjoint(facts) for row, facts in _FACTS.items()}
        self.free = {row: self.given.keys().isdisjoint(facts) for row, facts in _FACTS.items()}
        self.pinned = {row: constraints.pins(row) for row in _FACTS}
        # The three retrievable columns must differ, unless the template sets them. Else either row would do.
        self.must_differ = [index for index in range(3) if _FACTS["other_row"][index] not in self.given]

    def draw(self, drawn: DrawnFacts) -> tuple[Row, Row]:
        row = self._row(drawn, "row")
        for _ in range(_TRIES):
            other_row = self._row(drawn, "other_row")
            for index in self.must_differ:
                if row[index] == other_row[index]:
                    break
            else:
                return row, other_row
        raise Redraw("the two rows agree on a number that can be retrieved")

    def _row(self, drawn: DrawnFacts, name: str) -> Row:
        row = self._ordinary(drawn.draws) if self.free[name] else self._constrained(drawn, name)
        if self.named[name]:
            drawn.facts.update(zip(_FACTS[name], row, strict=True))
        return row

    def _ordinary(self, draws: Draws) -> Row:
        rest, head = divmod(draws.word(), len(_HEADS))
        rest, middle = divmod(rest, len(_MIDDLES))
        rest, tail = divmod(rest, len(_TAILS))
        (first, a), (second, b), (third, c) = _HEADS[head], _MIDDLES[middle], _TAILS[tail]
        lasts = _LASTS[(self.split_index - a - b - c) % len(SPLITS)]
        return Row._make(first + second + third + lasts[rest % len(lasts)])

    def _constrained(self, drawn: DrawnFacts, name: str) -> Row:
        for _ in range(_TRIES):
            row = Row._make(drawn.draw(fact, self.given.get(fact)) for fact in _FACTS[name])
            # If the tax thresholds are out of order, move the one that the template left open.
            if row.free > row.upper and f"{name}.upper" not in self.given:
                row = row._replace(upper=row.free + row.upper)
            elif row.free > row.upper and f"{name}.free" not in self.given:
                row = row._replace(free=row.free % (row.upper + 1))
            if row.rate >= RATE_UNIT:
                raise Redraw("a row's contribution rate is not below 1")  # or no gross could be solved for
            if f"{name}.upper_rate" not in self.given:
                needed = self.split_index - sum(starmap(number_hash, enumerate(row[:-1])))
                return Row._make(row[:-1] + drawn.draws.pick(_LASTS[needed % len(SPLITS)]))
            if self.pinned[name] or split_of(row) == self.split:
                return row
        raise Redraw(f"the row belongs to another split than {self.split}; leave more of its numbers free")
