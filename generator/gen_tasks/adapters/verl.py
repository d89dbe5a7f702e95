"""For verl: the rows of `export --format verl`, the tool class of its tools.yaml, and the reward."""

import re
from typing import Any

import orjson

from gen_tasks.adapters.scoring import COMMON_METRICS, grade_episode, metrics, replay
from gen_tasks.core.errors import UsageError, clip
from gen_tasks.core.records import Item, Json
from gen_tasks.exports.rows import FEATURES as TASK_FEATURES
from gen_tasks.exports.rows import TEXT, read_item, row_names_note, task_row
from gen_tasks.results.rollouts import Tasks
from gen_tasks.rulebooks import get_rulebook
from gen_tasks.task_types.tools import Toolbox, tool_specs

__all__ = ["PayrollTool", "compute_score"]

_SOURCE = "gen-tasks/"
# Decoding drops a chat template's special tokens, and leaves the role's name on a line after a tool's result.
_ASSISTANT_TURN = re.compile(r"(?:</tool_response>|[}\]]\"?)\s*assistant\n")
_UNFINISHED = re.compile(r"\A\s*<think>|<tool_call>")

FEATURES: dict[str, Json] = {
    "data_source": TEXT,
    "agent_name": TEXT,
    "prompt": TASK_FEATURES["prompt"],
    "reward_model": {"struct": [{"name": "style", **TEXT}, {"name": "ground_truth", **TEXT}]},
    "extra_info": {
        "struct": [
            {"name": "index", **TEXT},
            {"name": "tool_selection", "sequence": "string"},
            {"name": "tools_kwargs", "struct": [{"name": "task_json", **TEXT}]},
        ]
    },
}


def verl_row(tasks: Tasks, item: Item, mode: str = "tools") -> Json:
    row = task_row(tasks, item, mode)
    tools = [spec["function"]["name"] for spec in orjson.loads(row["tools_json"])]
    if tools:
        row["prompt"][-1]["content"] += row_names_note(item.task)
    return {
        "data_source": _SOURCE + row["rulebook"],
        "agent_name": "tool_agent" if tools else "single_turn_agent",
        "prompt": row["prompt"],
        "reward_model": {"style": "rule", "ground_truth": row["answer_json"]},
        "extra_info": {
            "index": row["id"],
            "tool_selection": tools,
            "tools_kwargs": {"task_json": row["task_json"]},
        },
    }


def tool_config() -> Json:
    """What `tool_config_path` holds. Each row selects the tools of its own rulebook."""
    class_name = f"{__name__}.{PayrollTool.__name__}"
    return {
        "tools": [
            {"class_name": class_name, "config": {"type": "native"}, "tool_schema": spec}
            for spec in tool_specs([], searchable=True)
        ]
    }


class PayrollTool:
    """One of the tools, with the methods of verl's `BaseTool`. It keeps no state between calls."""

    def __init__(self, config: Json, tool_schema: Any) -> None:
        self.config = config
        self.tool_schema = tool_schema
        self.name = tool_schema.function.name

    async def create(self, instance_id: str | None = None, **_: object) -> tuple[str, Any]:
        return instance_id or self.name, _response(None)

    async def execute(
        self, instance_id: str, parameters: object, *, agent_data: Any, **_: object
    ) -> tuple[Any, float, Json]:
        toolbox = Toolbox(orjson.loads(agent_data.tools_kwargs["task_json"]), searchable=True)
        return _response(toolbox.call(self.name, parameters)), 0.0, {}

    async def release(self, instance_id: str, **_: object) -> None:
        pass


def _response(text: str | None) -> Any:
    from verl.tools.schemas import ToolResponse  # Only verl calls its tools, so it is there.

    return ToolResponse(text=text)


def compute_score(
    data_source: str, solution_str: str, ground_truth: str, extra_info: Json, **_: object
) -> dict[str, float]:
    """The score under "score", with its components. `solution_str` is every turn after the prompt."""
    if not data_source.startswith(_SOURCE):
        raise UsageError(f"the data source {clip(data_source)} is not from `gen-tasks export --format verl`")
    rulebook = get_rulebook(data_source.removeprefix(_SOURCE))
    item = read_item(extra_info["tools_kwargs"]["task_json"], ground_truth)
    last_turn = _ASSISTANT_TURN.split(solution_str)[-1] if len(extra_info["tool_selection"]) else solution_str
    # Some templates open the <think> block in the prompt, so only its end is here.
    reply = last_turn.rpartition("</think>")[2]
    messages = [] if _UNFINISHED.search(reply) else [{"role": "assistant", "content": reply}]
    figures = metrics(grade_episode(rulebook, item, replay(rulebook, item.task, messages)))
    return {name: figures[name] for name in ("score", *COMMON_METRICS)}
