"""Data errors. The rulebook has no answer for a case that has one, so it never becomes a task."""

from gen_tasks.core.money import RATE_UNIT
from gen_tasks.rulebooks.monthly.case import Case
from gen_tasks.rulebooks.monthly.oracle import ORACLE


def defect(case: Case) -> str | None:
    for row in case.rows:
        if row.free > row.upper:
            return "a row's 'free' is above its 'upper'"
        if row.rate >= RATE_UNIT:
            return "a row's contribution rate is not below 1"
    applicable = ORACLE.row(case)
    if case.ask and applicable is None:
        return "a retrieval needs a payroll month from 2026-01 to 2026-12"
    if not case.allowed_deduction:
        return None
    cap = applicable.deduction if applicable else max(row.deduction for row in case.rows)
    if case.allowed_deduction > cap:
        return "allowed_deduction is over the row's deduction cap"
    if case.gross_pay is not None:
        contribution = ORACLE.contribution(case.gross_pay, applicable) if applicable else 0
        if case.allowed_deduction > case.gross_pay - contribution:
            return "allowed_deduction is more than gross pay less the contribution"
    return None
