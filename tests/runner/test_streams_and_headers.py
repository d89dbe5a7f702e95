"""Chat completions with --stream, --header, --api-key-header and a seed."""

import json
import sys

import pytest

from gen_tasks import Endpoint, GenTasksError, ModelAgent, RunOptions, run_agent
from gen_tasks.results.run import Run
from tests.adapters.parity import with_habits
from tests.support.chat_server import Response, completion, failure, in_turn

SECRET = "tenant-0123456789"


def stream(*deltas, finish="stop", end="data: [DONE]\r\n\r\n"):
    choices = [*({"delta": delta} for delta in deltas), {"delta": {}, "finish_reason": finish}]
    events = (f"data:{json.dumps({'choices': [choice]}, ensure_ascii=False)}\r\n\r\n" for choice in choices)
    return Response(": keep-alive\r\n\r\n" + "".join(events) + end)


def test_a_stream_gives_the_rollouts_of_whole_responses(bundle, serve):
    server, runs = serve(with_habits(bundle)), []
    for streaming in (False, True):
        with ModelAgent("m", Endpoint(server.url, stream=streaming)) as agent:
            runs.append([r | {"seconds": 0} for r in run_agent(bundle, agent, RunOptions(tasks=8)).rollouts])
    assert runs[0] == runs[1]
    assert {rollout["status"] for rollout in runs[1]} >= {"passed", "malformed", "limit"}
    assert server.requests[-1]["stream_options"] == {"include_usage": True}


def test_pieces_of_reasoning_and_calls_go_back_whole(run_model, serve, solve):
    def call(id_, **fields):
        return {
            "id": id_,
            "type": "function",
            "function": {"name": "list_documents", "arguments": "{}"},
            **fields,
        }

    first = stream(
        {
            "role": "assistant",
            "reasoning_details": [{"type": "reasoning.text", "index": 0, "text": "a\u2028"}],
        },
        {
            "role": "assistant",
            "reasoning_details": [{"type": "reasoning.text", "index": 0, "text": "b", "signature": "c2ln"}],
        },
        {"reasoning_details": [{"type": "reasoning.encrypted", "index": 0, "data": "x"}]},
        {"content": [{"type": "thinking", "thinking": [{"type": "text", "text": "Let "}]}]},
        {"content": [{"type": "thinking", "thinking": [{"type": "text", "text": "me"}]}]},
        {"content": "Now"},
        {"tool_calls": [call("one", index=0)]},
        {"tool_calls": [call("two", index=0)]},
        {"tool_calls": [call("three", extra_content={"signature": "s"})]},
    )
    server = serve(in_turn(first, then=solve))
    assert run_model(server, "--stream").exit_code == 0
    assert server.requests[1]["messages"][2] == {
        "role": "assistant",
        "reasoning_details": [
            {"type": "reasoning.text", "index": 0, "text": "a\u2028b", "signature": "c2ln"},
            {"type": "reasoning.encrypted", "index": 0, "data": "x"},
        ],
        "content": [
            {"type": "thinking", "thinking": [{"type": "text", "text": "Let me"}]},
            {"type": "text", "text": "Now"},
        ],
        "tool_calls": [call("one"), call("two"), call("three", extra_content={"signature": "s"})],
    }


@pytest.mark.parametrize(
    ("end", "status", "requests"),
    [
        ("", "error", 2),
        ('data: {"choi', "error", 2),
        ('data: {"error": {"message": "overloaded", "code": 503}}\n\n', "error", 2),
        ('error: {"message": "Failed to parse input at pos 3", "code": 500}\n\n', "malformed", 1),
    ],
)
def test_a_stream_that_breaks_off_is_not_graded_as_a_reply(run_model, serve, saved, end, status, requests):
    server = serve(lambda _: stream({"content": "{}"}, finish=None, end=end))
    run_model(server, "--stream", "--retries", 1)
    assert (saved()[0]["status"], saved()[0]["reply"], len(server.requests)) == (status, None, requests)


@pytest.mark.parametrize(
    "echo",
    [
        failure(400, f"unknown tenant {SECRET}"),
        completion(SECRET),
        stream({"content": SECRET[:9]}, {"content": SECRET[9:]}),
    ],
)
def test_a_headers_value_is_sent_and_written_nowhere(run_model, serve, out, monkeypatch, echo):
    monkeypatch.setenv("OPENAI_API_KEY", "the-key-itself")
    server = serve(lambda _: echo)
    result = run_model(server, "--header", f"X-Tenant=Token {SECRET}", "--api-key-header", "api-key")
    assert {"x-tenant": f"Token {SECRET}", "api-key": "the-key-itself"}.items() <= server.headers[0].items()
    assert "authorization" not in server.headers[0]
    written = [
        result.output,
        *(path.read_text(encoding="utf-8") for path in out.rglob("*") if path.is_file()),
    ]
    assert not any(SECRET in text for text in written)
    assert SECRET not in repr(Endpoint(server.url, headers={"X-Tenant": SECRET}))


def test_a_header_that_is_a_word_of_the_task_damages_no_reply(run_model, serve, solve, saved):
    run_model(serve(solve), "--header", "X-Purpose=calculate")
    assert saved()[0]["status"] == "passed"


@pytest.mark.parametrize(
    "options",
    [
        ("--header", f"X-Tenant: {SECRET}"),
        ("--header", f"X Tenant={SECRET}"),
        ("--header", f"X-Tenant={SECRET}\nmore"),
        ("--header", f"A={SECRET}", "--header", "a=b"),
        ("--header", "Content-Length=1"),
        ("--api-key-header", "api-key"),
        ("--cached-input-price", "1"),
    ],
)
def test_a_bad_header_is_refused_without_being_shown(run_model, serve, solve, options):
    server = serve(solve)
    result = run_model(server, *options)
    assert (result.exit_code, SECRET in result.output, server.requests) == (2, False, [])


@pytest.mark.parametrize(("api", "extra"), [("responses", "openai"), ("anthropic", "anthropic")])
def test_a_missing_sdk_names_its_extra(serve, solve, monkeypatch, api, extra):
    monkeypatch.setitem(sys.modules, extra, None)
    with pytest.raises(GenTasksError, match=rf"pip install '\.\[{extra}\]'"):
        ModelAgent("m", Endpoint(serve(solve).url, api=api))


def test_each_rollout_has_a_seed_of_its_own_and_the_same_one_again(run_model, serve, out, tmp_path):
    server = serve(lambda request: str(request["seed"]))

    def seeds(seed, folder):
        run_model(
            server, "--tasks", 3, "--rollouts", 4, "--option", f"seed={seed}", "--out", tmp_path / folder
        )
        return [int(rollout["reply"]) for rollout in Run.open(tmp_path / folder).rollouts]

    first = seeds(1, "a")
    assert (len(set(first)), seeds(1, "b")) == (12, first)
    assert set(first).isdisjoint(seeds(2, "c"))
    assert set(seeds(-1, "d")) == {-1}
