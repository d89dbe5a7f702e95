"""Task types: what is asked of an agent, with which tools, and how its reply is graded."""

from gen_tasks.rulebooks import AnyRulebook
from gen_tasks.task_types.base import TaskType
from gen_tasks.task_types.solve import Solve


def task_type_of(rulebook: AnyRulebook) -> TaskType:
    """The one place that chooses a task type. All other code uses the interface."""
    return Solve(rulebook)
