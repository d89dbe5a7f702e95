"""`--api responses` and `--api anthropic`: the real SDKs, and responses that their own types accept."""

import json
import socket
from types import SimpleNamespace

import pytest

from gen_tasks import Endpoint, ModelAgent, ModelJudge, RunOptions, run_agent
from tests.adapters import parity
from tests.support.chat_server import USAGE, Response, calling, completion, failure, in_turn

parity.require("openai")
parity.require("anthropic")

from anthropic.types import RawMessageStreamEvent  # noqa: E402
from openai.types import responses  # noqa: E402
from pydantic import TypeAdapter  # noqa: E402

APIS = ("responses", "anthropic")
THINKING = calling(("list_documents", {}), ("calculate", '{"program": "1 +'), prefix="first") | {
    "reasoning_content": "Let me see…"
}


def rollouts_of(bundle, server, **endpoint):
    with ModelAgent("m", Endpoint(server.url, **endpoint)) as agent:
        return run_agent(bundle, agent, RunOptions(tasks=8)).rollouts


@pytest.mark.parametrize(
    ("api", "stream", "sdk_type"),
    [
        ("responses", False, responses.Response),
        ("responses", True, responses.ResponseStreamEvent),
        ("anthropic", True, RawMessageStreamEvent),
    ],
)
def test_rollouts_are_those_of_the_chat_route(bundle, serve, api, stream, sdk_type):
    habits = parity.with_habits(bundle, parity.BAD_CALLS + parity.BROKEN_CALLS)
    server = serve(habits)
    theirs, ours = rollouts_of(bundle, server, api=api, stream=stream), rollouts_of(bundle, serve(habits))
    for rollout, expected in zip(theirs, ours, strict=True):
        unlike = ("seconds", "reasoning_tokens", "cached_tokens", "cache_write_tokens")
        assert rollout == expected | {key: rollout[key] for key in unlike}
    assert {rollout["status"] for rollout in theirs} >= {"passed", "malformed", "limit"}
    assert len(TypeAdapter(list[sdk_type]).validate_python(server.sent)) >= len(server.requests) > 8


def test_responses_carries_encrypted_reasoning_and_stores_nothing(run_model, serve, solve, saved, out):
    server = serve(in_turn(THINKING, then=solve))
    run_model(server, "--api", "responses", "--max-tokens", 900, "--option", "reasoning_effort=high")
    request = server.requests[-1]
    assert {
        "store": False,
        "max_output_tokens": 900,
        "reasoning": {"effort": "high"},
    }.items() <= request.items()
    thought, listing, broken = server.sent[0]["output"]
    assert request["input"][1:4] == [thought, listing, broken | {"arguments": "{}"}]
    assert (thought["encrypted_content"], request["include"]) == ("c2ln", ["reasoning.encrypted_content"])
    assert {one["prompt_cache_key"] for one in server.requests} == {saved()[0]["id"]}
    assert (saved()[0]["status"], saved()[0]["transcript"][1]["reasoning_content"]) == (
        "passed",
        "Let me see…",
    )
    assert json.loads((out / "run.json").read_bytes())["options"]["api"] == "responses"
    TypeAdapter(responses.ResponseInputParam).validate_python(request["input"])


def test_anthropic_carries_signed_thinking_and_marks_the_cache(run_model, serve, solve, saved):
    server = serve(in_turn(THINKING, then=solve))
    run_model(server, "--api", "anthropic", "--base-url", server.url.removesuffix("/v1"))
    request = server.requests[-1]
    assert request["messages"][1]["content"] == [
        {"type": "thinking", "thinking": "Let me see…", "signature": "c2ln"},
        {"type": "redacted_thinking", "data": "aGlkZGVu"},
        {"type": "tool_use", "id": "first_0", "name": "list_documents", "input": {}},
        {"type": "tool_use", "id": "first_1", "name": "calculate", "input": {}},
    ]
    marked = [
        request["system"][0],
        request["messages"][-3]["content"][-1],
        request["messages"][-1]["content"][-1],
    ]
    assert [block["cache_control"] for block in marked] == [{"type": "ephemeral"}] * json.dumps(
        request
    ).count("cache_control")
    assert saved()[0]["transcript"][1]["tool_calls"][1]["function"]["arguments"] == '{"program": "1 +'
    assert saved()[0]["status"] == "passed"


@pytest.mark.parametrize("api", APIS)
def test_a_resume_sends_what_an_unbroken_run_sends(run_model, serve, solve, tmp_path, api):
    whole, broken = serve(in_turn(THINKING, then=solve)), serve(in_turn(THINKING, failure(500), then=solve))
    run_model(whole, "--api", api, "--out", tmp_path / "whole")
    assert [run_model(broken, "--api", api, "--retries", 0).exit_code for _ in range(2)] == [1, 0]
    assert broken.requests[2:] == whole.requests[1:]


