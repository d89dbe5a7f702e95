"""Exact amounts: money is whole cents, and a rate is whole millionths."""

import re
from functools import lru_cache

from gen_tasks.core.errors import CaseError, clip

RATE_UNIT = 1_000_000

_MONEY = re.compile(r"([0-9]{1,12})(?:\.([0-9]{1,2}))?")
_RATE = re.compile(r"([01])(?:\.([0-9]{1,6})0*)?")
_CENTS = tuple(f".{cents:02d}" for cents in range(100))


def format_money(cents: int) -> str:
    if cents < 0:
        return "-" + format_money(-cents)
    return f"{cents // 100}{_CENTS[cents % 100]}"


def parse_money(text: object, name: str = "an amount") -> int:
    """Cents of a non-negative decimal string."""
    match = _MONEY.fullmatch(text) if isinstance(text, str) else None
    if match is None:
        raise CaseError(
            f"{name} must be a non-negative decimal string with at most 12 digits and two decimals, "
            f"not {clip(text)}"
        )
    whole, fraction = match.groups("")
    return int(whole + fraction.ljust(2, "0"))


@lru_cache(maxsize=1024)
def format_rate(millionths: int) -> str:
    whole, fraction = divmod(millionths, RATE_UNIT)
    return f"{whole}.{f'{fraction:06d}'.rstrip('0'):0<2}"


def parse_rate(text: object, name: str = "a rate") -> int:
    """Millionths of a decimal string from 0 to 1."""
    match = _RATE.fullmatch(text) if isinstance(text, str) else None
    millionths = int(match[1] + (match[2] or "").ljust(6, "0")) if match else None
    if millionths is None or millionths > RATE_UNIT:
        raise CaseError(
            f"{name} must be a decimal string from 0 to 1 with at most six decimals (0.05 is 5%), "
            f"not {clip(text)}"
        )
    return millionths


def round_half_up(numerator: int, denominator: int = RATE_UNIT) -> int:
    """The nearest whole quotient; an exact half goes away from zero."""
    if numerator < 0:
        return -round_half_up(-numerator, denominator)
    return (2 * numerator + denominator) // (2 * denominator)


def round_half_even(numerator: int, denominator: int = RATE_UNIT) -> int:
    quotient, remainder = divmod(numerator, denominator)
    beyond_half = 2 * remainder - denominator
    return quotient + (beyond_half > 0 or (beyond_half == 0 and quotient % 2 == 1))


def round_down(numerator: int, denominator: int = RATE_UNIT) -> int:
    """The quotient, cut toward zero."""
    return numerator // denominator if numerator >= 0 else -(-numerator // denominator)
