"""A6 to A8: what each month earned, as one run sees it."""

from typing import NamedTuple

from gen_tasks.core.money import RATE_UNIT
from gen_tasks.rulebooks.annual.days import DAYS_A_WEEK, FOREVER, count_days, first_day, is_weekend, last_day
from gen_tasks.rulebooks.annual.facts import ROUNDINGS, Case
from gen_tasks.rulebooks.annual.letters import BONUS, Bonus, Leave, LeavingNotice, NetBonus, Pool, Timesheet
from gen_tasks.rulebooks.annual.oracle.authority import Authority
from gen_tasks.rulebooks.annual.oracle.salary import Salaries

HOUR = 100


class Entry(NamedTuple):
    hours: int
    salary: int
    multiplier: int


class Award(NamedTuple):
    letter: Bonus | Pool
    share: int
    days: tuple[int, ...] = ()  # the paid days of a pool's members


class Earnings(NamedTuple):
    month: int
    base_pay: int
    overtime: int
    bonus: int
    counted_days: int
    spans: list[tuple[int, int]]  # (paid days, salary)
    entries: list[Entry]
    awards: list[Award]

    @property
    def total(self) -> int:
        return self.base_pay + self.overtime + self.bonus


class _Person(NamedTuple):
    last_day: int
    paid: list[tuple[int, int]]  # stretches of employment without leave
    timesheets: dict[int, Timesheet]  # in force, by month
    awards: list[Bonus | Pool]  # effective


class Desk:
    """All that follows from the letters known at one cut-off, worked out when it is first asked for."""

    def __init__(self, case: Case, cut_off: int, mistake: str | None = None) -> None:
        self.case = case
        self.mistake = mistake
        self.authority = Authority(case, cut_off, mistake)
        self.salaries = Salaries(self.authority)
        self.round = ROUNDINGS[case.policy.rounding]
        self.week = DAYS_A_WEEK[case.policy.day_count]
        self._people: dict[str, _Person] = {}
        self._earnings: dict[tuple[str, int], Earnings] = {}

    def person(self, employee: str) -> _Person:
        if employee not in self._people:
            standing = self.authority.standing
            last = min((notice.last_day for notice in standing(LeavingNotice, employee)), default=FOREVER)
            sheets = standing(Timesheet, employee)
            if self.mistake == "first-timesheet":
                sheets.reverse()
            awards: list[Bonus | Pool] = [*standing(Bonus, employee), *standing(Pool, employee)]
            self._people[employee] = _Person(
                last_day=last,
                paid=self._paid_stretches(employee, last),
                timesheets={sheet.month: sheet for sheet in sheets},
                awards=[award for award in awards if self.within_limit(award)],
            )
        return self._people[employee]

    def within_limit(self, award: Bonus | Pool | NetBonus) -> bool:
        return award.amount <= self.authority.limit_for(award, BONUS)

    def net_bonus(self, employee: str, month: int) -> int:
        """The sum promised by an effective net bonus that is due by this month, or 0."""
        letters = self.authority.standing(NetBonus, employee)
        return sum(letter.amount for letter in letters if letter.month <= month and self.within_limit(letter))

    def _paid_stretches(self, employee: str, last: int) -> list[tuple[int, int]]:
        first = 1 if self.mistake == "ignore-start-date" else self.case.contracts[employee].start_date
        leaves = [] if self.mistake == "ignore-leave" else self.authority.standing(Leave, employee)
        stretches = []
        for leave in sorted(leaves, key=lambda leave: leave.first_day):
            stretches.append((first, min(last, leave.first_day - 1)))
            first = max(first, leave.last_day + 1)
        return [*stretches, (first, last)]

    def paid_days(self, employee: str, first: int, last: int) -> int:
        days = 0
        for begins, ends in self.person(employee).paid:
            if begins <= last and ends >= first:
                days += count_days(max(first, begins), min(last, ends), self.week)
        return days

    def earnings(self, employee: str, month: int) -> Earnings:
        if (employee, month) not in self._earnings:
            self._earnings[employee, month] = self._work_out(employee, month)
        return self._earnings[employee, month]

    def _work_out(self, employee: str, month: int) -> Earnings:
        first, last = first_day(month), last_day(month)
        person, timeline = self.person(employee), self.salaries.of(employee)
        stretches = timeline.spans(first, last)
        if self.mistake == "month-end-salary":
            stretches = iter([(first, last, timeline.on(last))])
        spans = [(self.paid_days(employee, begins, ends), salary) for begins, ends, salary in stretches]
        counted = count_days(first, last, self.week)
        base_pay = self.round(sum([days * salary for days, salary in spans]), counted)

        sheet = person.timesheets.get(month)
        worked = sheet.hours if sheet and self.mistake != "ignore-overtime" else ()
        entries = [Entry(hours, timeline.on(day), self._multiplier(day)) for day, hours in worked]
        overtime = sum([self._entry_pay(employee, entry) for entry in entries])

        awards = [self._award(employee, letter) for letter in person.awards if letter.month == month]
        bonus = sum([award.share for award in awards])
        return Earnings(month, base_pay, overtime, bonus, counted, spans, entries, awards)

    def _multiplier(self, day: int) -> int:
        policy = self.case.policy
        weekend = is_weekend(day) and self.mistake != "weekday-rate-at-weekend"
        return policy.weekend_multiplier if weekend else policy.weekday_multiplier

    def _entry_pay(self, employee: str, entry: Entry) -> int:
        monthly_hours = self.case.contracts[employee].monthly_hours
        assert monthly_hours is not None
        if self.mistake == "unrounded-hourly-rate":
            return self.round(entry.hours * entry.salary * entry.multiplier, monthly_hours * RATE_UNIT)
        hourly_rate = self.round(entry.salary * HOUR, monthly_hours)
        return self.round(entry.hours * hourly_rate * entry.multiplier, HOUR * RATE_UNIT)

    def _award(self, employee: str, letter: Bonus | Pool) -> Award:
        if isinstance(letter, Bonus):
            return Award(letter, letter.amount)
        days = tuple(self.paid_days(member, letter.first_day, letter.last_day) for member in letter.members)
        if self.mistake == "equal-pool-shares":
            days = (1,) * len(days)
        others = [self.round(letter.amount * own, sum(days) or 1) for own in days[1:]]
        shares = [letter.amount - sum(others), *others]
        return Award(letter, shares[letter.members.index(employee)], days)
