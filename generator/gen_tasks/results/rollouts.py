"""A rollout: one graded attempt at one task, as a line of rollouts.jsonl holds it."""

import time
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Protocol

from gen_tasks.bundle.reader import Bundle
from gen_tasks.core.errors import GenTasksError, UsageError
from gen_tasks.core.jsontext import to_text
from gen_tasks.core.records import Item, Json
from gen_tasks.gym.episode import Agent, Episode, EpisodeOver, Usage
from gen_tasks.gym.grader import Grade, Judge, grade_failure, grade_reply
from gen_tasks.gym.messages import regular
from gen_tasks.rulebooks import AnyRulebook


class Tasks(Protocol):
    """A `Bundle` or a `Suite`."""

    @property
    def rulebook(self) -> AnyRulebook: ...
    @property
    def rulebook_text(self) -> str: ...
    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> Item: ...
    def __iter__(self) -> Iterator[Item]: ...


def as_tasks(bundle: Tasks | Path | str) -> Tasks:
    if isinstance(bundle, Path | str):
        return Bundle(bundle)
    if not hasattr(bundle, "rulebook"):
        raise UsageError(
            f"give a Suite, a Bundle or its folder, not a {type(bundle).__name__}. "
            "To run only the first tasks, use RunOptions(tasks=N)"
        )
    return bundle


class RunStopped(GenTasksError):
    """Raised by an agent or a judge when no later rollout could succeed, as with a bad key."""


class Attempt(Protocol):
    """What an agent left behind. An `Episode` is one."""

    @property
    def reply(self) -> str | None: ...
    @property
    def stopped(self) -> tuple[str, str] | None: ...
    @property
    def transcript(self) -> list[Json]: ...
    @property
    def usage(self) -> Usage: ...


class Rollout(Grade):
    id: str
    task: int  # the task's number in its bundle, from 1
    rollout: int  # from 1
    reply: str | None
    tool_calls: int | None  # None without a transcript
    seconds: float | None
    input_tokens: int | None
    output_tokens: int | None
    reasoning_tokens: int | None
    cost: str | None  # a decimal
    transcript: list[Json]  # chat messages, less the system message that holds the rulebook


def play(agent: Agent, episode: Episode) -> float:
    """Let an agent take an episode to its end, and return the seconds that it took."""
    started = time.perf_counter()
    try:
        reply: object = agent(episode)
        if isinstance(reply, str | dict) and not episode.over:
            episode.finish(reply if isinstance(reply, str) else to_text(reply))
        episode.stop("error", f"the agent returned {type(reply).__name__}, not a reply")
    except EpisodeOver:
        episode.stop("error", "the agent used another episode, which is over")
    except RunStopped:
        raise
    except GenTasksError as error:
        episode.stop("error", str(error))
    except Exception as error:  # The agent is the user's own code, and one failure should not lose the run.
        episode.stop("error", f"the agent raised {type(error).__name__}: {error}")
    return time.perf_counter() - started


def make_rollout(
    rulebook: AnyRulebook,
    item: Item,
    attempt: Attempt,
    *,
    task: int,
    rollout: int = 1,
    seconds: float | None = None,
    judge: Judge | None = None,
) -> Rollout:
    """Grade an attempt at the task with the number `task`."""
    if attempt.reply is None:
        grade = grade_failure(rulebook, item, *(attempt.stopped or ("error", "the episode was not finished")))
    else:
        grade = grade_reply(rulebook, item, attempt.reply, judge)
    usage = attempt.usage
    transcript = [
        message if _is_regular(message) else regular(message, turn)
        for turn, message in enumerate(attempt.transcript)
    ]
    return {
        "id": item.task["id"],
        "task": task,
        "rollout": rollout,
        **grade,
        "reply": attempt.reply,
        "tool_calls": sum(len(message.get("tool_calls", ())) for message in transcript)
        if transcript
        else None,
        "seconds": None if seconds is None else round(seconds, 3),
        "input_tokens": usage.input_tokens,
        "output_tokens": usage.output_tokens,
        "reasoning_tokens": usage.reasoning_tokens,
        "cost": None if usage.cost is None else f"{usage.cost:f}",
        "transcript": transcript,
    }


def _is_regular(message: Json) -> bool:
    """A user's agent may step with no content, or with arguments that are already parsed."""
    calls = message.get("tool_calls", [])
    return (
        isinstance(message.get("content"), str)
        and isinstance(calls, list)
        and all(call.get("type") and isinstance(call["function"]["arguments"], str) for call in calls)
    )


def regrade(rulebook: AnyRulebook, item: Item, rollout: Rollout, judge: Judge | None = None) -> Rollout:
    """Grade a saved reply afresh. A rollout that ended without one stays as it is."""
    if rollout["reply"] is None:
        return rollout
    return {**rollout, **grade_reply(rulebook, item, rollout["reply"], judge)}


def cost_of(rollout: Rollout) -> Decimal:
    return Decimal(rollout["cost"] or 0)
