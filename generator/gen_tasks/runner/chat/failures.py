"""The one table that says whose failure a response is: the model's, the service's, or a reason to stop.

A new quirk of a provider is a row here, and a case in tests/runner/server_cases.yaml.
"""

import re
from collections.abc import Callable, Container, Iterator
from enum import Enum, auto
from typing import Any, NamedTuple

from gen_tasks.core.jsontext import to_text
from gen_tasks.gym.episode import CUT_OFF
from gen_tasks.gym.messages import normalize, reasoning_of
from gen_tasks.runner.chat import changes
from gen_tasks.runner.chat.apis.base import Completion, as_object


class Outcome(Enum):
    ACCEPT = auto()
    # The model's failures, which are scored.
    MALFORMED = auto()
    LIMIT = auto()
    CONTEXT_FULL = auto()  # a `limit`, unless even the first prompt does not fit
    # The service's, which end as an `error` if they last.
    CHANGE = auto()  # send the request again at once, changed
    RETRY = auto()
    RETRY_ONCE = auto()
    WAIT = auto()  # retry for long enough to outlast a quota by the minute
    ERROR = auto()
    # No later rollout could succeed.
    STOP = auto()


class Signal(NamedTuple):
    """What the table sees of a response."""

    status: int
    error: Any  # the server's account of the failure, or its finish reason
    api: str = "chat"
    has_worked: bool = True  # whether any request has succeeded yet
    wait: float | None = None  # the seconds that the server asks for


class Row(NamedTuple):
    outcome: Outcome
    statuses: Container[int]
    words: str  # a pattern to find in the error, in any case
    cause: str = ""
    only_if: Callable[[Signal], bool] = lambda signal: True
    change: changes.Change | None = None


FINISHED = 0  # in place of a status: the response is whole, and the error is its finish reason
_ENDED = (FINISHED,)
_FAILED = range(200, 1000)  # A failure can come under HTTP 200.
_REFUSED = (400, 404, 405, 422)

_BROKEN_CALL = "|".join(
    (
        r"tool_use_failed|output_parse_failed|tool call validation failed",  # Groq
        r"malformed_function_call|unexpected_tool_call",  # Gemini
        r"schema_enforcement_failed|invalid sequence as part of tooluse",  # Anthropic, Bedrock
        r"error parsing tool call|xml syntax error|expected element type <",  # Ollama
        r"failed to parse (input at pos|tool call arguments)",  # llama.cpp
        r"output that does not match the expected",  # llama.cpp
        r"unexpected tokens remaining in message header|while expecting start token",  # vLLM, SGLang
    )
)
_CONTEXT_FULL = "|".join(
    (
        r"context[ _](length|size|window|limit)|maximum (context|model length|prompt length)",
        r"(prompt|input) (is )?too long|too many (input )?tokens|exceeds the maximum number of tokens",
        r"reduce the length of the messages|exceeded model token limit|tokens exceed the configured limit",
        r"prompt token count of \d+ exceeds|range of input length",
        r"longer than the maximum|max_new_tokens. must be <=",
    )
)
_TOO_MANY_ASKED = r"max_(\w+_)?tokens.{0,40}(too large|> \d+, which|(must|should) be (less|at most|<|\[))"
_ROOM_FOR_OUTPUT = r"max_(\w+_)?tokens|output tokens|(in|for) the (completion|output)|messages or completion"
_NO_CREDIT = (
    r"insufficient[_ ](quota|credits|balance)|credit balance is too low|billing.hard.limit|api usage limits"
)
_FILTERED = r"flagged|moderation|content[_ ](filter|policy|management)|_policy|invalid_prompt"
_NO_SUCH_MODEL = (
    r"model_not_found|(unknown|invalid|no such) model|not a valid model|"
    r"model\b.{0,120}\b(not found|does not exist|not exist)"
)
_NO_TOOLS = r"requires --(jinja|enable-auto-tool-choice)|not support (tool|function)|found that support tool"
_REFUSED_KEY = "the server refused the API key ({key})"


def _at_first(signal: Signal) -> bool:
    return not signal.has_worked


