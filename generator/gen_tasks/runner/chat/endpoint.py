"""A model's URL, API, key and headers."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from gen_tasks.core.errors import UsageError, one_of
from gen_tasks.runner.chat.apis import APIS

_HEADER_NAME = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+")
_FRAMING_HEADERS = ("content-length", "transfer-encoding")


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    key_variable: str | None = None  # by default OPENAI_API_KEY or ANTHROPIC_API_KEY, which may be unset
    timeout: float = 600.0  # seconds for one response
    retries: int = 4
    api: str = "chat"
    stream: bool = False
    headers: Mapping[str, str] = field(default_factory=dict, repr=False, hash=False)  # as secret as the key
    api_key_header: str | None = None  # by default the key goes out as "Authorization: Bearer KEY"

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.base_url)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        # The URL is not quoted back, as it may hold a secret.
        if not valid or not self.base_url.isprintable() or " " in self.base_url:
            raise UsageError("the base URL must have the form http://localhost:8000/v1 or https://HOST/v1")
        if "@" in parts.netloc:
            raise UsageError("the base URL holds credentials. Put the key in an environment variable instead")
        if not 0 < self.timeout <= 86_400 or not 0 <= self.retries <= 100:
            raise UsageError(
                "the timeout must be above 0 and at most 86400 seconds, and retries from 0 to 100"
            )
        one_of("API", self.api, APIS)
        self._check_headers()

    def _check_headers(self) -> None:
        """Neither a name nor a value is quoted back: they may have been swapped."""
        if not isinstance(self.headers, Mapping):
            raise UsageError('give the headers as a dict, such as {"X-Title": "payroll"}')
        for name in (*self.headers, *([] if self.api_key_header is None else [self.api_key_header])):
            if not isinstance(name, str) or not _HEADER_NAME.fullmatch(name):
                raise UsageError("a header's name is one word, such as api-key, with no colon or space")
            if name.lower() in _FRAMING_HEADERS:
                raise UsageError(f"{name} cannot be an extra header: the runner sets it")
        if not all(
            isinstance(text, str) and text.isascii() and text.isprintable() for text in self.headers.values()
        ):
            raise UsageError("a header's value must be ASCII text on one line")

    @property
    def public_url(self) -> str:
        """The base URL as it may be shown and saved: a query can hold a token."""
        parts = urlsplit(self.base_url)
        path = re.sub(r"/(chat/completions|responses|messages)$", "", parts.path.rstrip("/"))
        return f"{parts.scheme}://{parts.netloc}{path}"

    @property
    def query(self) -> str:
        return urlsplit(self.base_url).query

    @property
    def url(self) -> str:
        route = APIS[self.api].route
        root = self.public_url.removesuffix("/v1") if route.startswith("/v1/") else self.public_url
        return root + route + (f"?{self.query}" if self.query else "")

    @property
    def is_local(self) -> bool:
        return urlsplit(self.base_url).hostname in ("localhost", "127.0.0.1", "::1")

    @property
    def key_source(self) -> str:
        return self.key_variable or APIS[self.api].key_variable

    def read_key(self) -> str:
        """The key, or empty text. Errors omit the variable's name, in case it is a pasted key."""
        key = os.environ.get(self.key_source, "").strip()
        if self.key_variable and not key:
            raise UsageError(
                "the environment variable given for the API key is not set. Give its name, not the key"
            )
        if self.api_key_header and not key:
            raise UsageError(f"a header is named for the API key, but {self.key_source} is not set")
        if not (key.isascii() and key.isprintable()):
            raise UsageError("the API key holds a line break or a character that is not ASCII. Copy it again")
        return key

    def all_headers(self, key: str) -> dict[str, str]:
        """With names in lower case. A header of the user's own replaces any other of its name."""
        name = (self.api_key_header or "authorization").lower()
        with_key = {name: f"Bearer {key}" if name == "authorization" else key} if key else {}
        own = {name.lower(): value.strip() for name, value in self.headers.items()}
        return {"content-type": "application/json", "user-agent": "gen-tasks"} | with_key | own
