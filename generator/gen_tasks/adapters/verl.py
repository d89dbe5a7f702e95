"""For verl: the tool class that an export's tools.yaml names, and the reward."""

import re
from typing import Any

import orjson

from gen_tasks.adapters.scoring import COMMON_METRICS, metrics, replay
from gen_tasks.core.errors import UsageError, clip
from gen_tasks.core.records import Json
from gen_tasks.exports.rows import read_item
from gen_tasks.exports.verl import SOURCE_PREFIX
from gen_tasks.gym.episode import Episode
from gen_tasks.gym.grader import grade_attempt
from gen_tasks.rulebooks import BUILT_IN, get_rulebook

__all__ = ["PayrollTool", "compute_score"]

# Decoding drops a chat template's special tokens, and leaves the role's name on a line after a tool's result.
_ASSISTANT_TURN = re.compile(r"(?:</tool_response>|[}\]]\"?)\s*assistant\n")
_UNFINISHED = re.compile(r"\A\s*<think>|<tool_call>")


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
        task = orjson.loads(agent_data.tools_kwargs["task_json"])
        name = agent_data.tools_kwargs.get("rulebook")
        # The first release's rows do not name their rulebook here.
        name = name or next(known for known in BUILT_IN if get_rulebook(known).task_schema.accepts(task))
        return _response(Episode(task, get_rulebook(name), "").toolbox.call(self.name, parameters)), 0.0, {}

    async def release(self, instance_id: str, **_: object) -> None:
        pass


def _response(text: str | None) -> Any:
    from verl.tools.schemas import ToolResponse  # verl is installed, as only verl calls this.

    return ToolResponse(text=text)


def compute_score(
    data_source: str, solution_str: str, ground_truth: str, extra_info: Json, **_: object
) -> dict[str, float]:
    """The score under "score", with its components. `solution_str` is every turn after the prompt."""
    if not data_source.startswith(SOURCE_PREFIX):
        raise UsageError(f"the data source {clip(data_source)} is not from `gen-tasks export --format verl`")
    stored = extra_info["tools_kwargs"].get("rulebook")
    rulebook = get_rulebook(stored or data_source.removeprefix(SOURCE_PREFIX))
    item = read_item(extra_info["tools_kwargs"]["task_json"], ground_truth)
    last_turn = _ASSISTANT_TURN.split(solution_str)[-1] if len(extra_info["tool_selection"]) else solution_str
    # Some templates open the <think> block in the prompt, so only its end is here.
    reply = last_turn.rpartition("</think>")[2]
    messages = [] if _UNFINISHED.search(reply) else [{"role": "assistant", "content": reply}]
    figures = metrics(grade_attempt(rulebook, item, replay(rulebook, item.task, messages)))
    return {name: figures[name] for name in ("score", *COMMON_METRICS)}
