"""Telling a model's reasoning from its reply, where the server has left both in one text."""

import json
import re
from contextlib import suppress
from typing import NamedTuple

# How each family of models opens and closes its reasoning.
_MARKERS = {
    "<think>": "</think>",
    "<thinking>": "</thinking>",
    "<thought>": "</thought>",
    "<reasoning>": "</reasoning>",
    "<seed:think>": "</seed:think>",
    "[THINK]": r"\[/THINK\]",
    "◁think▷": "◁/think▷",
    "<|START_THINKING|>": r"<\|END_THINKING\|>(?:\s*<\|START_RESPONSE\|>)?",
    "<|channel>thought": r"<channel\|>",
    # The last form is what remains of gpt-oss's channels once special tokens are dropped.
    "<|channel|>analysis<|message|>": r"(?:<\|end\|>)?(?:<\|start\|>assistant)?"
    r"<\|channel\|>final[^<]{0,20}(?:<\|constrain\|>\w{0,20})?<\|message\|>|assistantfinal",
}
_ANY_CLOSING = re.compile("|".join(_MARKERS.values()))
_END_TOKEN = re.compile(r"<\|(?:return|end|END_RESPONSE)\|>\s*\Z")
_OBJECT_START = re.compile(r'\{\s*"')

UNFINISHED = "the reasoning never ends, so there is no reply"
ENDS_TWICE = "the reasoning ends twice, so it is unclear which text is the reply"
ONLY_REASONING = (
    "the answer is only in the reasoning field; does the server's reasoning parser suit the model?"
)


class Split(NamedTuple):
    reasoning: str
    reply: str
    fault: str | None = None  # why the text holds no reply


def split_reasoning(text: str, parsed: str = "") -> Split:
    """`parsed` is any reasoning that the server has split off itself.

    A reply that this returns is never split further, so grading it again gives the same grade.
    """
    opening = _opening(text)
    if opening:
        body = text.lstrip().removeprefix(opening)
        closing = re.search(_MARKERS[opening], body)
    else:
        # Some chat templates put the opening marker in the prompt.
        body, closing = text, _closing(text)
    if closing is None:
        if opening:
            return Split("", text, UNFINISHED)
        return Split("", text, ONLY_REASONING if not text.strip() and _OBJECT_START.search(parsed) else None)
    reply = _END_TOKEN.sub("", body[closing.end() :].lstrip())
    if _closing(reply) or (parsed and not opening):
        return Split("", text, ENDS_TWICE)
    if _opening(reply):
        return Split("", text, UNFINISHED)
    return Split(body[: closing.start()].strip(), reply)


def _opening(text: str) -> str:
    start = text.lstrip()
    return next((marker for marker in _MARKERS if start.startswith(marker)), "")


def _closing(text: str) -> re.Match[str] | None:
    """The first closing marker that is not just quoted in a string of the reply's object."""
    closing = _ANY_CLOSING.search(text)
    if closing and (start := _OBJECT_START.search(text, 0, closing.start())):
        with suppress(ValueError, RecursionError):
            return _ANY_CLOSING.search(text, json.JSONDecoder().raw_decode(text, start.start())[1])
    return closing
