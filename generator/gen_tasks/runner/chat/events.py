"""Server-sent events, in which all three APIs stream."""

import re
from collections.abc import Iterator

from gen_tasks.core.records import Json
from gen_tasks.results.loose_json import read_loosely

_START = re.compile(r"\s*(data|event|id|retry|error)?:")
# Older llama.cpp servers send a failure as `error:`. No server splits one event's JSON over several lines.
_FIELD = re.compile(r"^(data|error): ?([^\r\n]+)", re.MULTILINE)


def is_stream(text: str) -> bool:
    return _START.match(text) is not None


def events_in(text: str) -> Iterator[Json]:
    """Raises `ValueError` at an event that is not JSON."""
    for field in _FIELD.finditer(text):
        event = {"type": "[DONE]"} if field[2].startswith("[DONE]") else read_loosely(field[2])
        if isinstance(event, dict):
            yield {"error": event} if field[1] == "error" else event
