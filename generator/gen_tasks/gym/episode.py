"""One attempt at one task: start, call tools, finish. An episode never holds the expected reply."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, cast

from gen_tasks.core.amounts import require_amount
from gen_tasks.core.chat import Message, ToolCall, ToolSpec, check_mode
from gen_tasks.core.errors import GenTasksError, UsageError, clip, one_of
from gen_tasks.core.jsontext import to_text
from gen_tasks.core.records import OfficeAnswer, Task, type_name
from gen_tasks.gym.turns import TurnLog
from gen_tasks.rulebooks import AnyRulebook
from gen_tasks.task_types import task_type_of
from gen_tasks.task_types.tools import Toolbox

CUT_OFF = "the response was cut off at the limit on tokens"


class EpisodeOver(GenTasksError):
    """The episode has ended, so it takes no more calls or messages."""


@dataclass
class Usage:
    """What an agent spent, as far as it is known."""

    input_tokens: int | None = None
    output_tokens: int | None = None  # reasoning included
    reasoning_tokens: int | None = None
    cost: Decimal | None = None
    cached_tokens: int | None = None  # the input tokens that were read from a cache
    cache_write_tokens: int | None = None  # and those that were written to it

    def add(self, other: "Usage") -> None:
        for name, amount in vars(other).items():
            if amount is not None:
                setattr(self, name, (getattr(self, name) or 0) + amount)


@dataclass(frozen=True)
class Recorded:
    """An attempt that was made elsewhere, without an `Episode`."""

    reply: str | None
    stopped: tuple[str, str] | None = None
    transcript: list[Message] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)


class Episode:
    """An agent reads `messages` and `tools`. It then either makes `call`s and `finish`es, or hands
    each of a chat model's messages to `step` until the episode is `over`.

    An ask task needs `office`, from its answer. Only the tools show it, as each question comes due.
    """

    def __init__(
        self,
        task: Task,
        rulebook: AnyRulebook,
        rulebook_text: str,
        *,
        mode: str = "tools",
        max_turns: int | None = None,
        max_tool_calls: int | None = None,
        office: Sequence[OfficeAnswer] | None = None,
    ) -> None:
        if isinstance(task, tuple):
            raise UsageError("an episode takes a task without its answer: give item.task")
        check_mode(mode)
        task_type = task_type_of(rulebook, type_name(task))
        self.id = task["id"]
        self.prompt = task["prompt"]
        self.messages: list[Message] = [
            {"role": "system", "content": rulebook_text},
            {"role": "user", "content": task_type.request(task, mode)},
        ]
        # Frameworks with their own loop call this directly. `replay` applies the limits later.
        self.toolbox = Toolbox(task_type.tools(task, office) if mode == "tools" else ())
        self.tools = self.toolbox.specs
        limits = task_type.limits(task)
        self.limits = limits._replace(
            turns=limits.turns if max_turns is None else max_turns,
            tool_calls=limits.tool_calls if max_tool_calls is None else max_tool_calls,
        )
        self.turns = 0
        self.tool_calls = 0
        self.usage = Usage()
        self.turn_log = TurnLog()
        self.reply: str | None = None
        self.stopped: tuple[str, str] | None = None  # ("limit", "malformed" or "error", the cause)

    @property
    def over(self) -> bool:
        return self.reply is not None or self.stopped is not None

    @property
    def transcript(self) -> list[Message]:
        """The messages without the rulebook, which is the same in every episode."""
        return self.messages[1:]

    def call(self, name: str, arguments: object = None) -> str:
        """Call one tool, and get its result as JSON text. Past the limit, raises `EpisodeOver`."""
        return self.call_all([(name, arguments)])[0]

    def call_all(self, calls: Iterable[tuple[str, object]]) -> list[str]:
        """Make parallel calls. They count toward the limit on calls; only `step` counts turns."""
        self._require_open()
        requests = [
            numbered_call(number, name, arguments)
            for number, (name, arguments) in enumerate(calls, self.tool_calls + 1)
        ]
        if not requests:
            return []
        self.messages.append({"role": "assistant", "content": "", "tool_calls": requests})
        results = self._answer(requests)
        self._require_open()
        return results

    def step(self, message: Any) -> None:
        """Take a chat model's message: answer its tool calls or, if it has none, finish with its text."""
        self._require_open()
        message = _checked(message)
        self.turns += 1
        self.messages.append(message)
        if not message.get("tool_calls"):
            self.reply = message.get("content") or ""
            return
        self._answer(message["tool_calls"])
        if self.turns >= self.limits.turns:
            self.stop("limit", f"no reply within the limit of {self.limits.turns} turns")

    def finish(self, reply: str) -> None:
        self.step({"role": "assistant", "content": reply})

    def add_usage(self, *, cost: Decimal | float | str | None = None, **tokens: int | None) -> None:
        """Report what the agent has just spent: dollars, and any of `Usage`'s counts. Reports add up."""
        for name, count in tokens.items():
            one_of("count of tokens", name, vars(self.usage))
            if count is not None and (type(count) is not int or not 0 <= count <= 10**12):
                raise UsageError(f"{name} takes a whole number from 0, not {clip(count)}")
        self.usage.add(Usage(cost=None if cost is None else require_amount("cost", cost), **tokens))

    def stop(self, status: str, cause: str) -> None:
        """End without a reply. A `limit` or `malformed` is the model's failure, and an `error` is not."""
        one_of("status", status, ("limit", "malformed", "error"))
        if not self.over:
            self.stopped = (status, cause)

    def _require_open(self) -> None:
        if self.over:
            cause = self.stopped[1] if self.stopped else "it has its reply"
            raise EpisodeOver(f"the episode is over: {cause}")

    def _answer(self, requests: list[ToolCall]) -> list[str]:
        results = []
        for request in requests:
            if self.tool_calls >= self.limits.tool_calls:
                self.stop("limit", f"more than the limit of {self.limits.tool_calls} tool calls")
                break
            self.tool_calls += 1
            function = request["function"]
            result = self.toolbox.call(function["name"], function["arguments"])
            self.messages.append({"role": "tool", "tool_call_id": request["id"], "content": result})
            results.append(result)
        return results


def _checked(message: Any) -> Message:
    """Refuse a bad message now. During grading or saving it would end the whole run."""
    if hasattr(message, "model_dump"):  # as the openai package returns it
        message = message.model_dump(exclude_none=True)
    try:
        calls = message.get("tool_calls") or ()
        names = (text for call in calls for text in (call["id"], call["function"]["name"]))
        valid = all(isinstance(text, str) for text in (message.get("content") or "", *names))
        valid = valid and all("arguments" in call["function"] for call in calls)
    except (AttributeError, KeyError, TypeError):
        valid = False
    if not valid:
        raise UsageError(
            "step takes a chat message in OpenAI's form: text as its content, "
            "and in each of its tool_calls an id and a function with a name and arguments"
        )
    return cast(Message, {"role": "assistant", **message})


def numbered_call(number: int, name: str, arguments: object) -> ToolCall:
    text = arguments if isinstance(arguments, str) else to_text({} if arguments is None else arguments)
    # Nine letters or digits: the one form of id that every chat template accepts.
    return {"id": f"call{number:05d}", "type": "function", "function": {"name": name, "arguments": text}}


def shared_tools(rulebook: AnyRulebook, task_type: str = "solve") -> list[ToolSpec]:
    """The tools for a framework that has one list for all tasks. They name no task's reference rows."""
    task = Task(id="", prompt="", documents=[], references=[], type=task_type)
    return Episode(task, rulebook, "", office=[]).tools


Attempt = Episode | Recorded
