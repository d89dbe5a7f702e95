"""A15: what stops a run."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from gen_tasks.rulebooks.annual.days import MONTHS, format_month, last_day
from gen_tasks.rulebooks.annual.facts import PRINTED_YTD_LINES, YTD_LINES, Case
from gen_tasks.rulebooks.annual.letters import Timesheet
from gen_tasks.rulebooks.annual.oracle.earnings import Desk


class Blocker(NamedTuple):
    reason_code: str
    month: int  # of the run that it stops
    documents: list[str]
    months: list[str]


class _Check(NamedTuple):
    case: Case
    month: int
    desk: Desk
    mistake: str | None

    @property
    def is_first_run(self) -> bool:
        """Payslip documents are the same in every run, so only the first need test them."""
        return self.month == self.case.runs[0].month


def _missing_payslips(check: _Check) -> Iterator[str]:
    for employee, payslips in check.case.history.items() if check.is_first_run else ():
        paid = {payslip.month for payslip in payslips}
        earlier = range(check.case.contracts[employee].first_month, check.month)
        yield from (format_month(month) for month in earlier if month not in paid)


def _missing_timesheets(check: _Check) -> Iterator[str]:
    every_month = check.mistake == "need-every-timesheet"
    for employee, payslips in check.case.history.items():
        if check.case.contracts[employee].monthly_hours is not None:
            # A month that an earlier run paid had its timesheet then, and so has one still.
            needed = [payslip.month for payslip in payslips if payslip.lines.overtime or every_month]
            in_force = check.desk.person(employee).timesheets
            yield from (format_month(month) for month in (*needed, check.month) if month not in in_force)


def _mismatched_payslips(check: _Check) -> Iterator[str]:
    names = PRINTED_YTD_LINES if check.mistake == "check-net-total" else YTD_LINES
    for payslips in check.case.history.values() if check.is_first_run else ():
        before = (0,) * len(names)
        for payslip in payslips:
            if any(
                payslip.ytd[at] != before[at] + getattr(payslip.lines, line) for at, line in enumerate(names)
            ):
                yield payslip.ref
            before = payslip.ytd


def _conflicting_amendments(check: _Check) -> Iterator[str]:
    for employee in check.case.contracts:
        rulings = check.desk.salaries.of(employee).rulings
        begun = [ruling for ruling in rulings if ruling.effective and ruling.start <= last_day(check.month)]
        for _, group in groupby(begun, key=lambda ruling: ruling.start):
            rivals = list(group)
            if check.mistake != "same-start-blocks":
                rivals = [rival for rival in rivals if rival.amendment.signed == rivals[-1].amendment.signed]
            if len({rival.salary for rival in rivals}) > 1:
                yield from (rival.amendment.ref for rival in rivals)


def _hours_after_leaving(check: _Check) -> Iterator[str]:
    for employee in check.case.employees:
        person = check.desk.person(employee)
        sheets = list(person.timesheets.values())
        if check.mistake == "replaced-hours-block":
            sheets = check.desk.authority.standing(Timesheet, employee)
        last = person.last_day - (check.mistake == "last-day-excluded")
        for sheet in sheets:
            if sheet.month == check.month and any(day > last for day, _ in sheet.hours):
                yield sheet.ref


def _uncovered_months(check: _Check) -> Iterator[str]:
    months = MONTHS if check.mistake == "any-gap-blocks" else [check.month]
    return (format_month(month) for month in months if check.case.row_for(month) is None)


class Reason(NamedTuple):
    test: Callable[[_Check], Iterator[str]]
    lists_months: bool
    advice: str


REASONS = {
    "MISSING_PAYSLIP": Reason(
        _missing_payslips, True, "An earlier month has no payslip. Please send the missing payslip."
    ),
    "MISSING_TIMESHEET": Reason(
        _missing_timesheets, True, "A month that needs a timesheet has none. Please send the timesheet."
    ),
    "YTD_MISMATCH": Reason(
        _mismatched_payslips,
        False,
        "A payslip's year-to-date totals disagree with its lines. Please confirm the right figures.",
    ),
    "CONFLICTING_AMENDMENTS": Reason(
        _conflicting_amendments,
        False,
        "Amendments of equal rank give different salaries. Please confirm which one applies.",
    ),
    "HOURS_AFTER_LEAVING": Reason(
        _hours_after_leaving,
        False,
        "A timesheet has hours after the last day of employment. Please correct one or the other.",
    ),
    "NO_REFERENCE_ROW": Reason(
        _uncovered_months, True, "No reference row covers the run's month. Please supply that month's row."
    ),
}


def find_blocker(case: Case, month: int, desk: Desk, mistake: str | None) -> Blocker | None:
    if mistake == "ignore-blockers" or (mistake == "copy-quoted-figure" and case.distractors.quote):
        return None
    check = _Check(case, month, desk, mistake)
    for code in reversed(REASONS) if mistake == "last-blocker" else REASONS:
        reason = REASONS[code]
        if found := sorted(set(reason.test(check))):
            return Blocker(code, month, [], found) if reason.lists_months else Blocker(code, month, found, [])
    return None
