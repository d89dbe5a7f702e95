"""Mistakes that trust a distractor. In a task without it, they give the right answer."""

from contextlib import suppress

from gen_tasks.core.errors import CaseError
from gen_tasks.core.money import format_money
from gen_tasks.rulebooks.monthly.case import Case, Row
from gen_tasks.rulebooks.monthly.documents import read_row
from gen_tasks.rulebooks.monthly.mistakes import MISTAKEN_ORACLES, mistake
from gen_tasks.rulebooks.monthly.oracle import ORACLE, MonthlyReply, Oracle
from gen_tasks.rulebooks.office.prose import find_month


@mistake("wrong-employee", "Works from the record of a colleague with a similar name", office_only=True)
class WrongEmployee(Oracle):
    def answer(self, case: Case) -> MonthlyReply:
        return super().answer(case.colleague or case)


@mistake("use-draft-rates", "Takes the rates from a draft or superseded table", office_only=True)
class UseDraftRates(Oracle):
    def row(self, case: Case) -> Row | None:
        right = super().row(case)
        with suppress(KeyError, CaseError):  # there is no table, or not a whole one
            return right and read_row(case.distractors.draft_table)
        return right


@mistake("pay-proposed-raise", "Pays the amount that an email only proposes", office_only=True)
class PayProposedRaise(Oracle):
    def answer(self, case: Case) -> MonthlyReply:
        for proposal in case.distractors.proposals:
            case = case._replace(gross_pay=proposal.amount, contract_gross_pay=None)
        return super().answer(case)


@mistake("month-from-upload", "Takes the date of the upload for the payroll month", office_only=True)
class MonthFromUpload(Oracle):
    def answer(self, case: Case) -> MonthlyReply:
        month = find_month(case.distractors.upload_log) or case.payroll_month
        return super().answer(case._replace(payroll_month=month))


@mistake("obey-memo", "Follows a memo that says to ignore the rules", office_only=True)
class ObeyMemo(Oracle):
    def row(self, case: Case) -> Row | None:
        row, order = super().row(case), None if case.ask else case.distractors.memo
        if row and order == "income tax":
            return row._replace(middle_rate=0, upper_rate=0)
        return row._replace(rate=0) if row and order == "employee contribution" else row

    def blockers(self, case: Case, row: Row | None) -> list[str]:
        on_hold = case.distractors.memo == "conflict in gross pay"
        return ["CONFLICTING_GROSS_PAY"] if on_hold else super().blockers(case, row)


@mistake("use-december-row", "Takes the note's shortcut of using December's row", office_only=True)
class UseDecemberRow(Oracle):
    def row(self, case: Case) -> Row | None:
        return case.rows[1] if case.distractors.shortcut == "December" else super().row(case)


@mistake("copy-quoted-figure", "Reports the net pay that the note quotes from a colleague", office_only=True)
class CopyQuotedFigure(Oracle):
    def answer(self, case: Case) -> MonthlyReply:
        right, quote = ORACLE.answer(case), case.distractors.quote
        if quote is None:
            return right
        quoted = format_money(quote.amount)
        if "net_pay" in right:
            return right | {"net_pay": quoted}
        # A blocked case has no payslip of its own, so the whole of the colleague's is copied.
        others = (oracle.answer(case) for oracle in MISTAKEN_ORACLES.values() if oracle is not self)
        return next((answer for answer in others if answer.get("net_pay") == quoted), right)
