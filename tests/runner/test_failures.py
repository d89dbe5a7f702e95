"""Servers that fail: what is retried, what is an error, and what stops the run."""

import json
import socket
import time
from email.utils import formatdate
from types import SimpleNamespace

import httpx
import pytest

from gen_tasks.runner.loop import MAX_ERRORS_IN_A_ROW
from tests.support.chat_server import Response, calling, completion, failure, in_turn

KEY = "sk-test/0123456789abcdef"
TRANSIENT = {
    "429": failure(429),
    "500": failure(500),
    "gateway page": Response("<html>Bad gateway</html>", 502),
    "silence": Response(hang=True),
    "trickle": Response(trickle=True),
    "cut-off JSON": Response('{"choices": [{"mess'),
    "dropped connection": Response(completion("{}").body, drop=True),
    "empty choices": Response({"choices": []}),
    "null message": Response({"choices": [{"message": None}]}),
    "not an object": Response([1]),
    "error under 200": Response({"error": {"message": "upstream failed", "code": 503}}),
    "calls announced and lost": completion({"content": None}, "tool_calls"),
    "error in mid-response": completion("{", "error"),
}


def timeout_for(response):
    return ("--timeout", 0.3 if response.hang or response.trickle else 60)


@pytest.mark.parametrize("response", TRANSIENT.values(), ids=TRANSIENT)
def test_a_passing_failure_is_retried(run_model, serve, solve, saved, response):
    assert run_model(serve(in_turn(response, then=solve)), *timeout_for(response)).exit_code == 0
    assert saved()[0]["status"] == "passed"


@pytest.mark.parametrize("response", TRANSIENT.values(), ids=TRANSIENT)
def test_a_lasting_failure_is_an_error_and_never_a_wrong_answer(run_model, serve, saved, response):
    result = run_model(serve(lambda _: response), "--retries", 1, *timeout_for(response))
    assert (result.exit_code, saved()[0]["status"], saved()[0]["score"]) == (1, "error", None)
    assert "after 2 tries" in result.stderr


def test_waits_grow_and_are_bounded(run_model, serve, waits):
    server = serve(lambda _: failure(500))
    run_model(server)
    assert (len(server.requests), len(waits)) == (5, 4)
    assert waits == sorted(waits)


def test_retry_after_is_honoured_in_seconds_and_as_a_date(run_model, serve, solve, waits):
    date = formatdate(time.time() + 300, usegmt=True)
    steps = [failure(429, Retry_After=value) for value in ("7", date, "soon")]
    run_model(serve(in_turn(*steps, then=solve)))
    assert waits == [7, pytest.approx(300, abs=60), pytest.approx(0, abs=1)]


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (failure(401, "Incorrect API key"), "OPENAI_API_KEY is not set"),
        (failure(404, "The model `m` does not exist"), "does not know this model"),
        (failure(400, "m is not a valid model ID"), "does not know this model"),
        (failure(404, "Not Found"), "base URL"),
        (Response("", 308, {"Location": "/elsewhere?token=1"}), "redirects to /elsewhere (HTTP 308)"),
        (Response("<html>Sign in</html>"), "check the base URL. <html>Sign in"),
        (failure(400, "Unsupported parameter: 'top_p'"), "Unsupported parameter"),
        (failure(500, "tools param requires --jinja flag"), "--mode inline"),
        (Response({"error": {"code": "insufficient_quota"}}, 429), "out of credit"),
        (Response({"error": {"code": 401, "message": "no"}}), "refused the API key"),
        (failure(429, Retry_After="86400"), "86,400 seconds"),
    ],
)
def test_a_hopeless_request_stops_the_run_at_once(run_model, serve, saved, response, cause):
    server = serve(lambda _: response)
    result = run_model(server, "--tasks", 50, "--concurrency", 1)
    assert (result.exit_code, len(server.requests), saved()) == (1, 1, [])
    assert cause in result.stderr


def test_a_dead_server_stops_the_run_at_once(run_model, waits):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        result = run_model(
            SimpleNamespace(url=f"http://127.0.0.1:{unused.getsockname()[1]}/v1"), "--tasks", 50
        )
    assert (result.exit_code, waits) == (1, [])
    assert "cannot reach http://127.0.0.1" in result.stderr


def test_a_server_that_dies_midway_is_waited_for_and_then_stops_the_run(run_model, serve, saved, waits):
    def die(request):
        server.shutdown()
        server.socket.close()
        return Response("{}", drop=True)

    server = serve(in_turn("{}", then=die))
    result = run_model(server, "--tasks", 5, "--concurrency", 1)
    assert (result.exit_code, len(saved()), len(waits)) == (1, 1, 4)
    assert "cannot reach" in result.stderr


