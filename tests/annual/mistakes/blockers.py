"""A15: blockers, and the defects that do not block."""

from tests.annual.folders import Folder
from tests.annual.mistakes.examples import example, leaving, pay_january, set_rows, timesheet


@example("ignore-blockers", decision=("MISSING_TIMESHEET: 2026-01", "calculate"), net_pay=("none", "2750.50"))
def no_timesheet():
    return Folder(monthly_hours="155.00")


# Tests 1, 2 and 4 all fail.
@example("ignore-blockers", decision=("MISSING_PAYSLIP: 2026-01", "calculate"))
@example(
    "last-blocker",
    decision=(
        "MISSING_PAYSLIP: 2026-01",
        "CONFLICTING_AMENDMENTS: amendment 2026-02-02, amendment 2026-02-02",
    ),
)
def three_blockers():
    folder = Folder(months=(2,), monthly_hours="155.00")
    for salary in ("3200.00", "3300.00"):
        folder.salary("02-02", start="2026-02-09", monthly_salary=salary)
    return folder


@example("need-every-timesheet", decision=("calculate", "MISSING_TIMESHEET: 2026-01"))
def no_timesheet_for_an_earlier_month_without_overtime():
    folder = Folder(months=(2,), monthly_hours="155.00")
    pay_january(folder)
    timesheet(folder, "02-20", {})
    return folder


@example("check-net-total", decision=("calculate", "YTD_MISMATCH: payslip 2026-01"))
def a_wrong_total_of_net_pay():
    folder = Folder(months=(2,))
    pay_january(folder, net_pay="2700.00")  # its line is 2750.50
    return folder


@example(
    "same-start-blocks",
    decision=("calculate", "CONFLICTING_AMENDMENTS: amendment 2026-01-05, amendment 2026-01-06"),
    base_pay=("3400.00", "none"),  # the later signed applies: 16 x 100 + 15 x 120
)
def one_start_and_two_signing_dates():
    folder = Folder()
    folder.salary("01-05", start="2026-01-17", monthly_salary="4650.00")
    folder.salary("01-06", start="2026-01-17", monthly_salary="3720.00")
    return folder


def leaver_on_the_15th():
    folder = Folder(monthly_hours="155.00")
    leaving(folder, "01-15")
    return folder


@example("last-day-excluded", decision=("calculate", "HOURS_AFTER_LEAVING: timesheet 2026-01-20"))
def hours_on_the_last_day():
    folder = leaver_on_the_15th()
    timesheet(folder, "01-20", {15: 1})
    return folder


@example("replaced-hours-block", decision=("calculate", "HOURS_AFTER_LEAVING: timesheet 2026-01-20"))
@example("last-day-excluded", decision=("calculate", "calculate"))  # the 14th is not the last day
def hours_after_leaving_are_replaced():
    folder = leaver_on_the_15th()
    timesheet(folder, "01-19", {})
    timesheet(folder, "01-20", {16: 1})
    timesheet(folder, "01-21", {14: 1})
    return folder


@example("any-gap-blocks", decision=("calculate", "NO_REFERENCE_ROW: 2026-07"))
def no_row_for_july():
    folder = Folder()
    set_rows(folder, ("2026-01", "2026-06", "0.05"), ("2026-08", "2026-12", "0.05"))
    return folder
