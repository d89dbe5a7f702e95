"""The named mistakes: each is the oracle with one step done wrongly."""

from collections.abc import Callable

from gen_tasks.core.money import RATE_UNIT, round_down, round_half_even
from gen_tasks.rulebooks.base import Mistake
from gen_tasks.rulebooks.monthly.case import Amendment, Case, Row, half_of
from gen_tasks.rulebooks.monthly.oracle import MonthlyReply, Oracle, Payslip

MISTAKES: dict[str, Mistake] = {}
MISTAKEN_ORACLES: dict[str, Oracle] = {}


def mistake(name: str, summary: str, office_only: bool = False) -> Callable[[type[Oracle]], type[Oracle]]:
    def register(oracle: type[Oracle]) -> type[Oracle]:
        MISTAKES[name] = Mistake(summary, office_only)
        MISTAKEN_ORACLES[name] = oracle()
        return oracle

    return register


@mistake("wrong-row", "Reads the row of the other half of the year")
class WrongRow(Oracle):
    def row(self, case: Case) -> Row | None:
        return super().row(case._replace(rows=case.rows[::-1]))


@mistake("extend-row", "Stretches a 2026 row over the same half of another year")
class ExtendRow(Oracle):
    def row(self, case: Case) -> Row | None:
        return None if case.payroll_month is None else case.rows[half_of(case.payroll_month)]


@mistake("ignore-cap", "Charges the contribution on the whole gross, past the cap")
class IgnoreCap(Oracle):
    def contribution(self, gross: int, row: Row) -> int:
        return self.rounded(row.rate * gross)


@mistake("deduction-not-withheld", "Takes the deduction off taxable pay, but leaves it in net pay")
class DeductionNotWithheld(Oracle):
    def payslip(self, gross: int, deduction: int, row: Row) -> Payslip:
        right = super().payslip(gross, deduction, row)
        return right._replace(net_pay=right.net_pay + deduction)


@mistake("deduction-is-cap", "Deducts the row's cap in place of the record's deduction")
class DeductionIsCap(Oracle):
    def deduction(self, case: Case, row: Row) -> int:
        return row.deduction


@mistake("flat-tax", "Taxes all of taxable pay at the rate of the highest bracket reached")
class FlatTax(Oracle):
    def income_tax(self, taxable: int, row: Row) -> int:
        rate = row.upper_rate if taxable > row.upper else row.middle_rate if taxable > row.free else 0
        return self.rounded(rate * taxable)


@mistake("ignore-upper-rate", "Keeps to the middle rate above the upper line")
class IgnoreUpperRate(Oracle):
    def income_tax(self, taxable: int, row: Row) -> int:
        return super().income_tax(taxable, row._replace(upper_rate=row.middle_rate))


@mistake("tax-on-gross", "Taxes gross pay, though it reports taxable pay rightly")
class TaxOnGross(Oracle):
    def payslip(self, gross: int, deduction: int, row: Row) -> Payslip:
        right, tax = super().payslip(gross, deduction, row), self.income_tax(gross, row)
        return right._replace(income_tax=tax, net_pay=right.taxable_pay - tax)


@mistake("half-even", "Rounds an exact half cent to the even cent")
class HalfEven(Oracle):
    rounded = staticmethod(round_half_even)


@mistake("truncate", "Drops fractions of a cent where it should round")
class Truncate(Oracle):
    rounded = staticmethod(round_down)


@mistake("unrounded-contribution", "Works on with the contribution unrounded, and rounds only for display")
class UnroundedContribution(Oracle):
    def payslip(self, gross: int, deduction: int, row: Row) -> Payslip:
        # In millionths of a cent, which keep the contribution's fraction.
        contribution = row.rate * min(gross, row.cap)
        taxable = (gross - deduction) * RATE_UNIT - contribution
        fine_row = row._replace(free=row.free * RATE_UNIT, upper=row.upper * RATE_UNIT)
        tax = self.rounded(sum(self.bracket_products(taxable, fine_row)) // RATE_UNIT)
        shown = self.rounded(taxable)
        return Payslip(gross, self.rounded(contribution), deduction, shown, tax, shown - tax)


@mistake("round-each-bracket", "Rounds the tax of each bracket before adding them")
class RoundEachBracket(Oracle):
    def income_tax(self, taxable: int, row: Row) -> int:
        return sum(map(self.rounded, self.bracket_products(taxable, row)))


@mistake("gross-from-contract", "Fills a missing gross pay from the contract")
class GrossFromContract(Oracle):
    def answer(self, case: Case) -> MonthlyReply:
        if case.gross_pay is None:
            case = case._replace(gross_pay=case.contract_gross_pay)
        return super().answer(case)


@mistake("null-is-zero", "Takes a null gross pay for 0.00")
class NullIsZero(Oracle):
    def answer(self, case: Case) -> MonthlyReply:
        return super().answer(case._replace(gross_pay=0) if "gross_pay" in case.nulls else case)


@mistake("month-from-amendment", "Fills a missing payroll month from the amendment")
class MonthFromAmendment(Oracle):
    def answer(self, case: Case) -> MonthlyReply:
        if case.payroll_month is None and case.amendment:
            case = case._replace(payroll_month=case.amendment.effective_month)
        return super().answer(case)


@mistake("last-blocker", "Of several blockers, reports the last in place of the first")
class LastBlocker(Oracle):
    def clarification(self, blockers: list[str]) -> MonthlyReply:
        return super().clarification(blockers[-1:])


@mistake("ignore-contract", "Leaves the contract unread, so misses a conflict and omits R9")
class IgnoreContract(Oracle):
    def contract_differs(self, case: Case) -> bool:
        return False


@mistake("pay-contract-amount", "Pays the contract's amount although an amendment replaced it")
class PayContractAmount(Oracle):
    def gross(self, case: Case) -> int:
        return super().gross(case) if case.contract_gross_pay is None else case.contract_gross_pay


@mistake("accept-draft", "Lets an unapproved amendment resolve a conflict")
class AcceptDraft(Oracle):
    def approved(self, amendment: Amendment) -> bool:
        return True


@mistake("accept-future", "Lets an amendment resolve a conflict before it takes effect")
class AcceptFuture(Oracle):
    def in_effect(self, amendment: Amendment, payroll_month: int) -> bool:
        return True


@mistake("accept-mismatch", "Lets an amendment for another amount resolve a conflict")
class AcceptMismatch(Oracle):
    def matches(self, amendment: Amendment, case: Case) -> bool:
        return True


@mistake("refuse-same-month", "Turns down an amendment that takes effect in the payroll month itself")
class RefuseSameMonth(Oracle):
    def in_effect(self, amendment: Amendment, payroll_month: int) -> bool:
        return amendment.effective_month < payroll_month


@mistake("idle-amendment-blocks", "Sees a conflict in an amendment that fails R9, though none was needed")
class IdleAmendmentBlocks(Oracle):
    def conflict(self, case: Case) -> bool:
        return super().conflict(case) or (case.amendment is not None and not self.amendment_qualifies(case))


@mistake("cite-idle-amendment", "Cites R9 for any amendment, needed or not")
class CiteIdleAmendment(Oracle):
    def cites_amendment(self, case: Case) -> bool:
        return case.amendment is not None
