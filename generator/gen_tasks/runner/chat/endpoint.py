"""A model's URL and API key."""

import os
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from gen_tasks.core.errors import UsageError

DEFAULT_KEY_VARIABLE = "OPENAI_API_KEY"

_ROUTE = "/chat/completions"
_HIDDEN = "[key hidden]"
_SHORTEST_SECRET = 8


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    key_variable: str | None = None  # by default OPENAI_API_KEY, which may be unset
    timeout: float = 600.0  # seconds for one response
    retries: int = 4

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

    @property
    def public_url(self) -> str:
        """The base URL as it may be shown and saved: a query can hold a token."""
        parts = urlsplit(self.base_url)
        return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/').removesuffix(_ROUTE)}"

    @property
    def url(self) -> str:
        query = urlsplit(self.base_url).query
        return self.public_url + _ROUTE + (f"?{query}" if query else "")

    @property
    def is_local(self) -> bool:
        return urlsplit(self.base_url).hostname in ("localhost", "127.0.0.1", "::1")

    def read_key(self) -> str:
        """The key, or empty text. Errors omit the variable's name, in case it is a pasted key."""
        key = os.environ.get(self.key_variable or DEFAULT_KEY_VARIABLE, "").strip()
        if self.key_variable and not key:
            raise UsageError(
                "the environment variable given for the API key is not set. Give its name, not the key"
            )
        if not (key.isascii() and key.isprintable()):
            raise UsageError("the API key holds a line break or a character that is not ASCII. Copy it again")
        return key


def hide(key: str, value: Any) -> Any:
    """`value` with the key taken out of all its text: some servers echo it."""
    if isinstance(value, list):
        return [hide(key, part) for part in value]
    if isinstance(value, dict):
        return {name: hide(key, part) for name, part in value.items()}
    if not key or not isinstance(value, str):
        return value
    if is_placeholder(key):
        return re.sub(rf"(?<!\w){re.escape(key)}(?!\w)", _HIDDEN, value)
    return value.replace(key, _HIDDEN)


def is_placeholder(key: str) -> bool:
    """Local servers take keys such as `EMPTY` or `1`. To hide those in a model's reply would damage it."""
    return len(key) < _SHORTEST_SECRET
