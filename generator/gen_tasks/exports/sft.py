"""The oracle agent's trajectory through a task, as a row for supervised fine-tuning."""

import orjson

from gen_tasks.adapters.scoring import grade_episode
from gen_tasks.core.errors import GenTasksError
from gen_tasks.core.records import Item, Json
from gen_tasks.exports.rows import TEXT
from gen_tasks.gym.agents import scripted_agent
from gen_tasks.gym.episode import Episode
from gen_tasks.results.rollouts import Tasks, play

# As structs, each call and tool would gain the others' keys, filled with null.
FEATURES: dict[str, Json] = {"id": TEXT, "messages": {"list": "json"}, "tools": {"list": "json"}}


def sft_row(tasks: Tasks, item: Item, mode: str = "tools") -> Json:
    episode = Episode(item.task, tasks.rulebook, tasks.rulebook_text, mode=mode)
    play(scripted_agent("oracle", tasks.rulebook), episode)
    grade = grade_episode(tasks.rulebook, item, episode)
    if grade["status"] != "passed":
        raise GenTasksError(
            f"the oracle agent does not pass task {episode.id} ({grade['cause'] or grade['status']}). "
            "Check the bundle with `gen-tasks validate`"
        )
    for message in episode.messages:
        for call in message.get("tool_calls", ()):
            # Chat templates take an object, and many would quote JSON text a second time.
            call["function"]["arguments"] = orjson.loads(call["function"]["arguments"])
    return {"id": episode.id, "messages": episode.messages, "tools": episode.tools}
