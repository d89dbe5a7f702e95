"""A5: each person's salary on each day, as one run sees it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from gen_tasks.core.money import RATE_UNIT
from gen_tasks.rulebooks.annual.days import monday_after
from gen_tasks.rulebooks.annual.facts import ROUNDINGS, Case, PayRun
from gen_tasks.rulebooks.annual.letters import SALARY, Amendment, Leave, Letter
from gen_tasks.rulebooks.annual.oracle.authority import AuthorityRules


class Ruling(NamedTuple):
    """A standing amendment, worked out."""

    amendment: Amendment
    start: int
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


class SalaryRules(AuthorityRules):
    def __init__(self, case: Case, run: PayRun) -> None:
        super().__init__(case, run)
        self.round = ROUNDINGS[case.policy.rounding]
        self._timelines: dict[str, Timeline] = {}

    def timeline(self, employee: str) -> Timeline:
        if employee in self._timelines:
            return self._timelines[employee]
        timeline = self._timelines[employee] = Timeline(self.case.contracts[employee].monthly_salary)
        for amendment in self.ranked_amendments(employee):
            start = self.start(amendment)
            salary = self.salary(amendment, self.basis(amendment, start, timeline))
            ruling = Ruling(amendment, start, salary, self.limit_for(amendment, SALARY))
            timeline.rulings.append(ruling)
            if ruling.effective:
                timeline.set_from(start, salary)
                if colleague := self.followed_colleague(amendment):
                    for day, theirs in self.timeline(colleague).steps_after(start):
                        timeline.set_from(day, self.salary(amendment, theirs))
        return timeline

    def ranked_amendments(self, employee: str) -> list[Amendment]:
        """Each overrides those before it, and builds only on salaries that they have settled."""
        return sorted(self.standing(Amendment, employee), key=self.start)

    def start(self, amendment: Amendment) -> int:
        if amendment.start is not None:
            return amendment.start
        named = self.named_letter(amendment.start_after_leave or amendment.start_with or "")
        if isinstance(named, Leave):
            return monday_after(named.last_day)
        assert isinstance(named, Amendment)
        return self.start(named)

    def named_letter(self, ref: str) -> Letter:
        return self.corrected(self.case.by_ref[ref])

    def basis(self, amendment: Amendment, start: int, own: Timeline) -> int:
        """The salary that the amendment states, or builds on."""
        if amendment.monthly_salary is not None:
            return amendment.monthly_salary
        return self.timeline(amendment.colleague).on(start) if amendment.colleague else own.on(start - 1)

    def salary(self, amendment: Amendment, basis: int) -> int:
        if amendment.rise_rate is not None:
            return self.round(basis * (RATE_UNIT + amendment.rise_rate))
        if amendment.peg_rate is not None:
            return self.round(basis * amendment.peg_rate)
        return basis + (amendment.rise_amount or 0)

    def followed_colleague(self, amendment: Amendment) -> str | None:
        return amendment.pegged_to
