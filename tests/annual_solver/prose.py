"""Turns a prose letter or contract into the kind and the terms that it would have listed."""

import re
from datetime import datetime
from decimal import Decimal
from functools import cache

from .case import Unsettled
from .wordings import OPENINGS, SEQUELS


def _person(text):
    return text.removeprefix("employee ")


# For each sort of slot: its names, how it is written, and how to put it as listed terms do.
_SORTS = [
    ("target start_with start_after_leave", r"D-\d+", str),
    ("employee holder same_as pegged_to", r".+?", _person),
    ("members", r".+", lambda text: [_person(member) for member in text.split("; ")]),
    ("subject", "salary amendments|bonuses", {"salary amendments": "salary", "bonuses": "bonus"}.get),
    ("name job_title", r".+", str),
    ("staff_number", r"E\d+", str),
    ("priority monthly_hours", r"\d+(?:\.\d+)?", str),
    (
        "monthly_salary rise_amount limit amount total health_amount",
        r"LCR [\d,]+\.\d\d",
        lambda text: text.removeprefix("LCR ").replace(",", ""),
    ),
    (
        "rate rise_rate peg_rate pension_rate dues_rate",
        r"[\d.]+%",
        lambda text: f"{Decimal(text.removesuffix('%')) / 100:f}",
    ),
    (
        "start start_date first_day last_day",
        r"\d+ [A-Z][a-z]+ \d{4}",
        lambda text: f"{datetime.strptime(text, '%d %B %Y'):%Y-%m-%d}",
    ),
    ("month first_month", r"[A-Z][a-z]+ \d{4}", lambda text: f"{datetime.strptime(text, '%B %Y'):%Y-%m}"),
]
_WRITTEN = {name: written for names, written, _ in _SORTS for name in names.split()}
_LISTED = {name: convert for names, _, convert in _SORTS for name in names.split()}


def read_prose(text):
    # Greetings and closing remarks hold no date, sum or ref.
    bodies = [paragraph for paragraph in text.split("\n\n") if re.search(r"\d{4}|LCR \d", paragraph)]
    if len(bodies) != 1:
        raise Unsettled(f"{len(bodies)} paragraphs, not one, state terms in: {text}")
    opening, *sequels = bodies[0].split("\n")
    kind, terms = _meaning(opening, OPENINGS)
    for line in sequels:
        terms |= _meaning(line, {kind: SEQUELS.get(kind, [])})[1]
    return kind, terms


def _meaning(line, wordings_by_kind):
    meanings = [
        (kind, {name: _LISTED[name](text) for name, text in match.groupdict().items()})
        for kind, wordings in wordings_by_kind.items()
        for wording in wordings
        if (match := _pattern(wording).fullmatch(line))
    ]
    if len(meanings) != 1:
        raise Unsettled(f"{len(meanings)} readings, not one, of: {line}")
    return meanings[0]


@cache
def _pattern(wording):
    return re.compile(
        re.sub(r"\\\{(\w+)\\\}", lambda slot: f"(?P<{slot[1]}>{_WRITTEN[slot[1]]})", re.escape(wording))
    )
