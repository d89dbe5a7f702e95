"""The rows and tools.yaml of `export --format verl`. adapters/verl.py has what verl then calls."""

from collections.abc import Iterable

import orjson

from gen_tasks.bundle.tasks import Tasks
from gen_tasks.core.records import Item, Json
from gen_tasks.exports.rows import FEATURES as TASK_FEATURES
from gen_tasks.exports.rows import TEXT, row_names_note, task_row
from gen_tasks.gym.episode import shared_tools
from gen_tasks.rulebooks import BUILT_IN, AnyRulebook, get_rulebook

SOURCE_PREFIX = "gen-tasks/"
_TOOL_CLASS = "gen_tasks.adapters.verl.PayrollTool"
FEATURES: dict[str, Json] = {
    "data_source": TEXT,
    "agent_name": TEXT,
    "prompt": TASK_FEATURES["prompt"],
    "reward_model": {"struct": [{"name": "style", **TEXT}, {"name": "ground_truth", **TEXT}]},
    "extra_info": {
        "struct": [
            {"name": "index", **TEXT},
            {"name": "tool_selection", "sequence": "string"},
            {"name": "tools_kwargs", "struct": [{"name": "task_json", **TEXT}, {"name": "rulebook", **TEXT}]},
        ]
    },
}


def verl_row(tasks: Tasks, item: Item, mode: str = "tools") -> Json:
    row = task_row(tasks, item, mode)
    tools = [spec["function"]["name"] for spec in orjson.loads(row["tools_json"])]
    if tools:
        row["prompt"][-1]["content"] += row_names_note(item.task)
    return {
        "data_source": SOURCE_PREFIX + row["rulebook"],
        "agent_name": "tool_agent" if tools else "single_turn_agent",
        "prompt": row["prompt"],
        "reward_model": {"style": "rule", "ground_truth": row["answer_json"]},
        "extra_info": {
            "index": row["id"],
            "tool_selection": tools,
            "tools_kwargs": {"task_json": row["task_json"], "rulebook": tasks.rulebook.stored()},
        },
    }


def tool_config(rulebooks: Iterable[AnyRulebook]) -> Json:
    """Each row selects its own tools. Built-in tools are always listed, so exports can be mixed."""
    every = (*map(get_rulebook, BUILT_IN), *rulebooks)
    specs = {spec["function"]["name"]: spec for rulebook in every for spec in shared_tools(rulebook)}
    entry = {"class_name": _TOOL_CLASS}
    return {"tools": [{**entry, "config": {"type": "native"}, "tool_schema": one} for one in specs.values()]}
