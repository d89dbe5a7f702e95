"""The calculator's numbers: exact fractions that remember how many decimals to show."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from gen_tasks.core.money import round_half_up
from gen_tasks.task_types.tools import BadCall

MAX_VALUE = 10**15
MAX_DECIMALS = 24
_MAX_DENOMINATOR_BITS = 2048


class Number(NamedTuple):
    value: Fraction
    scale: int  # the fewest decimals to show

    def __str__(self) -> str:
        """Exact if the decimals end within MAX_DECIMALS places, else rounded there."""
        numerator, denominator = self.value.as_integer_ratio()
        scale = self.scale
        while scale < MAX_DECIMALS and 10**scale % denominator:
            scale += 1
        units = round_half_up(numerator * 10**scale, denominator)
        whole, decimals = divmod(abs(units), 10**scale)
        sign = "-" if units < 0 else ""
        return f"{sign}{whole}.{decimals:0{scale}d}" if scale else f"{sign}{whole}"


def _bounded(value: Fraction, scale: int) -> Number:
    if abs(value.numerator) > MAX_VALUE * value.denominator:
        raise BadCall("a value is beyond the limit of 10^15")
    if value.denominator.bit_length() > _MAX_DENOMINATOR_BITS:
        raise BadCall("a value has too many digits to keep exactly; round it on an earlier line")
    return Number(value, min(scale, MAX_DECIMALS))


def literal(text: str) -> Number:
    whole, _, decimals = text.partition(".")
    if len(decimals) > MAX_DECIMALS:
        raise BadCall(f"a number may have at most {MAX_DECIMALS} decimals")
    # `int` refuses very long text. Seventeen digits are enough to exceed the limit.
    digits = whole.lstrip("0")[:17] + decimals
    return _bounded(Fraction(int(digits or "0"), 10 ** len(decimals)), len(decimals))


def operate(operator: str, left: Number, right: Number) -> Number:
    if operator == "+":
        return _bounded(left.value + right.value, max(left.scale, right.scale))
    if operator == "-":
        return _bounded(left.value - right.value, max(left.scale, right.scale))
    if operator == "*":
        return _bounded(left.value * right.value, left.scale + right.scale)
    if not right.value:
        raise BadCall("division by zero")
    if operator == "//":
        return _bounded(Fraction(left.value // right.value), 0)
    if operator == "%":
        return _bounded(left.value % right.value, max(left.scale, right.scale))
    return _bounded(left.value / right.value, max(left.scale - right.scale, 0))


def rounded(number: Number, places: int, mode: Callable[[int, int], int]) -> Number:
    units = mode(number.value.numerator * 10**places, number.value.denominator)
    return _bounded(Fraction(units, 10**places), places)
