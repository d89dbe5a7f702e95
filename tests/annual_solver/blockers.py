"""A15: the tests before each run. Each gives the months or the refs that fail it."""

from .case import ZERO, days_of
from .payslips import YTD


def first_blocker(knowledge, month, paid):
    """The clarification that stops this run, or None. `paid` holds the payslips by employee and month."""
    for reason, listed, test in _TESTS:
        if instances := sorted(set(test(knowledge, month, paid))):
            return {
                "decision": "clarify",
                "reason_code": reason,
                "documents": [],
                "months": [],
                listed: instances,
            }
    return None


def _missing_payslips(knowledge, month, paid):
    for employee, slips in paid.items():
        yield from (
            earlier for earlier in knowledge.case.earlier_months(employee, month) if earlier not in slips
        )


def _missing_timesheets(knowledge, month, paid):
    case = knowledge.case
    for employee, slips in paid.items():
        if case.contracts[employee].get("monthly_hours"):
            worked = [
                earlier for earlier in case.earlier_months(employee, month) if slips[earlier]["overtime"]
            ]
            yield from (needed for needed in [*worked, month] if not knowledge.timesheet(employee, needed))


def _wrong_totals(knowledge, month, paid):
    for slips in paid.values():
        before = dict.fromkeys(YTD, ZERO)
        for slip in (slips[earlier] for earlier in sorted(slips) if "ref" in slips[earlier]):
            if any(slip["ytd"][line] != before[line] + slip[line] for line in YTD):
                yield slip["ref"]
            before = slip["ytd"]


def _conflicts(knowledge, month, paid):
    return knowledge.salaries.conflicts(days_of(month)[-1])


def _hours_after_leaving(knowledge, month, paid):
    for employee in paid:
        sheet = knowledge.timesheet(employee, month)
        if sheet and any(day > knowledge.last_day(employee) for day, _ in sheet.terms["entries"]):
            yield sheet.ref


def _no_row(knowledge, month, paid):
    return [] if knowledge.case.row(month) else [month]


_TESTS = (
    ("MISSING_PAYSLIP", "months", _missing_payslips),
    ("MISSING_TIMESHEET", "months", _missing_timesheets),
    ("YTD_MISMATCH", "documents", _wrong_totals),
    ("CONFLICTING_AMENDMENTS", "documents", _conflicts),
    ("HOURS_AFTER_LEAVING", "documents", _hours_after_leaving),
    ("NO_REFERENCE_ROW", "months", _no_row),
)
