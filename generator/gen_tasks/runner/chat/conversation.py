"""An episode as a model's turns build it, whether they come from the server or from a run's folder."""

from dataclasses import replace
from decimal import Decimal
from typing import Any

from gen_tasks.gym.episode import Episode, Usage
from gen_tasks.gym.messages import reasoning_of, take_message
from gen_tasks.gym.turns import Turn
from gen_tasks.runner.chat.apis.base import History

TRUNCATED = (
    "the server silently cut the prompt: it counted fewer tokens than for the shorter one before. "
    "Raise its context (Ollama: OLLAMA_CONTEXT_LENGTH or num_ctx; llama.cpp: --ctx-size), "
    "and turn off any truncation"
)


class Conversation:
    def __init__(self, episode: Episode, token_budget: int) -> None:
        self.episode = episode
        self._token_budget = token_budget
        self._received: dict[int, Any] = {}  # by the message's place in the episode
        self._least_input = 0  # the fewest tokens that the next prompt can have
        self._reasoning_tokens = 0

    @property
    def history(self) -> History:
        return [(message, self._received.get(place)) for place, message in enumerate(self.episode.messages)]

    def take(self, turn: Turn) -> None:
        episode, cost = self.episode, turn["usage"].get("cost")
        usage = replace(Usage(**turn["usage"]), cost=None if cost is None else Decimal(cost))
        episode.usage.add(usage)
        if episode.over:
            return
        if "stop" in turn:
            episode.messages += [turn["message"]] if "message" in turn else []
            episode.stop(*turn["stop"])
        elif "message" in turn:
            place = len(episode.messages)
            self._received[place] = turn.get("received")
            take_message(episode, turn["message"])
            # A chat template may leave out earlier reasoning, which shortens the prompt without harm.
            self._least_input = (usage.input_tokens or 0) - self._reasoning_tokens
            reasoned = usage.output_tokens if reasoning_of(episode.messages[place]) else 0
            self._reasoning_tokens += usage.reasoning_tokens or reasoned or 0
            if (episode.usage.output_tokens or 0) >= self._token_budget:
                episode.stop("limit", f"no reply within the limit of {self._token_budget:,} output tokens")

    def truncation(self, usage: Usage) -> str | None:
        """The cause of an `error`, if the usage shows that the model did not see all of its prompt."""
        return TRUNCATED if usage.input_tokens and usage.input_tokens < self._least_input else None
