"""The interface of a task type. A task type works with any rulebook."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

from gen_tasks.core.chat import Message, ToolSpec
from gen_tasks.core.records import Item, Task
from gen_tasks.rulebooks import AnyRulebook
from gen_tasks.rulebooks.base import Step
from gen_tasks.rulebooks.reply_format import Judge
from gen_tasks.task_types.grades import Grade
from gen_tasks.task_types.tools import Tool


class Limits(NamedTuple):
    """What one episode may use."""

    turns: int
    tool_calls: int
    reply_characters: int


class AgentView(Protocol):
    """The part of an `Episode` that a scripted agent uses. Like a model, it never sees the answer."""

    id: str
    prompt: str
    messages: list[Message]
    tools: list[ToolSpec]

    def call_all(self, calls: Iterable[tuple[str, object]]) -> list[str]: ...


class TaskType(ABC):
    def __init__(self, rulebook: AnyRulebook) -> None:
        self.rulebook = rulebook
        # A task type that asks for something other than the rulebook's answer sets its own.
        self.reply_format = rulebook.reply_format

    @abstractmethod
    def request(self, task: Task, mode: str) -> str:
        """The user message that opens an episode."""

    @abstractmethod
    def tools(self, task: Task) -> list[Tool]:
        """The tools of one episode. Any state that they keep lasts as long as that episode."""

    @abstractmethod
    def limits(self, task: Task) -> Limits: ...

    @abstractmethod
    def grade(self, item: Item, reply: str, judge: Judge | None) -> Grade: ...

    @abstractmethod
    def solution(self, task: Task) -> list[Step]:
        """The worked solution. A data error raises `CaseError`."""

    @abstractmethod
    def scripted_agent(self, name: str) -> Callable[[AgentView], str]:
        """A baseline that needs no model. An unknown name raises `UsageError`."""
