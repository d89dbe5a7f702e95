"""A5: each person's salary on each day, as one run sees it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from gen_tasks.core.money import RATE_UNIT
from gen_tasks.rulebooks.annual.days import monday_after
from gen_tasks.rulebooks.annual.facts import ROUNDINGS
from gen_tasks.rulebooks.annual.letters import SALARY, Amendment, Leave
from gen_tasks.rulebooks.annual.oracle.authority import Authority


class Ruling(NamedTuple):
    """A standing amendment, worked out."""

    amendment: Amendment
    start: int
    basis: int  # the salary that it builds on
    salary: int  # on its start day
    limit: int

    @property
    def effective(self) -> bool:
        return self.salary <= self.limit


class Timeline:
    """A salary that changes in steps."""

    def __init__(self, opening: int) -> None:
        self.days = [0]
        self.salaries = [opening]
        self.rulings: list[Ruling] = []  # by start, then by signing date

    def on(self, day: int) -> int:
        return self.salaries[bisect_right(self.days, day) - 1]

    def set_from(self, day: int, salary: int) -> None:
        kept = bisect_left(self.days, day)
        self.days[kept:] = [day]
        self.salaries[kept:] = [salary]

    def steps_after(self, day: int) -> Iterator[tuple[int, int]]:
        later = bisect_right(self.days, day)
        return zip(self.days[later:], self.salaries[later:], strict=True)

    def spans(self, first: int, last: int) -> Iterator[tuple[int, int, int]]:
        """The first day, last day and salary of each stretch between two days."""
        step = bisect_right(self.days, first)
        while step < len(self.days) and self.days[step] <= last:
            yield first, self.days[step] - 1, self.salaries[step - 1]
            first = self.days[step]
            step += 1
        yield first, last, self.salaries[step - 1]


class Salaries:
    def __init__(self, authority: Authority) -> None:
        self.authority = authority
        self.case = authority.case
        self.mistake = authority.mistake
        self.round = ROUNDINGS[self.case.policy.rounding]
        self._timelines: dict[str, Timeline] = {}

    def of(self, employee: str) -> Timeline:
        if employee not in self._timelines:
            self._timelines[employee] = self._timeline(employee)
        return self._timelines[employee]

    def _timeline(self, employee: str) -> Timeline:
        timeline = Timeline(self.case.contracts[employee].monthly_salary)
        dated = [(self._start(letter), letter) for letter in self.authority.standing(Amendment, employee)]
        if self.mistake != "latest-signed-governs":
            dated.sort(key=lambda pair: pair[0])
        # In this order, each amendment builds only on salaries that are already settled.
        for start, amendment in dated:
            basis = self._basis(amendment, start, timeline)
            limit = self.authority.limit_for(amendment, SALARY)
            ruling = Ruling(amendment, start, basis, self._salary(amendment, basis), limit)
            timeline.rulings.append(ruling)
            if ruling.effective:
                timeline.set_from(start, ruling.salary)
                if leader := self._leader(amendment):
                    for day, salary in self.of(leader).steps_after(start):
                        timeline.set_from(day, self._salary(amendment, salary))
        return timeline

    def _leader(self, amendment: Amendment) -> str | None:
        """The colleague whose later changes this salary follows."""
        if self.mistake == "freeze-peg":
            return None
        return amendment.colleague if self.mistake == "follow-match" else amendment.pegged_to

    def _start(self, amendment: Amendment) -> int:
        if amendment.start is not None:
            return amendment.start
        named = self.case.by_ref[amendment.start_after_leave or amendment.start_with or ""]
        if self.mistake != "stale-start":
            named = self.authority.corrected(named)
        if isinstance(named, Leave):
            return monday_after(named.last_day)
        assert isinstance(named, Amendment)
        return self._start(named)

    def _basis(self, amendment: Amendment, start: int, timeline: Timeline) -> int:
        if amendment.monthly_salary is not None:
            return amendment.monthly_salary
        if amendment.colleague:
            return self.of(amendment.colleague).on(start)
        return timeline.on(0 if self.mistake == "rise-on-contract" else start - 1)

    def _salary(self, amendment: Amendment, basis: int) -> int:
        if amendment.rise_rate is not None:
            return self.round(basis * (RATE_UNIT + amendment.rise_rate))
        if amendment.peg_rate is not None:
            return self.round(basis * amendment.peg_rate)
        return basis + (amendment.rise_amount or 0)
