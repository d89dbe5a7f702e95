"""A15: what stops a run."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from gen_tasks.rulebooks.annual.days import format_month, last_day
from gen_tasks.rulebooks.annual.facts import YTD_LINES, Case, Payslip
from gen_tasks.rulebooks.annual.letters import Timesheet
from gen_tasks.rulebooks.annual.oracle.earnings import RunView
from gen_tasks.rulebooks.annual.oracle.salary import Ruling

# In the order of testing.
REASONS = {
    "MISSING_PAYSLIP": "An earlier month has no payslip. Please send the missing payslip.",
    "MISSING_TIMESHEET": "A month that needs a timesheet has none. Please send the timesheet.",
    "YTD_MISMATCH": (
        "A payslip's year-to-date totals disagree with its lines. Please confirm the right figures."
    ),
    "CONFLICTING_AMENDMENTS": (
        "Amendments of equal rank give different salaries. Please confirm which one applies."
    ),
    "HOURS_AFTER_LEAVING": (
        "A timesheet has hours after the last day of employment. Please correct one or the other."
    ),
    "NO_REFERENCE_ROW": "No reference row covers the run's month. Please supply that month's row.",
}


class Blocker(NamedTuple):
    reason_code: str
    month: int  # of the run that it stops
    documents: list[str]
    months: list[str]


class BlockerRules:
    case: Case
    checked_totals: tuple[str, ...] = YTD_LINES

    def blocker(self, view: RunView) -> Blocker | None:
        return next(self.failed_tests(view), None)

    def failed_tests(self, view: RunView) -> Iterator[Blocker]:
        return filter(None, (self.failed_test(view, code) for code in REASONS))

    def failed_test(self, view: RunView, code: str) -> Blocker | None:
        # Payslip documents are the same in every run, so only the first run tests them.
        first = view.month == self.case.runs[0].month
        tests: dict[str, tuple[Iterable[str], Iterable[int]]] = {  # the documents and the months at fault
            "MISSING_PAYSLIP": ((), self.missing_payslips(view) if first else ()),
            "MISSING_TIMESHEET": ((), self.missing_timesheets(view)),
            "YTD_MISMATCH": (self.mismatched_payslips() if first else (), ()),
            "CONFLICTING_AMENDMENTS": (self.conflicting_amendments(view), ()),
            "HOURS_AFTER_LEAVING": (self.hours_after_leaving(view), ()),
            "NO_REFERENCE_ROW": ((), self.months_without_row([view.month])),
        }
        documents, months = set(tests[code][0]), set(tests[code][1])
        if not documents and not months:
            return None
        return Blocker(code, view.month, sorted(documents), sorted(map(format_month, months)))

    def missing_payslips(self, view: RunView) -> Iterator[int]:
        for employee, payslips in self.case.history.items():
            yield from set(view.earlier_months(employee)) - {payslip.month for payslip in payslips}

    def missing_timesheets(self, view: RunView) -> Iterator[int]:
        for employee, payslips in self.case.history.items():
            if self.case.contracts[employee].monthly_hours is not None:
                # A month that an earlier run paid had its timesheet then, and so has one still.
                needed = {payslip.month for payslip in payslips if self.needs_timesheet(payslip)}
                yield from {*needed, view.month} - view.timesheets(employee).keys()

    def needs_timesheet(self, payslip: Payslip) -> bool:
        return payslip.lines.overtime != 0

    def mismatched_payslips(self) -> Iterator[str]:
        for payslips in self.case.history.values():
            before = (0,) * len(self.checked_totals)
            for payslip in payslips:
                for at, line in enumerate(self.checked_totals):
                    if payslip.ytd[at] != before[at] + getattr(payslip.lines, line):
                        yield payslip.ref
                before = payslip.ytd

    def conflicting_amendments(self, view: RunView) -> Iterator[str]:
        end = last_day(view.month)
        for employee in self.case.contracts:
            begun = [one for one in view.timeline(employee).rulings if one.effective and one.start <= end]
            for _, same_start in groupby(begun, key=lambda ruling: ruling.start):
                rivals = self.rivals(list(same_start))
                if len({rival.salary for rival in rivals}) > 1:
                    yield from (rival.amendment.ref for rival in rivals)

    def rivals(self, same_start: list[Ruling]) -> list[Ruling]:
        return [one for one in same_start if one.amendment.signed == same_start[-1].amendment.signed]

    def hours_after_leaving(self, view: RunView) -> Iterator[str]:
        for employee in self.case.employees:
            last = view.employment(employee).last_day
            for sheet in self.checked_timesheets(view, employee):
                if sheet.month == view.month and self.has_hours_after(sheet, last):
                    yield sheet.ref

    def checked_timesheets(self, view: RunView, employee: str) -> Iterable[Timesheet]:
        return view.timesheets(employee).values()

    def has_hours_after(self, sheet: Timesheet, last: int) -> bool:
        return any(day > last for day, _ in sheet.hours)

    def months_without_row(self, months: Iterable[int]) -> Iterator[int]:
        return (month for month in months if self.case.row_for(month) is None)
