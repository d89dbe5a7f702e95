"""What a run would ask of a model, estimated without calling one."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from random import Random
from typing import NamedTuple

from gen_tasks.bundle.blind import BlindRulebook
from gen_tasks.bundle.tasks import Tasks, as_tasks, type_of
from gen_tasks.core.chat import Message
from gen_tasks.core.errors import UsageError
from gen_tasks.core.jsontext import to_text
from gen_tasks.gym.agents import Agent, run_episode, scripted_agent
from gen_tasks.gym.episode import Episode, EpisodeOver, Usage
from gen_tasks.results.files import is_run, read_rollouts
from gen_tasks.results.info import RunInfo
from gen_tasks.results.rollouts import key_of
from gen_tasks.runner.chat.agent import Prices, exact_prices
from gen_tasks.runner.loop import RunOptions, open_episode, plan_of
from gen_tasks.task_types.fetching import fetch

_SAMPLED_TASKS = 50
# Roughly how current tokenizers split text: a word or a part of a long one, three digits, a few signs.
_TOKEN = re.compile(r"[^\w\n]?[^\W\d_]{1,10}|\d{1,3}| ?(?:[^\w\s]|_){1,3}\n*|\s+")
_TOKENS_AROUND_A_MESSAGE = 5
_TOKENS_OF_A_REPLY = 100  # and of a calculation, where no oracle shows them


@dataclass(frozen=True)
class Estimate:
    requests: int
    input_tokens: int
    output_tokens: int  # without any reasoning
    cost: str | None  # in dollars, with no discount for caching; None without prices


@dataclass(frozen=True)
class DryRun:
    rollouts: int  # that are still to run
    done: int  # planned, and already saved
    parallel_calls: Estimate  # if the model makes as many tool calls in a turn as it can
    single_calls: Estimate  # if it makes one a turn
    from_oracle: bool  # if not, a task counts only its reading, one calculation and a short reply


class _Exchange(NamedTuple):
    """The tokens of something that the model writes, and of what it gets back."""

    written: int
    result: int = 0


def dry_run(
    bundle: Tasks | Path | str,
    options: RunOptions | None = None,
    *,
    prices: Prices | None = None,
    out: Path | str | None = None,
) -> DryRun:
    """Estimate from the oracle agent's episodes on a sample of tasks. What `out` holds is left out."""
    bundle, options = as_tasks(bundle, allow_blind=True), options or RunOptions()
    plan, prices = plan_of(bundle, options), prices and exact_prices(*prices)
    left = _rollouts_left(bundle, plan, out)
    sample = Random(0).sample(list(left), min(len(left), _SAMPLED_TASKS))
    parallel: Counter[str] = Counter()
    single: Counter[str] = Counter()
    oracle = _oracle_of(bundle)
    for task in sample:
        prompt, turns = _episode_sizes(open_episode(bundle, bundle[task - 1], options), oracle)
        parallel.update(_totals(prompt, turns, left[task]))
        single.update(_totals(prompt, [[exchange] for turn in turns for exchange in turn], left[task]))
    scale = left.total() / (sum(left[task] for task in sample) or 1)

    def scaled(totals: Counter[str]) -> Estimate:
        requests, read, written = (round(totals[key] * scale) for key in ("requests", "read", "written"))
        cost = prices.cost(Usage(read, written)) if prices else None
        return Estimate(
            requests, read, written, None if cost is None else f"{cost.quantize(Decimal('0.0001')):f}"
        )

    done = plan.planned - left.total()
    return DryRun(left.total(), done, scaled(parallel), scaled(single), from_oracle=oracle is not None)


def count_tokens(text: str) -> int:
    return len(_TOKEN.findall(text))


def _rollouts_left(bundle: Tasks, plan: RunInfo, out: Path | str | None) -> Counter[int]:
    """By task number."""
    saved = read_rollouts(Path(out), bundle) if out and is_run(Path(out)) else ()
    done = {key_of(rollout) for rollout, _ in saved if rollout["status"] != "error" or rollout["reply"]}
    planned = Counter(dict.fromkeys(plan.planned_tasks, plan.rollouts or 0))
    return planned - Counter(key[0] for key in done if plan.plans(*key))


def _oracle_of(bundle: Tasks) -> Agent | None:
    with suppress(UsageError):  # The task type has none.
        if not isinstance(bundle.rulebook, BlindRulebook):
            return scripted_agent("oracle", bundle.rulebook, type_of(bundle))
    return None


def _episode_sizes(episode: Episode, oracle: Agent | None) -> tuple[int, list[list[_Exchange]]]:
    """The tokens of the first request, and of each turn."""
    opening = len(episode.messages)
    prompt = sum(map(_size, episode.messages)) + sum(count_tokens(to_text(tool)) for tool in episode.tools)
    if oracle:
        run_episode(oracle, episode)
        return prompt, list(_turns(episode.messages[opening:]))
    with suppress(EpisodeOver):
        fetch(episode)
    calculation = [[_Exchange(_TOKENS_OF_A_REPLY, _TOKENS_OF_A_REPLY)]] if episode.tools else []
    return prompt, [*_turns(episode.messages[opening:]), *calculation, [_Exchange(_TOKENS_OF_A_REPLY)]]


def _turns(messages: list[Message]) -> Iterator[list[_Exchange]]:
    results = {message.get("tool_call_id"): _size(message) for message in messages}
    for message in (message for message in messages if message["role"] == "assistant"):
        calls = [
            _Exchange(_size_of_call(call["function"]), results.get(call["id"], 0))
            for call in message.get("tool_calls", ())
        ]
        yield calls or [_Exchange(_size(message))]


def _size(message: Message) -> int:
    return count_tokens(message["content"]) + _TOKENS_AROUND_A_MESSAGE


def _size_of_call(function: object) -> int:
    return count_tokens(to_text(function)) + _TOKENS_AROUND_A_MESSAGE


def _totals(prompt: int, turns: list[list[_Exchange]], rollouts: int) -> dict[str, int]:
    """Each request sends the whole conversation so far."""
    read = written = 0
    for turn in turns:
        read += prompt
        written += sum(exchange.written for exchange in turn)
        prompt += sum(map(sum, turn))
    return {"requests": len(turns) * rollouts, "read": read * rollouts, "written": written * rollouts}
