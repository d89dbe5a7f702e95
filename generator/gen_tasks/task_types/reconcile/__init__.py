"""The `reconcile` task type: find exceptions to the reference row that reproduce every batch's total."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from gen_tasks.core.chat import Message
from gen_tasks.core.errors import CaseError, UsageError, one_of
from gen_tasks.core.jsontext import to_text
from gen_tasks.core.records import Answer, Item, Reply, Task
from gen_tasks.rulebooks.base import Step
from gen_tasks.rulebooks.files.reconciliation.replies import REPLY_FORMAT, BadList, changes_of, reply_of
from gen_tasks.rulebooks.files.reconciliation.rulebook import Reconciliation
from gen_tasks.rulebooks.files.reconciliation.totals import Case, Totals
from gen_tasks.rulebooks.reply_format import Field, Judge, ReplyFormat
from gen_tasks.task_types.base import AgentView, Limits, TaskType
from gen_tasks.task_types.fetching import fetch
from gen_tasks.task_types.grades import Grade
from gen_tasks.task_types.reconcile import grading
from gen_tasks.task_types.reconcile.search import search

AGENTS = ("search", "no-exceptions", "empty")
_TURNS, _TURNS_AN_EXCEPTION = 100, 25


class Reconcile(TaskType):
    name = "reconcile"

    @cached_property
    def _rules(self) -> Reconciliation:
        """Not needed until a reply is graded, so an episode can run where the formulas are not at hand."""
        rules = self.rulebook.reconciliation
        assert isinstance(rules, Reconciliation)
        return rules

    @property
    def reply_format(self) -> ReplyFormat:
        return REPLY_FORMAT

    def limits(self, task: Task) -> Limits:
        exceptions = sum(document.get("exceptions", 0) for document in task["documents"])
        turns = _TURNS + _TURNS_AN_EXCEPTION * exceptions
        return Limits(turns, 4 * turns, 16_000 + 200 * exceptions)

    def grade(self, item: Item, reply: str, judge: Judge | None, transcript: Sequence[Message]) -> Grade:
        return grading.grade(self._rules, item.task, reply, self.limits(item.task).reply_characters)

    def fields(self, task: Task, reply: Reply) -> dict[str, Field]:
        """With the totals that the reply's exceptions give."""
        case, found = self._rules.read(task), super().fields(task, reply)
        with suppress(BadList):
            changes = changes_of(self._rules.declaration, reply, case.exceptions)
            for number, total in enumerate(Totals(self._rules.declaration, case).given(changes), 1):
                found[f"total {number}"] = Field(self._rules.total_text(total), section=("total",))
        return found

    def cases(self, item: Item) -> list[Any]:
        case = self._rules.read(item.task)
        try:
            planted = changes_of(self._rules.declaration, item.answer["expected"], case.exceptions)
        except BadList as error:
            raise CaseError(f"the expected list: {error}") from None
        return [case._replace(planted=planted)]

    def answer_fault(self, cases: Sequence[Case], answer: Answer) -> str | None:
        return self._rules.fault(cases[0])

    def expected_without_key(self, item: Item) -> Reply:
        return reply_of(self._rules.declaration, ())

    def solution(self, item: Item) -> list[Step]:
        return self._rules.explain(self.cases(item)[0])

    def scripted_agent(self, name: str) -> Callable[[AgentView], str]:
        if name == "oracle":
            raise UsageError(
                "reconcile tasks have no oracle, since only their key holds the exceptions. "
                "Use --agent search, which solves the low levels"
            )
        if one_of("agent", name, AGENTS) == "search":
            return self._search
        reply = "" if name == "empty" else to_text(reply_of(self._rules.declaration, ()))
        return lambda episode: reply

    def _search(self, episode: AgentView) -> str:
        declaration = self._rules.declaration
        return to_text(reply_of(declaration, search(declaration, self._rules.read(fetch(episode)))))
