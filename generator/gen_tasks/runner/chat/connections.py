"""Sending one request and reading its whole response, within limits on time and size."""

import time
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, NamedTuple

import httpx

from gen_tasks.core.errors import GenTasksError, UsageError
from gen_tasks.core.records import Json
from gen_tasks.runner.chat.endpoint import Endpoint

MAX_RESPONSE_BYTES = 16 * 2**20
MAX_STREAM_BYTES = 256 * 2**20  # A stream wraps each token in a few hundred bytes.
_CONNECT_TIMEOUT = 10.0


class ConnectionFailed(GenTasksError):
    """No whole response came."""


class Unreachable(ConnectionFailed):
    """No connection could be made."""


class Received(NamedTuple):
    status: int
    headers: Mapping[str, str]
    text: str


class Connections:
    """Each request in flight has a client to itself. Safe to share between threads.

    One shared client searches all its connections for every request, which at a concurrency of 512
    takes most of the CPU (`benchmarks/runs.py concurrency`).
    """

    http: Any = httpx  # The SDKs use httpx2, which has the same interface.

    def __init__(self, endpoint: Endpoint, headers: dict[str, str]) -> None:
        self.endpoint, self.headers = endpoint, headers
        self.has_connected = False
        self._closed = False
        # A proxy from the environment cannot reach this machine's own servers.
        self._trust_env = not (endpoint.is_local and endpoint.url.startswith("http:"))
        try:
            self._url = self.http.URL(endpoint.url)
            self._tls = self.http.create_ssl_context(trust_env=self._trust_env)  # slow to make, so shared
            self._idle = [self._new_client()]
        except (self.http.InvalidURL, ImportError, OSError, ValueError) as error:
            raise UsageError(
                f"cannot use {endpoint.public_url} with these proxy and TLS settings: {error}"
            ) from None

    def close(self) -> None:
        self._closed = True
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def exchange(self, request: Json, content: bytes) -> Received:
        """`content` is the request as JSON."""
        http, timeout = self.http, self.endpoint.timeout
        late = ConnectionFailed(f"timed out: no whole response within {timeout:g} s")
        deadline = time.monotonic() + timeout
        limit = MAX_STREAM_BYTES if request.get("stream") else MAX_RESPONSE_BYTES
        received = bytearray()
        try:
            with self._client() as client, self._post(client, request, content) as response:
                self.has_connected = True
                # httpx times each read, so a server that trickles bytes would never time out.
                for chunk in response.iter_bytes():
                    received += chunk
                    if time.monotonic() > deadline:
                        raise late
                    if len(received) > limit:
                        raise GenTasksError(f"the response is over the limit of {limit >> 20} MiB")
        except (http.ConnectError, http.ConnectTimeout, http.ProxyError, UnicodeError) as error:
            raise Unreachable(str(error) or type(error).__name__) from None
        except http.TimeoutException:
            raise late from None
        except http.HTTPError as error:
            raise ConnectionFailed(f"the connection failed: {str(error) or type(error).__name__}") from None
        return Received(
            response.status_code, response.headers, received.decode("utf-8-sig", errors="replace")
        )

    @contextmanager
    def _client(self) -> Iterator[Any]:
        try:
            client = self._idle.pop()
        except IndexError:
            client = self._new_client()
        try:
            yield client
        finally:
            self._idle.append(client)
            if self._closed:
                self.close()

    def _new_client(self) -> Any:
        timeout = self.http.Timeout(
            self.endpoint.timeout, connect=min(_CONNECT_TIMEOUT, self.endpoint.timeout)
        )
        return self.http.Client(timeout=timeout, verify=self._tls, trust_env=self._trust_env)

    def _post(self, client: Any, request: Json, content: bytes) -> AbstractContextManager[Any]:
        response: AbstractContextManager[Any] = client.stream(
            "POST", self._url, content=content, headers=self.headers
        )
        return response
