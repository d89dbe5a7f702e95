"""A chat model as an agent."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any, NamedTuple

import orjson

from gen_tasks.core.chat import Message, ToolCall
from gen_tasks.core.errors import UsageError
from gen_tasks.gym.episode import CUT_OFF, Episode, Usage
from gen_tasks.gym.messages import normalize, split_think_block
from gen_tasks.runner.amounts import require_amount
from gen_tasks.runner.chat.client import ChatModel
from gen_tasks.runner.chat.endpoint import Endpoint
from gen_tasks.runner.chat.failures import ContextFull

_RESERVED_OPTIONS = ("model", "messages", "tools", "stream", "n")


class Prices(NamedTuple):
    """Dollars per million tokens, used if the server reports no cost."""

    input: Decimal
    output: Decimal

    def cost(self, usage: Usage) -> Decimal | None:
        if usage.input_tokens is None or usage.output_tokens is None:
            return None
        return (usage.input_tokens * self.input + usage.output_tokens * self.output) / 1_000_000


class ModelAgent(ChatModel):
    """`options` go into every request as they are: temperature, max_tokens, and whatever the server takes."""

    def __init__(
        self,
        model: str,
        endpoint: Endpoint,
        options: Mapping[str, Any] | None = None,
        *,
        prices: Prices | None = None,
        max_episode_tokens: int | None = None,
    ) -> None:
        self._options = dict(options or {})
        if reserved := [key for key in _RESERVED_OPTIONS if key in self._options]:
            raise UsageError(f"{reserved[0]!r} cannot be a request option: the runner sets it")
        self._prices = prices and Prices(*(require_amount("a price", price) for price in prices))
        self._max_episode_tokens = max_episode_tokens
        super().__init__(model, endpoint)
        self.recorded_options = {**self._options, "max_episode_tokens": max_episode_tokens}
        self.recorded_endpoint = endpoint.public_url

    def __call__(self, episode: Episode) -> None:
        budget = self._max_episode_tokens or default_token_budget(episode)
        while not episode.over:
            try:
                self._take_turn(episode)
            except ContextFull as failure:
                # If even the first prompt does not fit, the model is not at fault.
                status = "limit" if episode.turns else "error"
                episode.stop(status, f"the conversation does not fit the model's context. {failure}")
            if (episode.usage.output_tokens or 0) >= budget:
                episode.stop("limit", f"no reply within the limit of {budget:,} output tokens")

    def _take_turn(self, episode: Episode) -> None:
        request = {"model": self.name, "messages": [*map(_replayable, episode.messages)], **self._options}
        if episode.tools:
            request["tools"] = episode.tools
        received, cut_off, usage = self._client.complete(request, abandoned=lambda: episode.over)
        if usage.cost is None and self._prices:
            usage.cost = self._prices.cost(usage)
        episode.usage.add(usage)
        message = split_think_block(normalize({**received, "role": "assistant"}, episode.turns))
        if cut_off:
            episode.messages.append(message)
            episode.stop("limit", CUT_OFF)
        else:
            episode.step(message)


def default_token_budget(episode: Episode) -> int:
    """Output tokens for a whole episode: ample room to reason, growing with the size of the task."""
    return 4 * episode.limits.reply_characters + 1000 * episode.limits.tool_calls


def _replayable(message: Message) -> Message:
    """Servers parse the tool calls in a history, and llama.cpp and vLLM fail on broken arguments.

    Broken arguments are therefore sent as `{}`. The transcript keeps what the model wrote.
    """
    if "tool_calls" not in message:
        return message
    calls: list[ToolCall] = [
        call
        if _is_object(call["function"]["arguments"])
        else {**call, "function": {**call["function"], "arguments": "{}"}}
        for call in message["tool_calls"]
    ]
    return {**message, "tool_calls": calls}


def _is_object(text: str) -> bool:
    try:
        return isinstance(orjson.loads(text), dict)
    except orjson.JSONDecodeError:
        return False
