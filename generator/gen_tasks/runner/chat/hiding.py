"""Keeping the key and the headers' values out of all that is shown or saved: some servers echo them."""

import re
from collections.abc import Iterable
from typing import Any

_HIDDEN = "[key hidden]"
_SHORTEST_SECRET = 8


class Secrets:
    def __init__(self, values: Iterable[str]) -> None:
        # A server may echo only the token of "Bearer TOKEN".
        forms = {form for value in values for form in (value.strip(), *value.split()[-1:]) if form}
        self._values = sorted(forms, key=len, reverse=True)

    def hide_in_error(self, value: Any) -> Any:
        return _hide(self._values, value)

    def hide_in_reply(self, value: Any, request: bytes) -> Any:
        """To hide a key such as `EMPTY`, or a value that is a word of the task, would damage the reply."""
        real = [one for one in self._values if len(one) >= _SHORTEST_SECRET and one.encode() not in request]
        return _hide(real, value)


def _hide(secrets: list[str], value: Any) -> Any:
    if not secrets:
        return value
    if isinstance(value, list):
        return [_hide(secrets, part) for part in value]
    if isinstance(value, dict):
        long = [secret for secret in secrets if len(secret) >= _SHORTEST_SECRET]
        return {_hide(long, name): _hide(secrets, part) for name, part in value.items()}
    for secret in secrets if isinstance(value, str) else ():
        if len(secret) >= _SHORTEST_SECRET:
            value = value.replace(secret, _HIDDEN)
        else:
            value = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", _HIDDEN, value)
    return value
