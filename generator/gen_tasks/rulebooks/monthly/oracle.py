"""The exact answer to a monthly case. Each step is one method, so that a mistake can replace just one."""

from typing import NamedTuple

from gen_tasks.core.money import format_money, format_rate, round_half_up
from gen_tasks.core.records import Reply
from gen_tasks.rulebooks.monthly.case import FIRST_COVERED, LAST_COVERED, Amendment, Case, Row, half_of

CURRENCY = "LCR"
PAYSLIP_CLAUSES = ("R1", "R2", "R3", "R4", "R5", "R6")
BLOCKER_CLAUSES = {
    "MISSING_GROSS_PAY": ("R1", "R7"),
    "MISSING_PAYROLL_MONTH": ("R1", "R7"),
    "NO_APPLICABLE_REFERENCE": ("R1", "R7"),
    "CONFLICTING_GROSS_PAY": ("R7", "R9"),
}


class Retrievable(NamedTuple):
    column: str
    clauses: tuple[str, ...]


RETRIEVABLE = {
    "contribution_rate": Retrievable("rate", ("R1", "R3")),
    "contribution_cap": Retrievable("cap", ("R1", "R3")),
    "deduction_cap": Retrievable("deduction", ("R1", "R4")),
}


class Payslip(NamedTuple):
    gross_pay: int
    employee_contribution: int
    allowed_deduction: int
    taxable_pay: int
    income_tax: int
    net_pay: int


class MonthlyReply(Reply, total=False):
    currency: str
    gross_pay: str
    employee_contribution: str
    allowed_deduction: str
    taxable_pay: str
    income_tax: str
    net_pay: str
    field: str  # a retrieval has only this and `value`
    value: str


class Oracle:
    def answer(self, case: Case) -> MonthlyReply:
        row = self.row(case)
        if case.ask and row:
            return self.retrieval(case.ask, row)
        if blockers := self.blockers(case, row):
            return self.clarification(blockers)
        assert row is not None
        payslip = self.payslip(self.gross(case), self.deduction(case, row), row)
        return self.calculation(payslip, self.cites_amendment(case))

    # R1: the payroll month alone picks the row.

    def row(self, case: Case) -> Row | None:
        month = case.payroll_month
        if month is None or not FIRST_COVERED <= month <= LAST_COVERED:
            return None
        return case.rows[half_of(month)]

    def gross(self, case: Case) -> int:
        return case.gross_pay or 0

    # R2: cents times a rate, back to cents.

    rounded = staticmethod(round_half_up)

    # R3

    def contribution(self, gross: int, row: Row) -> int:
        return self.rounded(row.rate * (gross if gross < row.cap else row.cap))

    # R4

    def deduction(self, case: Case, row: Row) -> int:
        return case.allowed_deduction or 0

    # R5

    def bracket_products(self, taxable: int, row: Row) -> tuple[int, int]:
        if taxable <= row.free:
            return 0, 0
        if taxable <= row.upper:
            return row.middle_rate * (taxable - row.free), 0
        return row.middle_rate * (row.upper - row.free), row.upper_rate * (taxable - row.upper)

    def income_tax(self, taxable: int, row: Row) -> int:
        return self.rounded(sum(self.bracket_products(taxable, row)))

    # R6

    def payslip(self, gross: int, deduction: int, row: Row) -> Payslip:
        contribution = self.contribution(gross, row)
        taxable = gross - contribution - deduction
        tax = self.income_tax(taxable, row)
        return Payslip(gross, contribution, deduction, taxable, tax, taxable - tax)

    def calculation(self, payslip: Payslip, cites_amendment: bool) -> MonthlyReply:
        gross, contribution, deduction, taxable, tax, net = map(format_money, payslip)
        return {
            "decision": "calculate",
            "currency": CURRENCY,
            "gross_pay": gross,
            "employee_contribution": contribution,
            "allowed_deduction": deduction,
            "taxable_pay": taxable,
            "income_tax": tax,
            "net_pay": net,
            "clauses": [*PAYSLIP_CLAUSES, "R9"] if cites_amendment else [*PAYSLIP_CLAUSES],
        }

    # R7

    def blockers(self, case: Case, row: Row | None) -> list[str]:
        codes = []
        if case.gross_pay is None:
            codes.append("MISSING_GROSS_PAY")
        if case.payroll_month is None:
            codes.append("MISSING_PAYROLL_MONTH")
        elif row is None:
            codes.append("NO_APPLICABLE_REFERENCE")
        if self.conflict(case):
            codes.append("CONFLICTING_GROSS_PAY")
        return codes

    def clarification(self, blockers: list[str]) -> MonthlyReply:
        return {"decision": "clarify", "reason_code": blockers[0], "clauses": [*BLOCKER_CLAUSES[blockers[0]]]}

    # R8

    def retrieval(self, field: str, row: Row) -> MonthlyReply:
        column, clauses = RETRIEVABLE[field]
        value = format_rate(row.rate) if column == "rate" else format_money(getattr(row, column))
        return {"decision": "retrieve", "field": field, "value": value, "clauses": [*clauses]}

    # R9

    def contract_differs(self, case: Case) -> bool:
        return case.gross_pay is not None and case.contract_gross_pay not in (None, case.gross_pay)

    def conflict(self, case: Case) -> bool:
        return self.contract_differs(case) and not self.amendment_qualifies(case)

    def cites_amendment(self, case: Case) -> bool:
        return self.contract_differs(case)

    def amendment_qualifies(self, case: Case) -> bool:
        amendment = case.amendment
        return (
            amendment is not None
            and self.approved(amendment)
            and (case.payroll_month is None or self.in_effect(amendment, case.payroll_month))
            and self.matches(amendment, case)
        )

    def approved(self, amendment: Amendment) -> bool:
        return amendment.approved

    def in_effect(self, amendment: Amendment, payroll_month: int) -> bool:
        return amendment.effective_month <= payroll_month

    def matches(self, amendment: Amendment, case: Case) -> bool:
        return amendment.gross_pay == case.gross_pay


ORACLE = Oracle()
