"""Timesheets. They come after the other stories, so that no hours fall on a day of leave."""

from gen_tasks.rulebooks.annual.days import is_weekend, last_day
from gen_tasks.rulebooks.annual.letters import Timesheet
from gen_tasks.rulebooks.annual.sampling.draft import REGISTRAR, Draft, Person, Stamp


def _hours(draft: Draft, person: Person, month: int, until: int, count: int) -> dict[int, int]:
    """Some entries, the first at a weekend if the month has one to offer."""
    first, last = person.days_in(month)
    days = range(first, min(last, until) + 1)
    free = draft.draws.shuffled(day for day in days if not any(a <= day <= b for a, b in person.leave))
    chosen = [day for day in free if is_weekend(day)][:1] + [day for day in free if not is_weekend(day)]
    return {day: draft.draws.between(100, 700 if is_weekend(day) else 400, 25) for day in chosen[:count]}


def _file(draft: Draft, person: Person, month: int, stamp: Stamp, hours: dict[int, int]) -> Timesheet:
    return draft.add(
        Timesheet(**stamp, employee=person.staff, month=month, hours=tuple(sorted(hours.items())))
    )


def sheets_of(draft: Draft, person: Person, month: int) -> list[Timesheet]:
    return [
        letter
        for letter in draft.letters
        if isinstance(letter, Timesheet) and letter.employee == person.staff and letter.month == month
    ]


def withdraw(draft: Draft, person: Person, month: int) -> None:
    for sheet in sheets_of(draft, person, month):
        draft.letters.remove(sheet)


def on_time(draft: Draft, person: Person, month: int, entries: int) -> Timesheet:
    received = draft.cut_offs[month] - draft.draws.between(1, 2)
    stamp = draft.dated(REGISTRAR, received - draft.draws.below(2), received)
    hours = _hours(draft, person, month, stamp["signed"], entries) if entries else {}
    return _file(draft, person, month, stamp, hours)


def keep_timesheets(draft: Draft, person: Person, overtime: bool, replaced: bool) -> None:
    """One for each run, and for most earlier months. A quiet earlier month often has none."""
    draws = draft.draws
    busy = draft.run_month()
    news = draft.run_month() if replaced else 0
    revised = draft.month_before(person, news) if replaced else 0
    for month in range(person.first_month, draft.runs[-1] + 1):
        works = month == revised or (overtime and (month == busy or draws.chance(45)))
        if works or month in draft.runs or draws.chance(80):
            sheet = on_time(draft, person, month, draws.between(2, 4) if works else 0)
            if month == revised:
                _replace(draft, person, sheet, news)


def _replace(draft: Draft, person: Person, sheet: Timesheet, month: int) -> None:
    """A later version, which drops an entry and adds others."""
    received = draft.draws.between(last_day(month - 1) + 3, draft.cut_offs[month])
    stamp = draft.dated(REGISTRAR, received - draft.draws.below(3), received)
    added = _hours(draft, person, sheet.month, last_day(sheet.month), draft.draws.between(1, 3))
    _file(draft, person, sheet.month, stamp, dict(sheet.hours[1:]) | added)
