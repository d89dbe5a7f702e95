"""The HTTP client. It retries failed requests, and hides the API key in results and errors."""

import json
import logging
import random
import time
from collections.abc import Callable
from typing import Any, Self

import httpx

from gen_tasks.core.errors import UsageError, many
from gen_tasks.core.jsontext import to_text
from gen_tasks.core.records import Json
from gen_tasks.gym.agents import RunStopped
from gen_tasks.runner.chat.completion import Completion, read_completion
from gen_tasks.runner.chat.endpoint import DEFAULT_KEY_VARIABLE, Endpoint, hide, is_placeholder
from gen_tasks.runner.chat.failures import (
    ContextFull,
    Rejected,
    RequestFailed,
    Transient,
    Unreachable,
    classify,
    not_json,
)

FIRST_BACKOFF = 0.5
LONGEST_BACKOFF = 30.0
LONGEST_RETRY_AFTER = 600.0
MAX_RESPONSE_BYTES = 16 * 2**20
_CONNECT_TIMEOUT = 10.0
_NOTICEABLE_WAIT = 10.0

_log = logging.getLogger(__name__)


class ChatClient:
    """Safe to share between threads."""

    def __init__(self, endpoint: Endpoint) -> None:
        if not isinstance(endpoint, Endpoint):
            raise UsageError('give the endpoint as Endpoint("http://localhost:8000/v1")')
        self.endpoint = endpoint
        self._key = endpoint.read_key()
        self._has_connected = False
        self._has_completed = False
        self._announced_until = 0.0
        headers = {"Content-Type": "application/json", "User-Agent": "gen-tasks"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        try:
            self._url = httpx.URL(endpoint.url)
            self._http = httpx.Client(
                headers=headers,
                timeout=httpx.Timeout(endpoint.timeout, connect=min(_CONNECT_TIMEOUT, endpoint.timeout)),
                limits=httpx.Limits(max_connections=None, max_keepalive_connections=None),
                # A proxy from the environment cannot reach this machine's own servers.
                trust_env=not (endpoint.is_local and self._url.scheme == "http"),
            )
        except (httpx.InvalidURL, ImportError, OSError, ValueError) as error:
            raise UsageError(
                f"cannot use {endpoint.public_url} with these proxy and TLS settings: {error}"
            ) from None

    def close(self) -> None:
        self._http.close()

    def complete(self, request: Json, abandoned: Callable[[], bool] = lambda: False) -> Completion:
        """Raises `RequestFailed` if this request cannot succeed, and `RunStopped` if none can."""
        tries = 0
        while True:
            tries += 1
            try:
                return self._post(request)
            except Transient as failure:
                time.sleep(self._pause(failure, tries))
                if abandoned():
                    raise
            except Rejected as failure:
                # If no request has worked yet, a setting is probably wrong, so stop the run.
                if self._has_completed or isinstance(failure, ContextFull):
                    raise
                raise RunStopped(f"the server rejects the request. {failure}") from None

    def _pause(self, failure: Transient, tries: int) -> float:
        """How long to wait before the next try. Raises if there should be none."""
        exhausted = tries > self.endpoint.retries
        if isinstance(failure, Unreachable) and (exhausted or not self._has_connected):
            raise RunStopped(f"cannot reach {self.endpoint.public_url}: {failure}") from None
        if exhausted:
            raise RequestFailed(f"{failure} (after {many(tries, 'try', 'tries')})") from None
        if failure.wait is None:
            # The jitter keeps concurrent rollouts from all coming back at once.
            return min(FIRST_BACKOFF * 2.0 ** (tries - 1), LONGEST_BACKOFF) * random.uniform(1, 1.5)
        if failure.wait > LONGEST_RETRY_AFTER:
            raise RunStopped(
                f"the server asks for a wait of {failure.wait:,.0f} seconds. {failure}"
            ) from None
        self._announce(failure.wait)
        return failure.wait

    def _announce(self, wait: float) -> None:
        """Log a long wait, which would look like a hang. Concurrent requests share one message."""
        now = time.monotonic()
        if wait >= _NOTICEABLE_WAIT and now >= self._announced_until:
            self._announced_until = now + wait
            _log.info(f"Waiting {wait:,.0f} seconds, as the server asks")

    def _post(self, request: Json) -> Completion:
        response, text = self._exchange(to_text(request).encode())
        try:
            body: Any = json.loads(text, parse_constant=lambda name: None)
            hidden = hide(self._key, body)
        except (ValueError, RecursionError):
            body = hidden = hide(self._key, text)
        if response.is_success and not isinstance(body, dict):
            raise not_json(hidden, self._has_completed)
        if response.is_success and (body.get("choices") or not body.get("error")):
            completion = read_completion(body if is_placeholder(self._key) else hidden, response.headers)
            self._has_completed = True
            return completion
        headers = {**response.headers, "location": hide(self._key, response.headers.get("location", ""))}
        variable = self.endpoint.key_variable or DEFAULT_KEY_VARIABLE
        hint = f"from {variable}" if self._key else f"none was sent, as {variable} is not set"
        raise classify(_status(response, body), hidden, headers, hint)

    def _exchange(self, content: bytes) -> tuple[httpx.Response, str]:
        late = Transient(f"timed out: no whole response within {self.endpoint.timeout:g} s")
        deadline = time.monotonic() + self.endpoint.timeout
        received = bytearray()
        try:
            with self._http.stream("POST", self._url, content=content) as response:
                self._has_connected = True
                # httpx times each read, so a server that trickles bytes would never time out.
                for chunk in response.iter_bytes():
                    received += chunk
                    if time.monotonic() > deadline:
                        raise late
                    if len(received) > MAX_RESPONSE_BYTES:
                        raise RequestFailed(
                            f"the response is over the limit of {MAX_RESPONSE_BYTES >> 20} MiB"
                        )
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, UnicodeError) as error:
            raise Unreachable(self._cause(error)) from None
        except httpx.TimeoutException:
            raise late from None
        except httpx.HTTPError as error:
            raise Transient(f"the connection failed: {self._cause(error)}") from None
        return response, received.decode("utf-8-sig", errors="replace")

    def _cause(self, error: Exception) -> str:
        return str(hide(self._key, str(error) or type(error).__name__))


class ChatModel:
    """What a model agent and a model judge share. Use it in a `with` block, to close its connections."""

    concurrency = 8

    def __init__(self, model: str, endpoint: Endpoint) -> None:
        self.name = model
        self._client = ChatClient(endpoint)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()


def _status(response: httpx.Response, body: Any) -> int:
    """Gateways answer 200 at once, and put a later failure's real status in the body."""
    error = body.get("error") if response.is_success else None
    code = error.get("code") if isinstance(error, dict) else None
    return code if type(code) is int and 400 <= code < 600 else response.status_code
