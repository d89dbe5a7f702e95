"""JSON as it passes to and from a model."""

import json
from typing import Any, NoReturn

import orjson

from gen_tasks.core.errors import clip
from gen_tasks.core.records import Json


def without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    result = dict(pairs)
    if len(result) < len(pairs):
        seen = set()
        for key, _ in pairs:
            if key in seen:
                raise ValueError(f"the key {clip(key)} appears twice")
            seen.add(key)
    return result


def _no_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")


# orjson keeps the last of two equal keys, which would let a reply give two answers.
STRICT = json.JSONDecoder(object_pairs_hook=without_repeats, parse_constant=_no_constant)


def to_text(value: object) -> str:
    """One line of JSON, with names in their own script."""
    try:
        return orjson.dumps(value).decode()
    except orjson.JSONEncodeError:
        # Half a surrogate pair or a huge integer, either of which a model can write.
        text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)
        return text.encode(errors="replace").decode()
