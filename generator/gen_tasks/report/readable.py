"""JSON laid out for reading. Numbers keep their digits, and a text of several lines keeps its lines."""

import json
from functools import lru_cache
from typing import Any

from gen_tasks.core.jsontext import without_repeats

_WIDTH = 60
_ROW_WIDTH = 100  # list items get more room, so that most of them fit on one line
_INDENT = "  "


class _Digits(str):
    """A number as it was written. Trailing zeros matter when you look for a rounding mistake."""


_decode = json.JSONDecoder(parse_float=_Digits, parse_int=_Digits, object_pairs_hook=without_repeats).decode
_encode = json.JSONEncoder(ensure_ascii=False).encode


def readable(value: Any, margin: str = "", width: int = _WIDTH) -> str:
    if isinstance(value, _Digits):
        return str(value)
    inner = margin + _INDENT
    if isinstance(value, str) and "\n" in value:
        return f'"""\n{inner}' + value.replace("\n", f"\n{inner}") + f'\n{margin}"""'
    if isinstance(value, dict):
        opening, closing = "{}"
        parts = [f"{_encode(key)}: {readable(part, inner)}" for key, part in value.items()]
    elif isinstance(value, list):
        opening, closing = "[]"
        parts = [readable(part, inner, _ROW_WIDTH) for part in value]
    else:
        return _encode(value)
    line = ", ".join(parts)
    if len(line) + len(inner) <= width and "\n" not in line:
        return opening + line + closing
    return f"{opening}\n{inner}" + f",\n{inner}".join(parts) + f"\n{margin}{closing}"


# The rollouts of a task repeat their tool calls. Annual reports take 55% longer without these caches.
@lru_cache(maxsize=256)
def readable_text(text: str) -> str:
    """Anything but valid JSON is left as it is."""
    try:
        return readable(_decode(text))
    except (ValueError, RecursionError):
        return text


@lru_cache(maxsize=256)
def readable_arguments(text: str) -> str:
    """A tool call's arguments, as they would be written in a function call."""
    try:
        arguments = _decode(text)
        if isinstance(arguments, dict):
            return ", ".join(f"{name}={readable(value)}" for name, value in arguments.items())
    except (ValueError, RecursionError):
        pass
    return text
