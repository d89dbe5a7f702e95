"""A scripted model with a different habit on each task, and what `gen-tasks run` makes of it."""

import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from gen_tasks.gym.episode import Episode
from gen_tasks.runner.chat.agent import ModelAgent
from gen_tasks.runner.chat.endpoint import Endpoint
from gen_tasks.runner.loop import RunOptions, run_agent
from tests.files.support import EXPENSES
from tests.support.chat_server import ChatServer, calling, completion, solver

HABITS = ("right", "mistake", "fenced", "bad calls", "too many calls", "too many turns", "cut off", "thinks")

BAD_CALLS = [
    ("read_document", {"document_id": "nowhere"}),
    ("read_document", {}),
    ("read_document", {"document_id": 7}),
    ("lookup_reference", {"reference": "third-half"}),
    ("list_documents", {"all": True}),
    ("calculate", {"program": "1 / 0"}),
]
# These never reach a tool in a framework that parses and routes calls itself.
BROKEN_CALLS = [("calculate", '{"program": "1 +'), ("get_answer", {})]

SUITES = {
    "monthly": {"seed": 7, "count": 8},
    "office": {"seed": 7, "count": 8, "style": "office", "locale": "ja_JP"},
    "annual": {"seed": 7, "count": 8, "rulebook": "annual", "levels": [1]},
    "file": {"seed": 7, "count": 8, "rulebook": str(EXPENSES)},
}


def require(module):
    """Skip without the framework, unless this is its own environment in .ci/adapters."""
    if find_spec(module) is None and not os.environ.get("ADAPTER_TESTS_MUST_RUN"):
        pytest.skip(f"{module} is not installed", allow_module_level=True)


def script_path(name):
    return str(Path(sys.executable).with_name(name))


def run_script(name, *arguments, cwd, **variables):
    """Run a command of this environment, with no key and no telemetry."""
    environment = {
        **{key: value for key, value in os.environ.items() if not key.startswith(("INSPECT_", "PRIME_"))},
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "HF_HUB_OFFLINE": "1",
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "DO_NOT_TRACK": "1",
        **variables,
    }
    command = [script_path(name), *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=600)


def with_habits(tasks, bad_calls=BAD_CALLS):
    """A chat server's script. Task n has habit n."""
    rulebook, right = tasks.rulebook, solver(tasks.rulebook)
    by_id = {item.task["id"]: (HABITS[index % len(HABITS)], item) for index, item in enumerate(tasks)}

    def script(request):
        messages = request["messages"]
        turn = sum(message["role"] == "assistant" for message in messages)
        if turn == 0:
            return right(request)
        habit, item = by_id[json.loads(messages[3]["content"])[0]["id"][:16]]
        if habit == "bad calls" and turn == 1:
            return calling(*bad_calls, prefix="bad")
        if habit == "too many calls":
            return calling(
                *[("list_documents", {})] * Episode(item.task, rulebook, "").limits.tool_calls, prefix="many"
            )
        if habit == "too many turns":
            return calling(("calculate", {"program": f"{turn} + 1"}), prefix=f"turn{turn}")
        reply = solver(rulebook, _telling_mistake(rulebook, item) if habit == "mistake" else None)(request)
        return _ending(habit, reply) if isinstance(reply, str) else reply

    return script


def _telling_mistake(rulebook, item):
    case = rulebook.read(item.task)
    return next(name for name in rulebook.mistakes if rulebook.solve(case, name) != item.answer["expected"])


def _ending(habit, reply):
    if habit == "cut off":
        return completion(reply, "length")
    return {"fenced": f"```json\n{reply}\n```", "thinks": f"<think>Is it {{}}?</think>\n{reply}"}.get(
        habit, reply
    )


def own_run(tasks, script, **options):
    """The run that gen-tasks itself makes, and the first request that it sent."""
    with ChatServer(script) as server, ModelAgent("scripted", Endpoint(server.url)) as agent:
        run = run_agent(tasks, agent, RunOptions(**{"rollouts": 1, "concurrency": 1, **options}))
    return run, server.requests[0]


def tool_results(messages):
    return [message["content"] for message in messages if message["role"] == "tool"]