def test_a_run_that_saved_nothing_can_be_repeated_with_the_mistake_mended(run_model, serve, solve, saved):
    assert run_model(serve(lambda _: failure(404, "model 'mm' not found")), "--model", "mm").exit_code == 1
    assert run_model(serve(solve)).exit_code == 0
    assert saved()[0]["status"] == "passed"


def test_so_can_a_run_that_saved_only_errors(run_model, serve, solve, saved):
    too_long = serve(lambda _: failure(400, "over the maximum context length"))
    assert run_model(too_long, "--max-tokens", 99999, "--tasks", 2).exit_code == 1
    assert run_model(serve(solve), "--max-tokens", 999).exit_code == 0
    assert [rollout["status"] for rollout in saved()] == ["passed"]


def test_a_long_wait_is_announced_once(run_model, serve, solve, waits):
    result = run_model(serve(in_turn(*[failure(429, Retry_After="120")] * 2, then=solve)))
    assert result.stderr == "Waiting 120 seconds, as the server asks\n"


def test_a_content_filter_is_not_the_models_failure(run_model, serve, saved):
    run_model(serve(lambda _: completion("", "content_filter")))
    assert (saved()[0]["status"], saved()[0]["score"]) == ("error", None)


def test_a_stopped_run_says_what_is_saved(run_model, serve):
    result = run_model(
        serve(in_turn("{}", "{}", then=lambda _: failure(401))), "--tasks", 5, "--concurrency", 1
    )
    assert "2 of 5 rollouts are saved" in result.stderr


def test_one_rejected_conversation_does_not_stop_the_others(run_model, serve, solve, saved):
    server = serve(in_turn(calling(("list_documents", {})), failure(400, "flagged"), then=solve))
    run_model(server, "--tasks", 2, "--concurrency", 1)
    assert [rollout["status"] for rollout in saved()] == ["error", "passed"]


def test_endless_errors_stop_the_run(run_model, serve, saved):
    result = run_model(serve(lambda _: failure(500)), "--tasks", 100, "--retries", 0)
    assert (result.exit_code, len(saved())) == (1, MAX_ERRORS_IN_A_ROW)
    assert "errors in a row" in result.stderr


@pytest.mark.parametrize(
    "echo",
    [
        failure(401, f"bad key {KEY}"),
        failure(500, "x" * 290 + KEY),
        Response(f"<p>{KEY}</p>", 503),
        Response(f"<p>{KEY}</p>"),
        Response("", 307, {"Location": f"/{KEY}"}),
        Response(json.dumps({"error": KEY}).replace("/", "\\/"), 500),
        completion({"content": KEY, "reasoning_content": KEY}),
    ],
)
def test_the_key_is_sent_and_written_nowhere(run_model, serve, out, monkeypatch, echo):
    monkeypatch.setenv("MY_KEY", f"{KEY}\r\n")
    server = serve(lambda _: echo)
    result = run_model(
        server, "--api-key-env", "MY_KEY", "--retries", 0, "--base-url", f"{server.url}?key={KEY}"
    )
    assert server.headers[0]["authorization"] == f"Bearer {KEY}"
    written = [
        result.output,
        *(path.read_text(encoding="utf-8") for path in out.rglob("*") if path.is_file()),
    ]
    assert not any(KEY[:9] in text or KEY[-9:] in text for text in written)


def test_a_short_key_is_hidden_in_errors_but_cannot_damage_a_reply(run_model, serve, saved, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "R1")
    assert "bad key [key hidden]" in run_model(serve(lambda _: failure(401, "bad key R1"))).stderr
    run_model(serve(lambda _: "R1"))
    assert saved()[0]["reply"] == "R1"


def test_a_key_in_the_wrong_place_is_refused_without_being_shown(run_model, serve, solve, monkeypatch):
    server = serve(solve)
    results = [
        run_model(server, "--api-key-env", KEY),
        run_model(server, "--base-url", server.url.replace("//", f"//me:{KEY[-9:]}@")),
    ]
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\nmore")
    for result in (*results, run_model(server)):
        assert (result.exit_code, KEY[-9:] in result.output) == (2, False)


def test_a_connection_error_without_a_message_is_named_by_its_type(serve, run_model, saved, monkeypatch):
    def fail(*arguments, **options):
        raise httpx.ReadError("")

    monkeypatch.setattr(httpx.Client, "stream", fail)
    run_model(serve(in_turn(then="{}")), "--retries", 0)
    assert saved()[0]["cause"] == "the connection failed: ReadError (after 1 try)"
