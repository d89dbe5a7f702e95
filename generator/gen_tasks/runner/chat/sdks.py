"""Connections through OpenAI's and Anthropic's own SDKs, each of which is an extra.

An SDK makes the request. Retries and the reading of the response stay ours, so that one table decides
on every failure and a model's broken output is kept as it was written.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from importlib import import_module
from typing import Any
from urllib.parse import parse_qsl

from gen_tasks.core.errors import needs
from gen_tasks.core.records import Json
from gen_tasks.runner.chat.apis import APIS
from gen_tasks.runner.chat.connections import Connections
from gen_tasks.runner.chat.endpoint import Endpoint

_SDK_HEADERS = ("accept", "anthropic-version")


class _SdkConnections(Connections, ABC):
    package: str  # and the name of its extra

    def __init__(self, endpoint: Endpoint, headers: dict[str, str]) -> None:
        with needs(self.package):
            self.sdk, self.http = import_module(self.package), import_module("httpx2")
        super().__init__(endpoint, headers)

    @abstractmethod
    def _wrap(self, **settings: Any) -> Any:
        """The SDK's client."""

    @abstractmethod
    def _create(self, client: Any, request: Json, **extras: Any) -> AbstractContextManager[Any]: ...

    def _new_client(self) -> Any:
        http_client = super()._new_client()
        return self._wrap(
            base_url=self.endpoint.url.partition("?")[0].removesuffix(APIS[self.endpoint.api].route),
            default_query=dict(parse_qsl(self.endpoint.query, keep_blank_values=True)),
            api_key="unused",  # Without one, the SDK looks for credentials of its own.
            http_client=http_client,
            timeout=http_client.timeout,
            max_retries=0,
        )

    @contextmanager
    def _post(self, client: Any, request: Json, content: bytes) -> Iterator[Any]:
        # The SDK adds headers from the environment and about this machine. Only ours are sent.
        unwanted = ("Authorization", *client.default_headers)
        headers = {
            name: self.sdk.omit for name in unwanted if name.lower() not in (*_SDK_HEADERS, *self.headers)
        }
        try:
            with self._create(
                client, request, extra_headers=headers | self.headers, extra_body=request
            ) as raw:
                yield raw.http_response
        except self.sdk.APIStatusError as error:
            yield error.response
        except self.sdk.APIConnectionError as error:
            cause = error.__cause__
            raise (
                cause if isinstance(cause, self.http.HTTPError) else self.http.ReadError(str(cause or error))
            ) from None


class OpenAIConnections(_SdkConnections):
    package = "openai"

    def _wrap(self, **settings: Any) -> Any:
        return self.sdk.OpenAI(**settings)

    def _create(self, client: Any, request: Json, **extras: Any) -> AbstractContextManager[Any]:
        create = client.responses.with_streaming_response.create
        response: AbstractContextManager[Any] = create(stream=bool(request.get("stream")), **extras)
        return response


class AnthropicConnections(_SdkConnections):
    package = "anthropic"

    def _wrap(self, **settings: Any) -> Any:
        return self.sdk.Anthropic(**settings, open_telemetry=False)

    def _create(self, client: Any, request: Json, **extras: Any) -> AbstractContextManager[Any]:
        required = {name: request[name] for name in ("model", "messages", "max_tokens")}
        create = client.messages.with_streaming_response.create
        response: AbstractContextManager[Any] = create(
            **required, stream=bool(request.get("stream")), **extras
        )
        return response