@pytest.mark.parametrize("api", APIS)
def test_cached_tokens_are_priced(run_model, serve, saved, api):
    usage = USAGE | {"prompt_tokens_details": {"cached_tokens": 700, "cache_write_tokens": 200}}
    prices = (
        "--input-price",
        4,
        "--output-price",
        20,
        "--cached-input-price",
        "0.4",
        "--cache-write-price",
        5,
    )
    run_model(serve(lambda _: completion("{}", usage=usage)), "--api", api, *prices)
    assert (saved()[0]["input_tokens"], saved()[0]["cost"]) == (1000, "0.00368")


@pytest.mark.parametrize("api", APIS)
def test_only_the_named_key_and_headers_are_sent(run_model, serve, solve, monkeypatch, tmp_path, api):
    own, other = ("OPENAI", "ANTHROPIC") if api == "responses" else ("ANTHROPIC", "OPENAI")
    ambient = (f"{other}_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID")
    for name in ambient:
        monkeypatch.setenv(name, "ambient")
    monkeypatch.setenv(f"{own}_CUSTOM_HEADERS", "X-Other: ambient")
    server = serve(lambda _: "{}")
    run_model(server, "--api", api, "--out", tmp_path / "none")
    monkeypatch.setenv(f"{own}_API_KEY", "the-key")
    run_model(server, "--api", api, "--out", tmp_path / "bearer")
    run_model(
        server,
        "--api",
        api,
        "--api-key-header",
        "X-Api-Key",
        "--header",
        "X-Title=pay",
        "--base-url",
        f"{server.url}?v=1",
    )
    assert [
        (one.get("authorization"), one.get("x-api-key"), one.get("x-title")) for one in server.headers
    ] == [
        (None, None, None),
        ("Bearer the-key", None, None),
        (None, "the-key", "pay"),
    ]
    assert "ambient" not in str(server.headers)
    assert server.paths[-1].endswith("?v=1")


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize(
    ("response", "status", "requests"),
    [
        (failure(529, "Overloaded"), "passed", 5),
        (Response(hang=True), "passed", 5),
        (Response(completion("{}").body, drop=True), "passed", 5),
        (
            Response('event: error\ndata: {"type": "error", "error": {"type": "overloaded_error"}}\n\n'),
            "passed",
            5,
        ),
        (failure(400, "prompt is too long: 210000 tokens > 200000 maximum"), "limit", 2),
        (completion("", "content_filter"), "error", 2),
    ],
)
def test_failures_go_by_the_same_table(run_model, serve, solve, saved, api, response, status, requests):
    server = serve(in_turn(calling(("list_documents", {})), response, then=solve))
    run_model(server, "--api", api, "--stream", "--timeout", 2 if response.hang else 60)
    assert (saved()[0]["status"], len(server.requests)) == (status, requests)


@pytest.mark.parametrize("api", APIS)
def test_a_redirect_and_a_dead_server_stop_the_run(run_model, serve, api):
    server = serve(lambda _: Response("", 307, {"Location": "/elsewhere"}))
    assert ("redirects to /elsewhere" in run_model(server, "--api", api).stderr, len(server.requests)) == (
        True,
        1,
    )
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        dead = SimpleNamespace(url=f"http://127.0.0.1:{unused.getsockname()[1]}/v1")
        assert "cannot reach" in run_model(dead, "--api", api).stderr


@pytest.mark.parametrize(
    ("refusal", "fits"),
    [
        ("max_tokens: 64000 > 8192, which is the maximum allowed number of output tokens for m", 8192),
        ("input length and `max_tokens` exceed context limit: 190000 + 64000 > 200000", 10_000),
    ],
)
def test_anthropic_is_asked_for_the_tokens_that_fit(run_model, serve, refusal, fits):
    server = serve(in_turn(failure(400, refusal), then=lambda _: "{}"))
    run_model(server, "--api", "anthropic")
    assert [request["max_tokens"] for request in server.requests] == [64_000, fits]


@pytest.mark.parametrize("api", APIS)
def test_a_judge_can_use_it(bundle, serve, api):
    server = serve(
        lambda _: '{"names_blocker": true, "asks_for_resolution": false, "claims_no_result": true}'
    )
    with ModelJudge("j", Endpoint(server.url, api=api), bundle.rulebook) as judge:
        assert judge("MISSING_GROSS_PAY", "No pay is given.") == (True, False, True)
