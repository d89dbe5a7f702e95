"""A rollout's chat messages as turns, in which each tool call has its result."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from gen_tasks.core.records import Json
from gen_tasks.gym.messages import reasoning_of
from gen_tasks.report import words
from gen_tasks.report.readable import readable_arguments, readable_text
from gen_tasks.results.folder import ROLLOUTS, read_rollouts
from gen_tasks.results.rollouts import Rollout
from gen_tasks.results.run import Run

_SUMMARY_LENGTH = 80


class Call(NamedTuple):
    name: str
    arguments: str
    result: str | None = None

    @property
    def summary(self) -> str:
        """The arguments on one line, cut short if need be."""
        return words.excerpt(self.arguments, _SUMMARY_LENGTH)

    @property
    def refused(self) -> bool:
        return self.result is not None and self.result.lstrip("{ \n").startswith('"error"')


@dataclass
class Turn:
    role: str
    text: str
    reasoning: str = ""
    calls: list[Call] = field(default_factory=list)

    @property
    def tally(self) -> str:
        counts = Counter(call.name for call in self.calls)
        return ", ".join(f"{name} × {count:,}" for name, count in counts.items())


def turns_of(messages: list[Json], reply: str | None) -> list[Turn]:
    turns: list[Turn] = []
    waiting: dict[str, int] = {}  # the last turn's calls that have no result yet: each id's position
    for message in messages:
        text = message.get("content") or ""
        if message["role"] == "tool" and waiting:
            # A result that names no call answers the first.
            named = str(message.get("tool_call_id"))
            position, calls = waiting.pop(named if named in waiting else next(iter(waiting))), turns[-1].calls
            calls[position] = calls[position]._replace(result=readable_text(text))
            continue
        made = message.get("tool_calls", ())
        waiting = {call["id"]: position for position, call in enumerate(made)}
        calls = [Call(c["function"]["name"], readable_arguments(c["function"]["arguments"])) for c in made]
        turns.append(Turn(message["role"], text, reasoning_of(message), calls))
    # Replies that were collected elsewhere may come without their last message, or without any.
    if reply is not None and not (turns and turns[-1].role == "assistant" and turns[-1].text == reply):
        turns.append(Turn("assistant", reply))
    return turns


class Transcripts:
    """Those of one run. They are most of its size, so a report holds one run's at a time."""

    def __init__(self, run: Run) -> None:
        self._saved: dict[tuple[int, int, str | None], list[Json]] = {}
        left_out = not any(rollout["transcript"] for rollout in run.rollouts)
        if left_out and run.path and (run.path / ROLLOUTS).is_file():
            self._saved = {_key(rollout): rollout["transcript"] for rollout, _ in read_rollouts(run.path)}

    def of(self, rollout: Rollout) -> list[Turn]:
        return turns_of(rollout["transcript"] or self._saved.get(_key(rollout), []), rollout["reply"])


def _key(rollout: Rollout) -> tuple[int, int, str | None]:
    # With the reply, since a run that is still going may have retried the rollout in the meantime.
    return rollout["task"], rollout["rollout"], rollout["reply"]
