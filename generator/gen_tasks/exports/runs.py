"""A run's passing rollouts, as rows for supervised fine-tuning."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import orjson

from gen_tasks.bundle.blind import BlindBundle
from gen_tasks.bundle.reader import Bundle
from gen_tasks.core.chat import Message, ToolCall, system_text
from gen_tasks.core.errors import GenTasksError, UsageError
from gen_tasks.core.records import Json
from gen_tasks.exports.sft import RowStyle, row_of
from gen_tasks.gym.episode import Episode, numbered_call
from gen_tasks.gym.messages import reasoning_of
from gen_tasks.gym.reasoning import split_reasoning
from gen_tasks.results.files import not_graded
from gen_tasks.results.rollouts import Rollout, key_of
from gen_tasks.results.run import Run, with_transcripts

LEFT_OUT = {
    "not_passed": "they did not pass",
    "no_transcript": "they have no transcript, so their replies would come from nowhere",
    "broken_call": "a tool call's arguments are no JSON object",
    "does_not_replay": "the task's tools do not give their transcripts",
    "repeated": "they repeat an earlier rollout of their task",
}


def passed(run: Run) -> list[Rollout]:
    return [rollout for rollout in run.rollouts if rollout["status"] == "passed"]


class _Unfit(Exception):
    """Its argument is a key of `LEFT_OUT`."""


class PassingRollouts:
    def __init__(self, run: Run) -> None:
        if isinstance(run.bundle, BlindBundle):
            raise not_graded(run.path)
        if not isinstance(run.bundle, Bundle):
            raise UsageError(
                "this run is only in memory. Save it with run.save(folder), and export that folder"
            )
        self.run, self.bundle, self.name = run, run.bundle, run.path or "the run"
        self._passed = passed(run)
        self._left_out = Counter(not_passed=len(run.rollouts) - len(self._passed))
        self._with_reasoning = 0

    @cached_property
    def digest(self) -> str:
        info = self.run.info
        rollouts = [(*key_of(one), one["reply"], one["seconds"]) for one in self._passed]
        return hashlib.sha256(
            ascii([self.bundle.digest, info.model, info.options, rollouts]).encode()
        ).hexdigest()

    def rows(self, style: RowStyle) -> Iterator[Json]:
        written: set[bytes] = set()
        for rollout in with_transcripts(replace(self.run, rollouts=self._passed)):
            try:
                row = row_of(self._replayed(rollout), style)
            except _Unfit as unfit:
                self._left_out[unfit.args[0]] += 1
                continue
            has_reasoning = any("reasoning_content" in message for message in row["messages"])
            for message in () if style.reasoning else row["messages"]:
                message.pop("reasoning_content", None)
            if (digest := hashlib.sha256(orjson.dumps(row)).digest()) in written:
                self._left_out["repeated"] += 1
                continue
            written.add(digest)
            self._with_reasoning += has_reasoning
            yield row
        if not written:
            causes = "".join(f". Left out {n:,}: {LEFT_OUT[why]}" for why, n in (+self._left_out).items())
            raise GenTasksError(f"{self.name} has no rollout to export{causes}")

    def counts(self) -> Json:
        """Complete once `rows` is exhausted."""
        total = len(self.run.rollouts)
        return {
            "rollouts": total,
            "rows": total - self._left_out.total(),
            "with_reasoning": self._with_reasoning,
            "left_out": dict(+self._left_out),
        }

    def _replayed(self, rollout: Rollout) -> Episode:
        """A transcript can come from outside, so its calls are made again, and must give its results."""
        info, item, transcript = self.run.info, self.bundle[rollout["task"] - 1], rollout["transcript"]
        if not transcript and info.mode == "tools":
            raise _Unfit("no_transcript")
        turns = [message for message in transcript if message["role"] == "assistant"]
        if not turns or turns[-1].get("tool_calls"):
            turns.append({"role": "assistant", "content": rollout["reply"] or ""})
        episode = Episode(
            item.task,
            self.bundle.rulebook,
            system_text(self.bundle.rulebook_text, info.options.get("system_prompt")),
            mode=info.mode,
            max_turns=len(turns),
            max_tool_calls=len(transcript),
            office=item.answer.get("office"),
        )
        for message in turns:
            if episode.over:
                raise _Unfit("does_not_replay")
            episode.step(_portable(message, episode.tool_calls))
        reply = split_reasoning(rollout["reply"] or "").reply
        if episode.reply != reply or _results(episode.messages) != _results(transcript):
            raise _Unfit("does_not_replay")
        return episode


def _results(messages: list[Message]) -> list[str]:
    return [message["content"] for message in messages if message["role"] == "tool"]


def _portable(message: Message, earlier_calls: int) -> Message:
    """The message without its provider's own keys, signatures and ids."""
    in_text, content, _ = split_reasoning(message["content"])
    result = Message(role="assistant", content=content)
    if calls := message.get("tool_calls"):
        result["tool_calls"] = [_call(call, number) for number, call in enumerate(calls, earlier_calls + 1)]
    if reasoning := (reasoning_of(message) or in_text).strip():
        result["reasoning_content"] = reasoning
    return result


def _call(call: ToolCall, number: int) -> ToolCall:
    name, text = call["function"]["name"], call["function"]["arguments"].strip() or "{}"
    try:
        arguments = orjson.loads(text)
    except ValueError:
        arguments = None
    if not isinstance(arguments, dict):
        raise _Unfit("broken_call")
    return numbered_call(number, name, text)
