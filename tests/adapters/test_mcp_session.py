import json

import pytest

from gen_tasks.adapters import mcp_session as session_module
from gen_tasks.adapters.mcp_session import McpSession, Refusal
from gen_tasks.core.errors import GenTasksError
from gen_tasks.gym.episode import Episode
from gen_tasks.results.info import RunInfo
from gen_tasks.results.run import Run
from gen_tasks.results.writer import RunWriter
from gen_tasks.suite.suite import Suite
from tests.support.full_disk import files_limited_to


@pytest.fixture(scope="module")
def three(tmp_path_factory):
    return Suite(7, 3).write(tmp_path_factory.mktemp("three") / "bundle")


@pytest.fixture
def writer(three, tmp_path):
    with RunWriter(tmp_path / "run", three, RunInfo("client")) as writer:
        yield writer


def call(session, name, **arguments):
    return json.loads(session.call(name, arguments))


def test_a_reply_is_taken_once_and_nothing_tells_how_it_did(three, writer):
    session, expected = McpSession(three, writer), three[0].answer["expected"]
    first, second = (call(session, "start_task")["episode"] for _ in range(2))
    assert call(session, "submit", episode=first, reply=expected) == {"submitted": True}
    assert call(session, "submit", episode=second, reply="No idea.") == {"submitted": True}
    for name, arguments in [("submit", {"reply": "{}"}), ("list_documents", {})]:
        with pytest.raises(Refusal, match="it has ended"):
            call(session, name, episode=second, **arguments)
    with pytest.raises(Refusal, match="task 2 has no attempt left"):
        call(session, "start_task", task=three[1].task["id"])
    assert [r["components"]["exact"]["score"] for r in Run.open(writer.path).rollouts] == [1, 0]


def test_a_briefing_holds_only_what_an_agent_may_see(three, writer):
    briefing = call(McpSession(three, writer), "start_task", task=2)
    task = three[1].task
    assert briefing.pop("prompt").startswith(task["prompt"])
    assert briefing == {
        "episode": briefing["episode"],
        "task": 2,
        "tasks": 3,
        "id": task["id"],
        "rulebook": three.rulebook_text,
        "references": ["first-half", "second-half"],
        "tool_calls_left": Episode(task, three.rulebook, "").limits.tool_calls,
    }


def test_starting_an_open_task_again_gives_no_new_calls(three, writer):
    session = McpSession(three, writer)
    first, *_ = (call(session, "start_task") for _ in range(3))
    call(session, "list_documents", episode=first["episode"])
    with pytest.raises(Refusal, match="give it as task: 1, 2, 3"):
        call(session, "start_task")
    assert call(session, "start_task", task="1") == first | {"tool_calls_left": first["tool_calls_left"] - 1}


def test_a_new_session_hands_out_what_the_run_lacks(three, writer):
    def work(session, count):
        briefings = [call(session, "start_task") for _ in range(count)]
        for briefing in briefings:
            call(session, "submit", episode=briefing["episode"], reply="")
        return [briefing["task"] for briefing in briefings]

    session = McpSession(three, writer, rollouts=2)
    call(session, "start_task", task=2)  # and abandoned
    assert work(session, 3) == [1, 3, 1]
    session = McpSession(three, writer, rollouts=2)
    assert work(session, 3) == [2, 2, 3]
    with pytest.raises(Refusal, match="no tasks remain"):
        call(session, "start_task")
    assert len(Run.open(writer.path).rollouts) == 6


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("get_answer", {}, "unknown tool"),
        ("start_task", {"task": "4"}, r"^there is no task '4'\. Give an id, or 1 to 3$"),
        ("start_task", {"task": ["1"]}, "there is no task"),
        ("start_task", {"task_id": "1"}, "Did you mean 'task'"),
        ("list_documents", {"episode": None}, "no episode None is open"),
        ("list_documents", {"episode": {}}, "no episode"),
        ("submit", {"episode": "OPEN"}, "needs the argument 'reply'"),
        ("submit", {"episode": "OPEN", "answer": "{}"}, "unknown argument 'answer'"),
    ],
)
def test_a_bad_call_costs_no_attempt(three, writer, name, arguments, cause):
    session = McpSession(three, writer)
    token = call(session, "start_task")["episode"]
    with pytest.raises(Refusal, match=cause):
        session.call(name, {key: token if value == "OPEN" else value for key, value in arguments.items()})
    assert call(session, "submit", episode=token, reply="") == {"submitted": True}
    assert call(session, "start_task")["task"] == 2


def test_open_episodes_are_limited(three, writer, monkeypatch):
    monkeypatch.setattr(session_module, "MAX_OPEN", 1)
    session = McpSession(three, writer)
    call(session, "start_task")
    with pytest.raises(Refusal, match="the limit"):
        call(session, "start_task")


def test_a_reply_that_met_a_full_disk_can_be_submitted_again(three, writer):
    session = McpSession(three, writer)
    first, second, third = (call(session, "start_task")["episode"] for _ in range(3))
    call(session, "submit", episode=first, reply="one")
    room = (writer.path / "rollouts.jsonl").stat().st_size + 100
    with files_limited_to(room), pytest.raises(GenTasksError, match="cannot write"):
        call(session, "submit", episode=second, reply="lost")
    call(session, "submit", episode=third, reply="three")
    with pytest.raises(Refusal, match="Submit it again"):
        call(session, "list_documents", episode=second)
    call(session, "submit", episode=call(session, "start_task", task=2)["episode"], reply="two")
    said = [[message["content"] for message in r["transcript"][1:]] for r in Run.open(writer.path).rollouts]
    assert said == [["one"], ["two"], ["three"]]
