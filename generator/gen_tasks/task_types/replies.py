"""Finding the JSON object in a reply, and saying why a reply is malformed."""

import re
from typing import NamedTuple

import orjson

from gen_tasks.core.jsontext import STRICT
from gen_tasks.core.records import Json
from gen_tasks.core.schema import Schema
from gen_tasks.task_types.bare_amounts import with_amounts_quoted

_OBJECT_START = re.compile(r'\{\s*["}]')
_TOOL_CALL = re.compile(
    r'<tool_call>|\[TOOL_CALLS\]|<function=|"name"\s*:\s*"\w+"\s*,\s*"(?:arguments|parameters)"'
)
_JSON_SPACE = " \t\r\n"


class Reading(NamedTuple):
    found: Json | None  # the reply's only JSON object, wherever in the text it stands
    well_formed: bool  # whether that object has the fields of an answer, once its amounts are strings
    fault: str | None  # why the reply as a whole is malformed


def only_object(text: str) -> tuple[Json, int, int]:
    """A text's JSON object, with its start and end. If there is not exactly one, a `ValueError` says why."""
    opening = _OBJECT_START.search(text)
    if opening is None:
        raise ValueError("the reply holds no JSON object" if text.strip() else "the reply is empty")
    try:
        value, end = STRICT.raw_decode(text, opening.start())
        orjson.dumps(value)  # The object is saved with its grade, so it must be writable.
    except ValueError as error:
        raise ValueError(f"the reply is not valid JSON: {error}") from None
    except (RecursionError, orjson.JSONEncodeError):
        raise ValueError("the reply holds broken Unicode, a huge number or too deep a nesting") from None
    if _OBJECT_START.search(text, end):
        raise ValueError("the reply holds more than one JSON object")
    return value, opening.start(), end


def read_reply(schema: Schema, reply: str, max_characters: int) -> Reading:
    reading = _read(schema, reply, max_characters)
    # This usually means a misconfigured server, so it gets its own message.
    if not reading.well_formed and _TOOL_CALL.search(reply):
        return reading._replace(fault="the reply is a tool call as text; does the server parse tool calls?")
    return reading


def _read(schema: Schema, reply: str, max_characters: int) -> Reading:
    try:
        found, start, end = only_object(reply)
    except ValueError as error:
        return Reading(None, False, str(error))
    too_long = f"the reply is over the limit of {max_characters:,} characters"
    if end - start > max_characters:
        return Reading(None, False, too_long)
    if schema.fault(found):
        found = with_amounts_quoted(reply[start:end], schema.definition)
        if fault := schema.fault(found):
            return Reading(found, False, str(fault))
        return Reading(found, True, "amounts are JSON numbers, not strings")
    if around := reply[:start].strip(_JSON_SPACE) + reply[end:].strip(_JSON_SPACE):
        wrapper = "is inside a code fence" if "```" in around else "has other text around it"
        return Reading(found, True, f"the JSON object {wrapper}")
    return Reading(found, True, too_long if len(reply) > max_characters else None)