def _other_api(api: str, words: str) -> Row:
    cause = f"the server says that this model needs another API: use --api {api}"
    return Row(Outcome.STOP, _REFUSED, words, cause, lambda signal: signal.api != api)


def _change(statuses: Container[int], words: str, change: changes.Change, note: str) -> Row:
    return Row(Outcome.CHANGE, statuses, words, note, change=change)


def _unknown_field(words: str, *fields: str) -> Row:
    return _change(
        _REFUSED, words, changes.without(*fields), f"The server refuses {fields[0]}. Leaving it out"
    )


# The first row that fits decides.
TABLE = (
    # First, because such an error quotes the model, whose words must not reach another row.
    Row(Outcome.MALFORMED, range(1000), _BROKEN_CALL, "the server could not read the model's tool call"),
    # Why a whole response ended.
    Row(Outcome.LIMIT, _ENDED, r"length|max_\w+|context_window|deadline|incomplete|repetition", CUT_OFF),
    Row(
        Outcome.ERROR,
        _ENDED,
        r"content_filter|refusal|safety|recitation|prohibited|sensitive",
        "the server's content filter withheld the response",
    ),
    Row(
        Outcome.RETRY,
        _ENDED,
        r"error|abort|failed|cancelled|insufficient_system|queued|in_progress|pause",
        "the server failed in the middle of the response",
    ),
    Row(Outcome.ACCEPT, _ENDED, ""),
    # The key and the account.
    Row(Outcome.STOP, (401,), "", _REFUSED_KEY),
    Row(Outcome.ERROR, (200, 400, 403), _FILTERED, "the server's content filter refused the request"),
    Row(Outcome.STOP, _FAILED, r"(invalid|incorrect)[ _]api[ _]key|api key not valid", _REFUSED_KEY),
    Row(Outcome.STOP, (403,), "", _REFUSED_KEY, _at_first),
    Row(Outcome.WAIT, (402, 403), "", only_if=lambda signal: signal.wait is not None),
    Row(Outcome.STOP, _FAILED, _NO_CREDIT, "the account is out of credit"),
    Row(Outcome.STOP, (402,), "", "the account is out of credit", _at_first),
    Row(Outcome.RETRY, (402,), ""),
    Row(Outcome.ERROR, (403,), ""),
    Row(Outcome.STOP, (429,), r"quotaid\W+\w*perday", "the account's quota for the day is used up"),
    Row(Outcome.ERROR, (413,), "", "the request is too large for the server or the account"),
    Row(Outcome.ERROR, (429,), r"request too large", "the request is too large for the account"),
    Row(Outcome.WAIT, (429,), ""),
    Row(Outcome.WAIT, _FAILED, r"rate.?limit|per minute|quota|throttl|too many tokens, please wait"),
    # The wrong API, or fields that this server does not take.
    _other_api("responses", r"v1/responses|responses api"),
    _other_api("anthropic", r"v1/messages|messages api"),
    _other_api("chat", r"v1/chat/completions|chat completions api"),
    Row(
        Outcome.STOP,
        _FAILED,
        _NO_TOOLS,
        "the server takes no tools for this model; enable them, or use --mode inline",
    ),
    _change(
        _REFUSED,
        r"use\W+max_completion_tokens",
        changes.with_max_completion_tokens,
        "The server refuses max_tokens. Sending max_completion_tokens",
    ),
    _unknown_field("stream_options", "stream_options"),
    _unknown_field(
        r"param: stream\b|(verified to|not support) stream|\bstream(ing)?\W+(is )?not supported",
        "stream",
        "stream_options",
    ),
    _unknown_field("prompt_cache_key", "prompt_cache_key"),
    _unknown_field(r"encrypted content is not supported|param: include\b", "include"),
    # The size of the conversation.
    _change(
        _FAILED,
        f"{_TOO_MANY_ASKED}|^(?=.*({_CONTEXT_FULL}))(?=.*({_ROOM_FOR_OUTPUT}))",
        changes.with_fewer_tokens,
        "The limit on a response's tokens is more than the server has room for. Asking for what fits",
    ),
    Row(
        Outcome.ERROR,
        _FAILED,
        _TOO_MANY_ASKED,
        "the limit on a response's tokens is too large for the server",
    ),
    Row(Outcome.CONTEXT_FULL, _FAILED, _CONTEXT_FULL, "the conversation does not fit the model's context"),
    # A gateway gives up on a silent connection. The model may have run to its end each time, and been paid.
    _change((504, 524), "", changes.streamed, "A gateway timed out. Streaming from now on, as --stream does"),
    Row(Outcome.RETRY_ONCE, (504, 524), "", "a gateway timed out, even with --stream"),
    Row(Outcome.RETRY, (*range(200, 300), 408, 409, 425, 498, *range(500, 1000)), ""),
    # The address, and any other refusal.
    Row(Outcome.STOP, _FAILED, _NO_SUCH_MODEL, "the server does not know this model"),
    Row(
        Outcome.STOP,
        range(300, 400),
        "",
        "the server redirects to {location} (HTTP {status}). Correct the base URL",
    ),
    Row(
        Outcome.STOP,
        (404, 405),
        "",
        "no such model or route; check the model, --api, and the base URL (often .../v1)",
    ),
    Row(Outcome.STOP, _FAILED, "", "the server rejects the request", _at_first),
    Row(Outcome.ERROR, range(1000), ""),
)

