"""Changes to a request that a server has refused. Each gives None if it has nothing to change."""

import re
from collections.abc import Callable

from gen_tasks.core.records import Json

Change = Callable[[Json, str, str], Json | None]  # of a request, given its API and the refusal's text

_TOKEN_LIMITS = ("max_tokens", "max_completion_tokens", "max_output_tokens")
_FEWEST_TOKENS = 256


def streamed(request: Json, api: str, refusal: str = "") -> Json | None:
    # Only chat completions must be asked for their usage.
    usage = {"stream_options": {"include_usage": True}} if api == "chat" else {}
    return None if request.get("stream") else {"stream": True, **usage, **request}


def without(*fields: str) -> Change:
    def change(request: Json, api: str, refusal: str) -> Json | None:
        return {k: v for k, v in request.items() if k not in fields} if request.keys() & fields else None

    return change


def with_max_completion_tokens(request: Json, api: str, refusal: str) -> Json | None:
    rest = without("max_tokens")(request, api, refusal)
    return rest and {"max_completion_tokens": request["max_tokens"], **rest}


def with_fewer_tokens(request: Json, api: str, refusal: str) -> Json | None:
    """Without a limit, a server allows all that fits. Anthropic's API needs one, and says what fits."""
    if api != "anthropic":
        return without(*_TOKEN_LIMITS)(request, api, refusal)
    asked = request["max_tokens"]
    if type(asked) is not int:
        return None
    sizes = re.search(r"(?:(\d{1,9}) \+ )?\d+ > (\d{1,9})", refusal)
    fits = int(sizes[2]) - int(sizes[1] or 0) if sizes else asked // 2
    return request | {"max_tokens": fits} if _FEWEST_TOKENS <= fits < asked else None
