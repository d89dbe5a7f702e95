"""A6 to A8: what each month earned, as one run sees it."""

from typing import NamedTuple

from gen_tasks.core.money import RATE_UNIT
from gen_tasks.rulebooks.annual.days import DAYS_A_WEEK, FOREVER, count_days, first_day, is_weekend, last_day
from gen_tasks.rulebooks.annual.facts import Case, PayRun
from gen_tasks.rulebooks.annual.letters import Bonus, Leave, LeavingNotice, NetBonus, Pool, Timesheet
from gen_tasks.rulebooks.annual.oracle.salary import SalaryRules

HOUR = 100


class OvertimeEntry(NamedTuple):
    hours: int
    salary: int
    monthly_hours: int
    multiplier: int


class Award(NamedTuple):
    letter: Bonus | Pool
    share: int
    days: list[int]  # the paid days of a pool's members


class Earnings(NamedTuple):
    month: int
    base_pay: int
    overtime: int
    bonus: int
    total: int
    counted_days: int
    spans: list[tuple[int, int]]  # (paid days, salary)
    entries: list[OvertimeEntry]
    awards: list[Award]


class Employment(NamedTuple):
    last_day: int
    paid_periods: list[tuple[int, int]]
    awards: list[Bonus | Pool]  # effective


class RunView(SalaryRules):
    """All that follows from the letters that one run knows, worked out when it is first asked for."""

    def __init__(self, case: Case, run: PayRun) -> None:
        super().__init__(case, run)
        self.week = DAYS_A_WEEK[case.policy.day_count]
        self._employments: dict[str, Employment] = {}
        self._timesheets: dict[str, dict[int, Timesheet]] = {}
        self._earnings: dict[tuple[str, int], Earnings] = {}

    def earlier_months(self, employee: str) -> range:
        return range(self.case.contracts[employee].first_month, self.month)

    def employment(self, employee: str) -> Employment:
        if employee not in self._employments:
            standing, first = self.standing, self.case.contracts[employee].start_date
            last = min((notice.last_day for notice in standing(LeavingNotice, employee)), default=FOREVER)
            awards: list[Bonus | Pool] = [*standing(Bonus, employee), *standing(Pool, employee)]
            self._employments[employee] = Employment(
                last_day=last,
                paid_periods=self.paid_periods(first, last, standing(Leave, employee)),
                awards=[award for award in awards if self.within_limit(award)],
            )
        return self._employments[employee]

    def earnings(self, employee: str, month: int) -> Earnings:
        if earned := self._earnings.get((employee, month)):
            return earned
        first, last, employment = first_day(month), last_day(month), self.employment(employee)
        spans, counted = self.paid_spans(employee, first, last), count_days(first, last, self.week)
        base_pay = self.round(sum([days * salary for days, salary in spans]), counted)
        sheet = self.timesheets(employee).get(month)
        entries = [self.entry(employee, day, hours) for day, hours in sheet.hours] if sheet else []
        overtime = sum(map(self.entry_pay, entries))
        awards = [self.award(employee, letter) for letter in employment.awards if letter.month == month]
        bonus = sum([award.share for award in awards])
        total = base_pay + overtime + bonus
        earned = Earnings(month, base_pay, overtime, bonus, total, counted, spans, entries, awards)
        return self._earnings.setdefault((employee, month), earned)

    # A6

    def paid_periods(self, first: int, last: int, leaves: list[Leave]) -> list[tuple[int, int]]:
        periods = []
        for leave in sorted(leaves, key=lambda leave: leave.first_day):
            periods.append((first, min(last, leave.first_day - 1)))
            first = max(first, leave.last_day + 1)
        return [*periods, (first, last)]

    def paid_days(self, employee: str, first: int, last: int) -> int:
        days = 0
        for begins, ends in self.employment(employee).paid_periods:
            if begins <= last and ends >= first:
                days += count_days(max(first, begins), min(last, ends), self.week)
        return days

    def paid_spans(self, employee: str, first: int, last: int) -> list[tuple[int, int]]:
        spans = self.timeline(employee).spans(first, last)
        return [(self.paid_days(employee, begins, ends), salary) for begins, ends, salary in spans]

    # A7

    def timesheets(self, employee: str) -> dict[int, Timesheet]:
        """Those in force, by month."""
        if employee not in self._timesheets:
            self._timesheets[employee] = self.in_force(self.standing(Timesheet, employee))
        return self._timesheets[employee]

    def in_force(self, sheets: list[Timesheet]) -> dict[int, Timesheet]:
        return {sheet.month: sheet for sheet in sheets}

    def entry(self, employee: str, day: int, hours: int) -> OvertimeEntry:
        policy, monthly_hours = self.case.policy, self.case.contracts[employee].monthly_hours
        assert monthly_hours is not None
        multiplier = policy.weekend_multiplier if is_weekend(day) else policy.weekday_multiplier
        return OvertimeEntry(hours, self.timeline(employee).on(day), monthly_hours, multiplier)

    def entry_pay(self, entry: OvertimeEntry) -> int:
        hourly_rate = self.round(entry.salary * HOUR, entry.monthly_hours)
        return self.round(entry.hours * hourly_rate * entry.multiplier, HOUR * RATE_UNIT)

    # A8

    def award(self, employee: str, letter: Bonus | Pool) -> Award:
        if isinstance(letter, Bonus):
            return Award(letter, letter.amount, [])
        days = self.pool_days(letter)
        others = [self.round(letter.amount * own, sum(days) or 1) for own in days[1:]]
        shares = [letter.amount - sum(others), *others]
        return Award(letter, shares[letter.members.index(employee)], days)

    def pool_days(self, pool: Pool) -> list[int]:
        return [self.paid_days(member, pool.first_day, pool.last_day) for member in pool.members]

    def net_bonus(self, employee: str) -> int:
        """A14: the sum promised by an effective net bonus that is due by this run, or 0."""
        letters = self.standing(NetBonus, employee)
        return sum(one.amount for one in letters if one.month <= self.month and self.within_limit(one))