_QUOTED_KEYS = ("input", "failed_generation", "flagged_input")
_LONGEST_DETAIL = 300


def rows_for(signal: Signal) -> Iterator[Row]:
    """The rows that fit, best first. A change that has nothing to change gives way to the next."""
    text = text_of(signal.error)
    for row in TABLE:
        if signal.status in row.statuses and row.only_if(signal) and re.search(row.words, text, re.I | re.S):
            yield row


def signal_of(completion: Completion) -> Signal:
    """What a successful response amounts to."""
    if completion.error:
        # Gateways answer 200 at once, and put a later failure's real status in the body.
        code = str(as_object(completion.error).get("code"))
        return Signal(int(code) if re.fullmatch("[45][0-9][0-9]", code) else 200, completion.error)
    ended = Signal(FINISHED, completion.finish)
    if next(rows_for(ended)).outcome is not Outcome.ACCEPT:
        return ended
    if completion.message is None:
        return Signal(200, "the response has no message")
    message = normalize(completion.message, 0)
    if message["content"] or message.get("tool_calls"):
        return ended
    if completion.finish in ("tool_calls", "tool_use"):
        return Signal(200, "the response announces tool calls, but holds none")
    return (
        ended
        if completion.usage.output_tokens or reasoning_of(message)
        else Signal(200, "the response is empty")
    )


def text_of(error: Any) -> str:
    """An error's words, less what it quotes of the conversation."""
    if isinstance(error, dict):
        return " ".join(f"{key}: {text_of(part)}" for key, part in error.items() if key not in _QUOTED_KEYS)[
            :10_000
        ]
    return (" ".join(map(text_of, error)) if isinstance(error, list) else str(error))[:10_000]


def cause_of(row: Row, signal: Signal, key: str = "", location: str = "") -> str:
    """The row's cause, and then the server's own words."""
    cause = row.cause.format(key=key, location=location, status=signal.status)
    if signal.status == FINISHED:
        return cause if row.outcome is Outcome.LIMIT else f"{cause} ({detail_of(signal.error)})"
    return f"{cause}. HTTP {signal.status}: {detail_of(signal.error)}".removeprefix(". ")


def detail_of(error: Any) -> str:
    """The message in an error, on one short line."""
    error = error[0] if isinstance(error, list) and len(error) == 1 else error
    for key in ("error", "detail", "message"):
        if as_object(error).get(key):
            # OpenRouter's own message says only that its provider failed.
            raw = as_object(error.get("metadata")).get("raw")
            error = f"{error[key]}: {raw}" if raw else error[key]
    text = " ".join((error if isinstance(error, str) else to_text(error)).split()) or "(no message)"
    return text if len(text) <= _LONGEST_DETAIL else f"{text[:_LONGEST_DETAIL]}..."
