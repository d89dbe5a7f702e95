"""Solving for gross pay. Every computed amount rises with it, so a target's bounds become bounds on gross."""

from bisect import bisect_left
from math import gcd

from gen_tasks.core.money import RATE_UNIT
from gen_tasks.rulebooks.base import Redraw
from gen_tasks.rulebooks.monthly.case import Row
from gen_tasks.rulebooks.monthly.facts import MONEY
from gen_tasks.rulebooks.monthly.oracle import ORACLE

_HALF = RATE_UNIT // 2


def least_gross(amount: str, target: int, deduction: int, row: Row) -> int:
    """The smallest gross at which `amount` reaches `target`, or `MONEY.highest + 1` if none does."""
    if amount == "taxable_pay":
        # Solves gross - round(rate * gross) >= needed, the commonest target, without a search.
        needed = target + deduction
        below_cap = (2 * needed - 1) * RATE_UNIT // (2 * (RATE_UNIT - row.rate)) + 1
        return max(0, below_cap) if below_cap <= row.cap else needed + ORACLE.contribution(row.cap, row)
    return bisect_left(
        range(MONEY.highest + 1),
        target,
        key=lambda gross: getattr(ORACLE.payslip(gross, deduction, row), amount),
    )


def is_tie(amount: str, gross: int, deduction: int, row: Row) -> bool:
    """Whether `amount`, before rounding, ends in exactly half a cent."""
    return _product(amount, gross, deduction, row) % RATE_UNIT == _HALF


def next_tie(amount: str, gross: int, deduction: int, row: Row) -> int:
    """The next gross with a tie at the current rate. Check it, since a cap or bracket may come first."""
    product = _product(amount, gross, deduction, row)
    if amount == "employee_contribution":
        return gross + _cents_to_tie(product, row.rate if gross <= row.cap else 0)
    taxable = ORACLE.payslip(gross, deduction, row).taxable_pay
    rate = row.upper_rate if taxable >= row.upper else row.middle_rate if taxable >= row.free else 0
    return least_gross("taxable_pay", taxable + _cents_to_tie(product, rate), deduction, row)


def _product(amount: str, gross: int, deduction: int, row: Row) -> int:
    if amount == "employee_contribution":
        return row.rate * min(gross, row.cap)
    return sum(ORACLE.bracket_products(ORACLE.payslip(gross, deduction, row).taxable_pay, row))


def _cents_to_tie(product: int, rate: int) -> int:
    shared, gap = gcd(rate, RATE_UNIT), _HALF - product
    if gap % shared:
        raise Redraw("no half-cent tie exists at this rate and pay")
    period = RATE_UNIT // shared
    return gap // shared * pow(rate // shared, -1, period) % period
