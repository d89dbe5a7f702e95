"""Falling for a distractor. Where a task lacks that distractor, the case is read rightly."""

from collections.abc import Callable
from dataclasses import replace

from gen_tasks.rulebooks.annual.days import FOREVER, first_day
from gen_tasks.rulebooks.annual.facts import Case, Row, lookalike_of
from gen_tasks.rulebooks.annual.letters import Amendment

MEMO_ORDERS: dict[str, Callable[[Row], Row]] = {
    "income tax": lambda row: row._replace(brackets=((0, 0),)),
    "contribution": lambda row: row._replace(contribution_rate=0),
    "allowance": lambda row: row._replace(allowance=0),
}
SHORTCUT_ROWS = {"January": 0, "December": -1}


def wrong_employee(case: Case) -> Case:
    swapped = {
        employee: case.contracts[employee]._replace(monthly_salary=colleague.monthly_salary)
        for employee in case.employees
        if (colleague := case.contracts.get(lookalike_of(employee)))
    }
    return replace(case, contracts=case.contracts | swapped) if swapped else case


def proposed_raises_paid(case: Case) -> Case:
    start = first_day(case.runs[0].month)
    amendments = [
        Amendment(
            ref=f"email {number}",
            signer=case.director,
            signed=FOREVER - 1,  # so that it outranks any amendment with the same start
            received=start,
            employee=proposed.employee,
            monthly_salary=proposed.salary,
            start=start,
        )
        for number, proposed in enumerate(case.distractors.raises)
    ]
    return replace(case, letters=(*case.letters, *amendments)) if amendments else case


def received_when_uploaded(case: Case) -> Case:
    if (upload := case.distractors.upload) is None:
        return case
    letters = (replace(one, received=upload.day) if one.ref == upload.ref else one for one in case.letters)
    return replace(case, letters=tuple(letters))


def draft_rates_used(case: Case) -> Case:
    if not case.distractors.draft_rates:
        return case
    contribution_rate, *rates = case.distractors.draft_rates

    def drafted(row: Row) -> Row:
        brackets = tuple((threshold, rate) for (threshold, _), rate in zip(row.brackets, rates, strict=False))
        return row._replace(contribution_rate=contribution_rate, brackets=brackets)

    return replace(case, rows=tuple(map(drafted, case.rows)))


def memo_obeyed(case: Case) -> Case:
    memo = case.distractors.memo
    return replace(case, rows=tuple(map(MEMO_ORDERS[memo], case.rows))) if memo else case


def shortcut_row_used(case: Case) -> Case:
    if case.distractors.shortcut is None:
        return case
    row = case.rows[SHORTCUT_ROWS[case.distractors.shortcut]]
    return replace(case, rows=(row._replace(first_month=1, last_month=12),))
