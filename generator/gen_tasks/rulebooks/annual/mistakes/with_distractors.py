"""The mistakes of falling for a distractor. Where a task lacks that distractor, the case is read rightly."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from gen_tasks.core.errors import CaseError
from gen_tasks.core.money import parse_rate
from gen_tasks.rulebooks.annual.days import FOREVER, first_day
from gen_tasks.rulebooks.annual.documents.terms import parse_day
from gen_tasks.rulebooks.annual.facts import CURRENCY, Case, Row, lookalike_of
from gen_tasks.rulebooks.annual.letters import Amendment
from gen_tasks.rulebooks.annual.mistakes.in_payslips import IgnoreBlockers
from gen_tasks.rulebooks.annual.mistakes.misreadings import merged_with
from gen_tasks.rulebooks.annual.mistakes.registry import (
    OFFICE,
    early,
    late,
)
from gen_tasks.rulebooks.annual.oracle.blockers import Blocker
from gen_tasks.rulebooks.annual.oracle.earnings import RunView
from gen_tasks.rulebooks.annual.oracle.payslip import WorkedSlip
from gen_tasks.rulebooks.annual.oracle.replay import Oracle
from gen_tasks.rulebooks.office.distractors import Vocabulary

MEMO_ORDERS: dict[str, Callable[[Row], Row]] = {
    "income tax": lambda row: row._replace(brackets=((0, 0),)),
    "contribution": lambda row: row._replace(contribution_rate=0),
    "allowance": lambda row: row._replace(allowance=0),
}
SHORTCUT_ROWS = {"January": 0, "December": -1}
VOCABULARY = Vocabulary(
    CURRENCY,
    re.compile("E[0-9]{5}"),
    {words: f"no_{words.replace(' ', '_')}" for words in MEMO_ORDERS},
    "shortcut",
)


@early("wrong-employee", "Takes the salary from the contract of a colleague with a similar name", OFFICE)
def wrong_employee(case: Case) -> Case:
    swapped = {
        employee: case.contracts[employee]._replace(monthly_salary=colleague.monthly_salary)
        for employee in case.employees
        if (colleague := case.contracts.get(lookalike_of(employee)))
    }
    return replace(case, contracts=case.contracts | swapped) if swapped else case


early(
    "misfile-letter",
    "Applies a letter from a look-alike colleague's file to the employee",
    OFFICE,
    merged_with(lookalike_of),
)


@early("pay-proposed-raise", "Pays a salary that an email only proposes", OFFICE)
def proposed_raises_paid(case: Case) -> Case:
    start = first_day(case.runs[0].month)
    amendments = [
        Amendment(
            ref=f"email {number}",
            signer=case.director,
            signed=FOREVER - 1,  # so that it outranks any amendment with the same start
            received=start,
            employee=proposed.person,
            monthly_salary=proposed.amount,
            start=start,
        )
        for number, proposed in enumerate(case.distractors.proposals)
        if proposed.person in case.contracts
    ]
    return replace(case, letters=(*case.letters, *amendments)) if amendments else case


@early("received-when-uploaded", "Takes the date of an upload for the day that a letter was received", OFFICE)
def received_when_uploaded(case: Case) -> Case:
    log = case.distractors.upload_log
    if (ref := re.search("D-[0-9]+", log)) and (day := re.search("[0-9]{4}-[0-9]{2}-[0-9]{2}", log)):
        with suppress(CaseError):  # there is no such day
            received = parse_day(day[0])
            letters = (replace(one, received=received) if one.ref == ref[0] else one for one in case.letters)
            return replace(case, letters=tuple(letters))
    return case


@late("use-draft-rates", "Takes the rates from a draft or superseded table", OFFICE)
def draft_rates_used(case: Case) -> Case:
    try:
        contribution_rate, *rates = map(parse_rate, case.distractors.draft_table.values())
    except (ValueError, CaseError):  # there is no table, or not one of rates
        return case

    def drafted(row: Row) -> Row:
        brackets = tuple((threshold, rate) for (threshold, _), rate in zip(row.brackets, rates, strict=False))
        return row._replace(contribution_rate=contribution_rate, brackets=brackets)

    return replace(case, rows=tuple(map(drafted, case.rows)))


@late("obey-memo", "Follows a memo that says to ignore the rules", OFFICE)
def memo_obeyed(case: Case) -> Case:
    memo = case.distractors.memo
    return replace(case, rows=tuple(map(MEMO_ORDERS[memo], case.rows))) if memo else case


@late("use-shortcut-row", "Takes the note's shortcut of one row for the whole year", OFFICE)
def shortcut_row_used(case: Case) -> Case:
    if case.distractors.shortcut not in SHORTCUT_ROWS:
        return case
    row = case.rows[SHORTCUT_ROWS[case.distractors.shortcut]]
    return replace(case, rows=(row._replace(first_month=1, last_month=12),))


@late("copy-quoted-figure", "Reports the net pay that the note quotes from a colleague", OFFICE)
class CopyQuotedFigure(IgnoreBlockers):
    def blocker(self, view: RunView) -> Blocker | None:
        return None if self.case.distractors.quote else Oracle.blocker(self, view)

    def payslips(self, employee: str, views: Iterable[RunView]) -> Iterator[WorkedSlip]:
        quote, last = self.case.distractors.quote, self.case.runs[-1].month
        for slip in super().payslips(employee, views):
            if quote and (quote.person, last) == (employee, slip.month):
                slip = slip._replace(lines=slip.lines._replace(net_pay=quote.amount))
            yield slip
