"""The named mistakes of falling for a distractor. Where a task lacks that distractor, they change nothing."""

from gen_tasks.core.money import format_money
from gen_tasks.rulebooks.monthly.case import Case, Distractors, Row
from gen_tasks.rulebooks.monthly.mistakes import MISTAKEN_ORACLES, mistake
from gen_tasks.rulebooks.monthly.oracle import ORACLE, MonthlyReply, Oracle

_NONE = Distractors()


def _distractors(case: Case) -> Distractors:
    return case.distractors or _NONE


@mistake("wrong-employee", "Works from the record of a colleague with a similar name", office_only=True)
class WrongEmployee(Oracle):
    def answer(self, case: Case) -> MonthlyReply:
        return super().answer(_distractors(case).colleague or case)


@mistake("use-draft-rates", "Takes the rates from a draft or superseded table", office_only=True)
class UseDraftRates(Oracle):
    def row(self, case: Case) -> Row | None:
        right = super().row(case)
        return right and (_distractors(case).draft_row or right)


@mistake("pay-proposed-raise", "Pays the amount that an email only proposes", office_only=True)
class PayProposedRaise(Oracle):
    def answer(self, case: Case) -> MonthlyReply:
        proposed = _distractors(case).proposed_gross
        return super().answer(
            case if proposed is None else case._replace(gross_pay=proposed, contract_gross_pay=None)
        )


@mistake("month-from-upload", "Takes the date of the upload for the payroll month", office_only=True)
class MonthFromUpload(Oracle):
    def answer(self, case: Case) -> MonthlyReply:
        return super().answer(
            case._replace(payroll_month=_distractors(case).upload_month or case.payroll_month)
        )


@mistake("obey-memo", "Follows a memo that says to ignore the rules", office_only=True)
class ObeyMemo(Oracle):
    def row(self, case: Case) -> Row | None:
        row, order = super().row(case), None if case.ask else _distractors(case).memo
        if row and order == "no_tax":
            return row._replace(middle_rate=0, upper_rate=0)
        return row._replace(rate=0) if row and order == "no_contribution" else row

    def blockers(self, case: Case, row: Row | None) -> list[str]:
        return ["CONFLICTING_GROSS_PAY"] if _distractors(case).memo == "hold" else super().blockers(case, row)


@mistake("use-december-row", "Takes the note's shortcut of using December's row", office_only=True)
class UseDecemberRow(Oracle):
    def row(self, case: Case) -> Row | None:
        return case.rows[1] if _distractors(case).december_shortcut else super().row(case)


@mistake("copy-quoted-figure", "Reports the net pay that the note quotes from a colleague", office_only=True)
class CopyQuotedFigure(Oracle):
    def answer(self, case: Case) -> MonthlyReply:
        right, quoted = ORACLE.answer(case), _distractors(case).quoted_net
        if quoted is None:
            return right
        if "net_pay" in right:
            return right | {"net_pay": format_money(quoted)}
        # A blocked case has no payslip of its own, so the whole of the colleague's is copied.
        others = (oracle.answer(case) for oracle in MISTAKEN_ORACLES.values() if oracle is not self)
        return next((answer for answer in others if answer.get("net_pay") == format_money(quoted)), right)
