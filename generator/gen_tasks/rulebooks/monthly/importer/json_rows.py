"""Cases from a JSON array or from JSON Lines, each with its line."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gen_tasks.core.errors import CaseError, clip
from gen_tasks.core.files import text_lines
from gen_tasks.core.records import Json
from gen_tasks.rulebooks.monthly.importer.rows import InputRow

_SPACE = re.compile(r"\s*")


def _case_at(text: str, position: int) -> tuple[Json | CaseError, int]:
    """The case and where it ends. Unlike orjson, `json` can keep a number's digits and see a repeated key."""
    repeated = []

    def to_object(pairs: list[tuple[str, Any]]) -> Json:
        if len(found := dict(pairs)) < len(pairs):
            repeated.append(Counter(key for key, _ in pairs).most_common(1)[0][0])
        return found

    decoder = json.JSONDecoder(parse_float=str, parse_int=str, object_pairs_hook=to_object)
    try:
        value, end = decoder.raw_decode(text, position)
    except RecursionError:
        raise json.JSONDecodeError("Nested too deeply", text, position) from None
    if repeated:
        return CaseError(f"repeated key {clip(repeated[0])}. Keep one"), end
    if not isinstance(value, dict):
        return CaseError("a case must be an object with a 'record'"), end
    return value, end


def _invalid(error: json.JSONDecodeError) -> CaseError:
    return CaseError(f"not valid JSON: {error.msg} (column {error.colno})")


def _skip(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def json_rows(text: str, path: Path) -> Iterator[InputRow]:
    first, _, rest = text[:65536].strip().partition("\n")
    # In JSON Lines every line opens an object. Within an indented object, none does.
    is_lines = first.startswith("{") and (not rest or first.rstrip().endswith("}") or rest.startswith("{"))
    return _one_a_line(text_lines(text, path)) if is_lines else _spread_over_lines(text)


def _one_a_line(lines: list[str]) -> Iterator[InputRow]:
    for number, line in enumerate(lines, 1):
        if text := line.lstrip("\ufeff").strip():
            try:
                case, end = _case_at(text, 0)
                if end < len(text):
                    case = CaseError("more text follows the case on this line")
                yield number, case
            except json.JSONDecodeError as error:
                yield number, _invalid(error)


def _spread_over_lines(text: str) -> Iterator[InputRow]:
    """An array, or indented objects one after another. A syntax error ends the reading."""
    position = _skip(text, 0)
    in_array = text.startswith("[", position)
    position = _skip(text, position + in_array)
    line, counted = 1, 0
    try:
        while not (text.startswith("]", position) if in_array else position == len(text)):
            line, counted = line + text.count("\n", counted, position), position
            case, end = _case_at(text, position)
            yield line, case
            position = _skip(text, end)
            if in_array and text.startswith(",", position):
                position = _skip(text, position + 1)
            elif in_array and not text.startswith("]", position):
                raise json.JSONDecodeError("Expecting ',' or ']'", text, position)
        if in_array and _skip(text, position + 1) < len(text):
            raise json.JSONDecodeError("Text after the array", text, _skip(text, position + 1))
    except json.JSONDecodeError as error:
        yield error.lineno, _invalid(error)
