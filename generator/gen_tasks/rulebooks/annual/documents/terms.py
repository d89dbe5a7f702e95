"""The terms of documents as JSON: how each is written, and how it is read back."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import MISSING, fields
from datetime import date
from functools import cache
from typing import Any, NamedTuple

from gen_tasks.core.errors import CaseError, clip, unknown
from gen_tasks.core.money import RATE_UNIT, format_money, format_rate, parse_money, parse_rate
from gen_tasks.core.records import Json
from gen_tasks.rulebooks.annual import letters
from gen_tasks.rulebooks.annual.days import YEAR, format_day, format_month

KINDS: dict[str, type[letters.Letter]] = {
    "revocation": letters.Revocation,
    "correction": letters.Correction,
    "delegation": letters.Delegation,
    "amendment": letters.Amendment,
    "proposal": letters.Proposal,
    "unpaid_leave": letters.Leave,
    "leaving_notice": letters.LeavingNotice,
    "timesheet": letters.Timesheet,
    "bonus": letters.Bonus,
    "bonus_pool": letters.Pool,
    "net_bonus": letters.NetBonus,
    "election": letters.Election,
    "court_order": letters.Order,
    "court_receipt": letters.Receipt,
}
KIND_OF = {letter: kind for kind, letter in KINDS.items()}

_DAY = re.compile("(19|20)[0-9]{2}-[0-9]{2}-[0-9]{2}")
_MONTHS = {format_month(month): month for month in range(1, 13)}
_RATIO = re.compile(r"([0-9])(?:\.([0-9]{1,6}))?")


def parse_day(text: object) -> int:
    try:
        if isinstance(text, str) and _DAY.fullmatch(text):
            return date.fromisoformat(text).toordinal()
    except ValueError:
        pass
    raise CaseError(f"expected a date such as {YEAR}-03-31, not {clip(text)}")


def parse_month(text: object) -> int:
    if isinstance(text, str) and text in _MONTHS:
        return _MONTHS[text]
    raise CaseError(f"expected a month of {YEAR} such as {YEAR}-07, not {clip(text)}")


def parse_ratio(text: object) -> int:
    """Millionths of a rate that may be above 1."""
    match = _RATIO.fullmatch(text) if isinstance(text, str) else None
    if match is None:
        raise CaseError(f"expected a number below 10 with at most six decimals, not {clip(text)}")
    return int(match[1]) * RATE_UNIT + int((match[2] or "").ljust(6, "0"))


def parse_signed_money(text: object) -> int:
    return -parse_money(text[1:]) if isinstance(text, str) and text.startswith("-") else parse_money(text)


def parse_text(text: object) -> str:
    if isinstance(text, str) and text:
        return text
    raise CaseError(f"expected some text, not {clip(text)}")


def parse_list(items: object) -> list[Any]:
    if isinstance(items, list) and items:
        return items
    raise CaseError(f"expected a list that is not empty, not {clip(items)}")


def parse_mapping(items: object) -> Json:
    if isinstance(items, dict):
        return items
    raise CaseError(f"expected an object, not {clip(items)}")


def one_of(known: Collection[str]) -> Callable[[object], str]:
    def parse(text: object) -> str:
        if isinstance(text, str) and text in known:
            return text
        raise CaseError(unknown("value", str(text), known))

    return parse


def _parse_priority(text: object) -> int:
    if isinstance(text, str) and re.fullmatch("[0-9]{1,3}", text):
        return int(text)
    raise CaseError(f"expected a whole number as text, not {clip(text)}")


class Term(NamedTuple):
    write: Callable[[Any], Any]
    read: Callable[[Any], Any]


DAY = Term(format_day, parse_day)
MONTH = Term(format_month, parse_month)
MONEY = Term(format_money, parse_money)
RATE = Term(format_rate, parse_rate)
RATIO = Term(format_rate, parse_ratio)
TEXT = Term(str, parse_text)
TEXTS = Term(list, lambda texts: tuple(map(parse_text, parse_list(texts))))
_HOURS = Term(
    lambda entries: {format_day(day): format_money(hours) for day, hours in entries},
    lambda entries: tuple(
        sorted((parse_day(day), parse_money(hours, "hours")) for day, hours in parse_mapping(entries).items())
    ),
)

LETTER_TERMS: dict[str, Term] = {
    **dict.fromkeys(("start", "first_day", "last_day"), DAY),
    **dict.fromkeys(("month", "first_month"), MONTH),
    **dict.fromkeys(("monthly_salary", "rise_amount", "amount", "limit", "health_amount", "total"), MONEY),
    **dict.fromkeys(("rise_rate", "pension_rate", "dues_rate", "rate"), RATE),
    **dict.fromkeys(("target", "start_after_leave", "start_with"), TEXT),
    **dict.fromkeys(("employee", "same_as", "pegged_to", "holder"), TEXT),
    "peg_rate": RATIO,
    "members": TEXTS,
    "subject": Term(str, one_of((letters.SALARY, letters.BONUS))),
    "priority": Term(str, _parse_priority),
    "hours": _HOURS,
}


def write_terms(values: Mapping[str, Any], table: Mapping[str, Term]) -> Json:
    return {
        name: table[name].write(value)
        for name, value in values.items()
        if name in table and value is not None
    }


def read_terms(terms: Json, table: Mapping[str, Term], optional: Collection[str] = ()) -> dict[str, Any]:
    values = {}
    for name, term in terms.items():
        if name not in table:
            raise CaseError(unknown("term", name, table))
        try:
            values[name] = table[name].read(term)
        except CaseError as error:
            raise CaseError(f"{name}: {error}") from None
    for name in table:
        if name not in values and name not in optional:
            raise CaseError(f"the term {name!r} is missing")
    return values


@cache
def _layout(kind: str) -> tuple[dict[str, Term], list[str]]:
    own = [field for field in fields(KINDS[kind]) if field.name in LETTER_TERMS]
    optional = [field.name for field in own if field.default is not MISSING]
    return {field.name: LETTER_TERMS[field.name] for field in own}, optional


def read_letter(kind: str, document: Json, terms: Json) -> letters.Letter:
    return KINDS[kind](
        ref=document["ref"],
        signer=parse_text(document.get("signed_by")),
        signed=parse_day(document.get("signed")),
        received=parse_day(document.get("received")),
        **read_terms(terms, *_layout(kind)),
    )
