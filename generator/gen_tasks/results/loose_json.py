"""JSON from servers and other programs, made fit to be saved and read back."""

import json
from math import isfinite
from typing import Any

import orjson

from gen_tasks.core.jsontext import to_text


def read_loosely(text: str) -> Any:
    """NaN and numbers out of range become null, and half a surrogate pair becomes "?".

    Raises `ValueError` if the text is not JSON, or is nested too deeply to be saved.
    """
    try:
        try:
            value = orjson.loads(text)
        except orjson.JSONDecodeError:
            value = json.loads(text, parse_constant=_constant, parse_float=_finite, parse_int=_whole)
            value = orjson.loads(to_text(value))
        orjson.dumps([[[[value]]]])  # A rollout holds it a few levels down.
    except (RecursionError, orjson.JSONEncodeError):
        raise ValueError("it is nested too deeply") from None
    return value


def _constant(name: str) -> str | None:
    return None if name == "NaN" else name


def _finite(text: str) -> float | None:
    return float(text) if isfinite(float(text)) else None


def _whole(text: str) -> float | None:
    return int(text) if len(text) < 19 else _finite(text)
