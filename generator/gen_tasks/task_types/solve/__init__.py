"""The `solve` task type: read a case, and reply with its answer or with what blocks it."""

from collections.abc import Callable

from gen_tasks.core.records import Item, Task
from gen_tasks.rulebooks.base import Step
from gen_tasks.rulebooks.reply_format import Judge
from gen_tasks.task_types.base import AgentView, Limits, TaskType
from gen_tasks.task_types.grades import Grade
from gen_tasks.task_types.solve import agents, grading, prompts
from gen_tasks.task_types.solve.tools import CaseTools
from gen_tasks.task_types.tools import Tool


class Solve(TaskType):
    def request(self, task: Task, mode: str) -> str:
        return prompts.user_message(task, mode)

    def tools(self, task: Task) -> list[Tool]:
        return CaseTools(self.rulebook, task).tools()

    def limits(self, task: Task) -> Limits:
        documents, sections = len(task["documents"]), self.reply_format.sections(task)
        if not sections:
            return Limits(turns=12 + documents, tool_calls=20 + 2 * documents, reply_characters=16_000)
        # Enough to read every document twice, one call a turn, and to work each section out in steps.
        turns = 20 + 2 * documents + 20 * sections
        return Limits(turns=turns, tool_calls=2 * turns, reply_characters=16_000 + 1_500 * sections)

    def grade(self, item: Item, reply: str, judge: Judge | None) -> Grade:
        return grading.grade(self.rulebook, item, reply, self.limits(item.task).reply_characters, judge)

    def solution(self, task: Task) -> list[Step]:
        return self.rulebook.explain(self.rulebook.read(task))

    def scripted_agent(self, name: str) -> Callable[[AgentView], str]:
        return agents.scripted_agent(self.rulebook, name)
