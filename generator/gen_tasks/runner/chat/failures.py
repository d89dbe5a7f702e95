"""What a failed request means: try again, give up on the rollout, or stop the run."""

import re
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from gen_tasks.core.errors import GenTasksError
from gen_tasks.core.jsontext import to_text
from gen_tasks.gym.agents import RunStopped

_LONGEST_DETAIL = 300
_CONTEXT_FULL = re.compile(
    r"context[ _](?:length|size|window)|maximum context|(?:prompt|input) is too long|too many tokens|"
    r"maximum model length|exceeds the maximum number of tokens",
    re.IGNORECASE,
)
_NO_SUCH_MODEL = re.compile(
    r"model_not_found|(?:unknown|invalid|no such) model|not a valid model|"
    r"model\b.{0,120}\b(?:not found|does not exist|not exist)",
    re.IGNORECASE,
)
_NO_TOOLS = re.compile(
    r"requires --(?:jinja|enable-auto-tool-choice)|not support (?:tool|function)", re.IGNORECASE
)
_BAD_KEY = re.compile(r"(?:invalid|incorrect)[ _]api[ _]key|api key not valid", re.IGNORECASE)
_RETRIED_STATUSES = (408, 409, 425, 429)


class RequestFailed(GenTasksError):
    """This rollout cannot go on. Others may."""


class Transient(RequestFailed):
    """Worth another try."""

    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


class Unreachable(Transient):
    """No connection could be made."""


class Rejected(RequestFailed):
    """The server will never take this request."""


class ContextFull(Rejected):
    """The conversation no longer fits the model."""


def classify(status: int, body: Any, headers: Mapping[str, str], key_hint: str) -> GenTasksError:
    """The error for a response that holds no completion. `body` is its JSON, or else its text."""
    cause, text = f"HTTP {status}: {_detail(body)}", to_text(body)[:10_000]
    if status in (401, 403) or _BAD_KEY.search(text):
        return RunStopped(f"the server refused the API key ({key_hint}). {cause}")
    if status == 402 or "insufficient_quota" in text:
        return RunStopped(f"the account is out of credit. {cause}")
    if _NO_TOOLS.search(text):
        return RunStopped(
            f"the server takes no tools for this model; enable them, or use --mode inline. {cause}"
        )
    if status in _RETRIED_STATUSES or "tool_use_failed" in text:
        return Transient(cause, retry_after(headers))
    if status == 413 or _CONTEXT_FULL.search(text):
        return ContextFull(cause)
    if status >= 500 or status < 300:
        return Transient(cause, retry_after(headers))
    if _NO_SUCH_MODEL.search(text):
        return RunStopped(f"the server does not know this model. {cause}")
    if status < 400:
        # A query can hold a token.
        target = _detail(headers.get("location", "").partition("?")[0] or "another address")
        return RunStopped(f"the server redirects to {target} (HTTP {status}). Correct the base URL")
    if status in (404, 405):
        return RunStopped(
            f"no such model or route; check the model, and the base URL (often .../v1). {cause}"
        )
    return Rejected(cause)


def not_json(body: Any, has_worked: bool) -> GenTasksError:
    """The error for a success whose body is not a JSON object."""
    if isinstance(body, str) and not has_worked and body.lstrip().startswith(("<", "data:")):
        return RunStopped(
            f"the server answers with a web page or a stream, not JSON; check the base URL. {_detail(body)}"
        )
    return Transient("the response is cut off, or is not a JSON object")


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that the server asks us to wait, given as a number or as a date."""
    value = headers.get("retry-after", "").strip()
    if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", value):
        return float(value)
    try:
        date = parsedate_tz(value)
        return None if date is None else max(mktime_tz(date) - time.time(), 0)
    except (ValueError, OverflowError):
        return None


def _detail(body: Any) -> str:
    for key in ("error", "detail", "message"):
        if isinstance(body, dict) and body.get(key):
            body = body[key]
    text = " ".join((body if isinstance(body, str) else to_text(body)).split()) or "(no message)"
    return text if len(text) <= _LONGEST_DETAIL else f"{text[:_LONGEST_DETAIL]}..."
