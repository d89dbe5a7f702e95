"""Timesheets. They are added after the other letters, so that no hours fall on a day of leave."""

from gen_tasks.rulebooks.annual.days import is_weekend, last_day
from gen_tasks.rulebooks.annual.letters import Timesheet
from gen_tasks.rulebooks.annual.sampling.draft import REGISTRAR, Draft, Employee, Header


def _hours(person: Employee, month: int, until: int, count: int) -> dict[int, int]:
    """Some entries, the first at a weekend if one is free."""
    first, last = person.days_in(month)
    days = range(first, min(last, until) + 1)
    free = person.draws.shuffled(day for day in days if not any(a <= day <= b for a, b in person.leaves))
    chosen = [day for day in free if is_weekend(day)][:1] + [day for day in free if not is_weekend(day)]
    return {day: person.draws.between(100, 700 if is_weekend(day) else 400, 25) for day in chosen[:count]}


def _sheet(person: Employee, month: int, header: Header, hours: dict[int, int]) -> Timesheet:
    return Timesheet(**header, employee=person.staff, month=month, hours=tuple(sorted(hours.items())))


def withdraw(person: Employee, month: int) -> None:
    for sheet in [letter for letter in person.draft.letters if isinstance(letter, Timesheet)]:
        if (sheet.employee, sheet.month) == (person.staff, month):
            person.draft.letters.remove(sheet)


def on_time(draft: Draft, person: Employee, month: int, entries: int) -> Timesheet:
    received = draft.cut_offs[month] - draft.draws.between(1, 2)
    header = draft.dated(REGISTRAR, received - draft.draws.below(2), received)
    hours = _hours(person, month, header["signed"], entries) if entries else {}
    return draft.add(_sheet(person, month, header, hours))


def add_all(draft: Draft, person: Employee, overtime: bool, replaced: bool) -> None:
    """One for each run, and for most earlier months. An earlier month without overtime may have none."""
    draws, busy = draft.draws, draft.run_month()
    arrives = draft.run_month() if replaced else 0
    revised = person.month_before(arrives) if replaced else 0
    for month in range(person.first_month, draft.runs[-1] + 1):
        works = month == revised or (overtime and (month == busy or draws.chance(45)))
        if works or month in draft.runs or draws.chance(80):
            sheet = on_time(draft, person, month, draws.between(2, 4) if works else 0)
            if month == revised:  # a later version drops one entry and adds others
                received = draws.between(last_day(arrives - 1) + 3, draft.cut_offs[arrives])
                header = draft.dated(REGISTRAR, received - draws.below(3), received)
                added = _hours(person, month, last_day(month), draws.between(1, 3))
                draft.add(_sheet(person, month, header, dict(sheet.hours[1:]) | added))
