"""Validation against schemas/: jsonschema-rs decides, and the far slower jsonschema explains."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any, NamedTuple

import jsonschema_rs
import orjson

from gen_tasks.core.errors import GenTasksError, clip, unknown
from gen_tasks.core.records import Json
from gen_tasks.core.resources import SCHEMAS


class Fault(NamedTuple):
    path: tuple[str | int, ...]
    cause: str

    def __str__(self) -> str:
        return f"{'.'.join(map(str, self.path))}: {self.cause}" if self.path else self.cause


class Schema:
    """A JSON Schema with no outside references, so nothing is fetched."""

    def __init__(self, name: str, definition: Json) -> None:
        self.name = name
        self.definition = definition

    @cached_property
    def accepts(self) -> Callable[[Any], bool]:
        return jsonschema_rs.Draft202012Validator(self.definition).is_valid

    def fault(self, value: Any) -> Fault | None:
        """Where and why `value` breaks the schema, or None if it does not."""
        try:
            return None if self.accepts(value) else _explain(self.definition, value)
        except (ValueError, RecursionError):
            return Fault((), "it is nested too deeply, or holds text that is not valid Unicode")


@cache
def load(name: str) -> Schema:
    return Schema(name, orjson.loads((SCHEMAS / f"{name}.schema.json").read_bytes()))


def require(name: str, value: Any, where: str) -> None:
    if found := load(name).fault(value):
        raise GenTasksError(f"{where}: {found}")


def _explain(definition: Json, value: Any) -> Fault:
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    error = best_match(Draft202012Validator(definition).iter_errors(value))
    if error is None:
        # Python's `$` also matches before a final line break, and its `\d` matches any script's digits.
        strict = next(jsonschema_rs.Draft202012Validator(definition).iter_errors(value))
        return Fault(tuple(strict.instance_path), f"{clip(strict.instance)} does not have the required form")
    path = tuple(error.absolute_path)
    rules: Any = error.schema
    found: Any = error.instance
    if error.validator == "additionalProperties":
        known = rules.get("properties", {})
        key = next(key for key in found if key not in known)
        return Fault((*path, key), unknown("key", key, known))
    if error.validator == "enum" and isinstance(found, str):
        return Fault(path, unknown("value", found, ("null" if v is None else str(v) for v in rules["enum"])))
    # A subschema's `title` says in words what its pattern or type asks for.
    if error.validator != "required" and "title" in rules and path:
        return Fault(path, f"expected {rules['title']}, not {clip(found)}")
    return Fault(path, error.message.replace(repr(found), clip(found)))
