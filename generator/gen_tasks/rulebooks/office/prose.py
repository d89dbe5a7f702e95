"""Amounts and months as an office writes them, and back."""

import re

from gen_tasks.core.money import parse_money

MONTH_NAMES = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)

_MONTH = re.compile(rf"({'|'.join(MONTH_NAMES)}) (20[0-9]{{2}})")


def write_amount(cents: int, currency: str) -> str:
    return f"{currency} {cents // 100:,}.{cents % 100:02d}"


def find_amount(text: str, currency: str) -> int | None:
    match = re.search(re.escape(currency) + r" ([0-9][0-9,]*\.[0-9]{2})", text)
    return parse_money(match[1].replace(",", "")) if match else None


def write_month(month: int) -> str:
    """`month` is year * 12 + month - 1."""
    return f"{MONTH_NAMES[month % 12]} {month // 12}"


def find_month(text: str) -> int | None:
    match = _MONTH.search(text)
    return int(match[2]) * 12 + MONTH_NAMES.index(match[1]) if match else None
