"""How long a server asks us to wait."""

import re
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz

_NUMBER = r"[0-9]{1,12}(?:\.[0-9]+)?"
_PART = re.compile(rf"({_NUMBER}) ?(ms|milli|h|m|s)[a-z]*")
_IN_BODY = re.compile(rf"(?:retrydelay\W+|(?:try again|retry) (?:in|after) )((?:{_PART.pattern} ?){{1,3}})")
_SECONDS = {"ms": 0.001, "milli": 0.001, "s": 1, "m": 60, "h": 3600}


def asked_wait(headers: Mapping[str, str], body: str) -> float | None:
    """In seconds: from a header as a number or a date, or from the body as "55s" or "in 1m2.5s"."""
    for name, unit in (("retry-after-ms", "ms"), ("retry-after", "s")):
        if re.fullmatch(_NUMBER, headers.get(name, "").strip()):
            return float(headers[name]) * _SECONDS[unit]
    try:
        if date := parsedate_tz(headers.get("retry-after", "")):
            return max(mktime_tz(date) - time.time(), 0)
    except (ValueError, OverflowError):
        pass
    said = _IN_BODY.search(body.lower())
    return sum(float(number) * _SECONDS[unit] for number, unit in _PART.findall(said[1])) if said else None
