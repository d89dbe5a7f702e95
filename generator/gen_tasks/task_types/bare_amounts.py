"""Amounts written as JSON numbers where a reply's schema asks for strings."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import Any

from gen_tasks.core.records import Json

_MOST_PLACES = 12


class _Number(str):
    """A JSON number as it was written, so that no amount passes through a float."""


def with_amounts_quoted(text: str, definition: Json) -> Json:
    """A valid JSON object, read with a string for each number that a pattern of the schema takes as one."""

    def read(value: Any, schemas: Iterable[Any]) -> Any:
        rules = list(_with_branches(schemas, definition))
        if isinstance(value, dict):
            return {key: read(inner, _of_property(rules, key)) for key, inner in value.items()}
        if isinstance(value, list):
            return [read(inner, (rule.get("items") for rule in rules)) for inner in value]
        if not isinstance(value, _Number):
            return value
        patterns = [rule["pattern"] for rule in rules if "pattern" in rule]
        fitting = (one for one in _spellings(value) if any(re.search(pattern, one) for pattern in patterns))
        return next(fitting, None) or json.loads(value)

    found: Json = read(json.loads(text, parse_int=_Number, parse_float=_Number), [definition])
    return found


def _with_branches(schemas: Iterable[Any], root: Json) -> Iterator[Json]:
    """These schemas, and all that they may apply to the same value."""
    for schema in schemas:
        if isinstance(schema, dict):
            yield schema
            branches = [branch for key in ("allOf", "anyOf", "oneOf") for branch in schema.get(key, ())]
            if "$ref" in schema:
                branches.append(reduce(dict.__getitem__, schema["$ref"].split("/")[1:], root))
            yield from _with_branches([*branches, schema.get("then"), schema.get("else")], root)


def _of_property(rules: list[Json], key: str) -> Iterator[Any]:
    for rule in rules:
        yield rule.get("properties", {}).get(key, rule.get("additionalProperties"))
        yield from (one for name, one in rule.get("patternProperties", {}).items() if re.search(name, key))


def _spellings(number: str) -> Iterator[str]:
    """The number as written, and then with other counts of trailing zeros. It is never rounded."""
    yield str(number)
    whole, _, fraction = number.partition(".")
    if "e" not in number.lower():
        for places in range(_MOST_PLACES + 1):
            yield f"{whole}.{fraction.rstrip('0').ljust(places, '0')}".rstrip(".")
