"""The real client and agent loop, against a scripted server."""

import json
import re
import threading
from decimal import Decimal

import pytest

from gen_tasks.gym.messages import reasoning_of
from tests.support.chat_server import USAGE, calling, completion, failure, in_turn, solver


@pytest.mark.parametrize("mode", ["tools", "inline"])
def test_a_model_that_solves_tasks_passes(run_model, serve, solve, saved, bundle, mode):
    server = serve(solve)
    result = run_model(server, "--tasks", 10, "--rollouts", 2, "--mode", mode, "--json")
    assert (result.exit_code, json.loads(result.stdout)["statuses"]) == (0, {"passed": 20})
    assert [(r["task"], r["rollout"]) for r in saved()] == [(t, r) for t in range(1, 11) for r in (1, 2)]
    for request in server.requests:
        assert request["messages"][0] == {"role": "system", "content": bundle.rulebook_text}
        assert set(request) == {"model", "messages"} | ({"tools"} if mode == "tools" else set())
    assert "authorization" not in server.headers[0]


def test_a_rollout_keeps_its_transcript_and_usage_but_not_the_rulebook(run_model, serve, solve, saved):
    server = serve(solve)
    run_model(server, "--input-price", "0.15", "--output-price", "0.60")
    (rollout,), turns = saved(), len(server.requests)
    assert rollout["transcript"] == [
        *(message | {"content": message["content"] or ""} for message in server.requests[-1]["messages"][1:]),
        {"role": "assistant", "content": rollout["reply"]},
    ]
    assert (
        rollout["tool_calls"] == sum(message["role"] == "tool" for message in rollout["transcript"]) > turns
    )
    assert (rollout["input_tokens"], rollout["output_tokens"]) == (1000 * turns, 100 * turns)
    assert Decimal(rollout["cost"]) == Decimal("0.00021") * turns


def test_a_reported_cost_beats_given_prices(run_model, serve, saved):
    usage = USAGE | {"cost": 1.5e-7, "completion_tokens_details": {"reasoning_tokens": 60}}
    run_model(serve(lambda _: completion("{}", usage=usage)), "--input-price", 9, "--output-price", 9)
    assert (saved()[0]["cost"], saved()[0]["reasoning_tokens"]) == ("0.00000015", 60)


@pytest.mark.parametrize(
    "usage", [None, "none", {"prompt_tokens": "many", "completion_tokens": -1, "cost": {}}]
)
def test_missing_usage_is_unknown_and_not_zero(run_model, serve, solve, saved, usage):
    run_model(
        serve(lambda request: completion(solve(request), usage=usage)),
        "--input-price",
        1,
        "--output-price",
        1,
    )
    assert [(r["status"], r["input_tokens"], r["cost"]) for r in saved()] == [("passed", None, None)]


def test_eight_requests_are_in_flight_by_default(run_model, serve, saved):
    together = threading.Barrier(8, timeout=30)
    run_model(serve(lambda _: str(together.wait())), "--tasks", 8, "--retries", 0)
    assert sorted(rollout["reply"] for rollout in saved()) == list("01234567")


def test_sampling_options_pass_through_and_are_recorded(run_model, serve, solve, out):
    server = serve(solve)
    extras = ("--option", "reasoning_effort=high", "--option", 'chat_template_kwargs={"thinking": false}')
    run_model(server, "--temperature", 0, "--max-tokens", 512, *extras)
    sent = {
        "temperature": 0,
        "max_tokens": 512,
        "reasoning_effort": "high",
        "chat_template_kwargs": {"thinking": False},
    }
    assert all(sent.items() <= request.items() for request in server.requests)
    assert json.loads((out / "run.json").read_bytes())["options"] == sent


def test_reasoning_goes_back_unchanged(run_model, serve, solve, saved):
    thinking = {
        "reasoning_content": "Let me see…",
        "reasoning_details": [{"type": "encrypted", "data": "c2ln"}],
    }
    first = calling(("calculate", {"program": "?"}), prefix="first") | thinking
    first["tool_calls"][0]["extra_content"] = {"signature": "abc"}
    server = serve(in_turn(first, then=solve))
    run_model(server)
    assert server.requests[-1]["messages"][2] == first | {"role": "assistant"}
    assert reasoning_of(saved()[0]["transcript"][1]) == "Let me see…"


@pytest.mark.parametrize(
    "wrap",
    [
        lambda reply: f'<think>Perhaps {{"a": 1}}</think>\n{reply}',
        lambda reply: {
            "content": [{"type": "thinking", "thinking": 'Perhaps {"a": 1}'}, {"type": "text", "text": reply}]
        },
    ],
)
def test_reasoning_inside_the_content_is_not_part_of_the_reply(run_model, serve, bundle, saved, wrap):
    run_model(serve(solver(bundle.rulebook, wrap=wrap)))
    assert (saved()[0]["status"], reasoning_of(saved()[0]["transcript"][-1])) == (
        "passed",
        'Perhaps {"a": 1}',
    )


def test_broken_arguments_get_a_tool_error_and_are_not_sent_back(run_model, serve, solve, saved):
    broken = ['{"program": "a = ', '"{}"', "[]", "null", ""]
    server = serve(in_turn(calling(*(("calculate", text) for text in broken), prefix="bad"), then=solve))
    run_model(server)
    (rollout,) = saved()
    assert rollout["status"] == "passed"
    assert [call["function"]["arguments"] for call in rollout["transcript"][1]["tool_calls"]] == broken
    assert all(list(json.loads(message["content"])) == ["error"] for message in rollout["transcript"][2:7])
    assert {call["function"]["arguments"] for call in server.requests[1]["messages"][2]["tool_calls"]} == {
        "{}"
    }


def test_odd_tool_calls_each_get_their_own_answer(run_model, serve, solve, saved):
    as_object = {"id": "x", "function": {"name": "calculate", "arguments": {"program": "?"}}}
    run_model(serve(in_turn({"tool_calls": [as_object, as_object, {"function": None}, 5]}, then=solve)))
    transcript = saved()[0]["transcript"]
    ids = [call["id"] for call in transcript[1]["tool_calls"]]
    assert len(set(ids)) == 4
    assert [message["tool_call_id"] for message in transcript[2:6]] == ids
    assert saved()[0]["status"] == "passed"


@pytest.mark.parametrize("content", [None, "\ud800"])
def test_an_empty_or_broken_text_is_a_malformed_reply(run_model, serve, saved, content):
    run_model(serve(lambda _: {"content": content}))
    assert saved()[0]["status"] == "malformed"


LOOPING = calling(("list_documents", {}))
TOO_LONG = failure(400, "This model's maximum context length is 4096 tokens")


@pytest.mark.parametrize(
    ("script", "options", "cause"),
    [
        (lambda _: LOOPING, (), "turns"),
        (lambda _: LOOPING, ("--max-tool-calls", 2), "2 tool calls"),
        (lambda _: LOOPING, ("--max-episode-tokens", 250), "250 output tokens"),
        (lambda _: completion('{"deci', "length"), (), "cut off"),
        (lambda request: TOO_LONG if request["messages"][2:] else LOOPING, (), "context"),
    ],
)
def test_running_out_is_the_models_failure(run_model, serve, saved, script, options, cause):
    assert run_model(serve(script), *options).exit_code == 0
    assert (saved()[0]["status"], saved()[0]["score"]) == ("limit", -0.5)
    assert cause in saved()[0]["cause"]


def test_a_prompt_that_never_fitted_is_not(run_model, serve, saved):
    run_model(serve(lambda _: TOO_LONG))
    assert (saved()[0]["status"], saved()[0]["score"]) == ("error", None)


def test_max_cost_stops_cleanly_and_counts_what_earlier_commands_spent(run_model, serve, saved):
    server = serve(lambda _: completion("{}", usage=USAGE | {"cost": 0.1}))
    options = ("--tasks", 10, "--concurrency", 1, "--max-cost")
    for limit, rollouts in (("0.30", 3), ("0.30", 3), ("0.45", 5)):
        result = run_model(server, *options, limit)
        assert (result.exit_code, len(saved()), len(server.requests)) == (0, rollouts, rollouts)
        assert f"Unfinished: {10 - rollouts} rollouts" in result.stdout
        assert "--max-cost" in result.stderr


def test_max_cost_without_a_known_cost_stops_at_the_first_rollout(run_model, serve, saved):
    result = run_model(serve(lambda _: "{}"), "--tasks", 10, "--concurrency", 1, "--max-cost", 1)
    assert (result.exit_code, len(saved())) == (1, 1)
    assert "--input-price" in result.stderr


@pytest.mark.parametrize(
    "options",
    [
        ("--base-url", "localhost:8000"),
        ("--base-url", ""),
        ("--agent", "oracle"),
        ("--api-key-env", "NO_SUCH_VARIABLE"),
        ("--option", "stream=true"),
        ("--option", "stop=[1,"),
        ("--input-price", "1"),
        ("--max-cost", "NaN"),
        ("--temperature", "nan"),
        ("--timeout", "0"),
        ("--rollouts", "0"),
        ("--judge-model", "j"),
    ],
    ids=" ".join,
)
def test_wrong_usage_sends_nothing_and_writes_nothing(run_model, serve, solve, out, options):
    server = serve(solve)
    result = run_model(server, *options)
    assert (result.exit_code, len(result.stderr.splitlines()), server.requests, out.exists()) == (
        2,
        1,
        [],
        False,
    )


def test_reasoning_whose_opening_tag_was_in_the_prompt_is_not_part_of_the_reply(
    run_model, serve, bundle, saved
):
    reply = json.dumps(bundle[0].answer["expected"] | {"explanation": "a </think> b"})
    steps = in_turn(f'Maybe {{"a": 1}}\n</think>\n\n{reply}', then=lambda _: reply)
    run_model(serve(steps), "--rollouts", 2, "--concurrency", 1)
    assert [rollout["reply"] for rollout in saved()] == [reply, reply]
    assert saved()[0]["transcript"][-1]["reasoning_content"] == 'Maybe {"a": 1}'


def test_tokens_that_only_the_total_counts_are_paid_for(run_model, serve, saved):
    usage = {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 6100}
    run_model(serve(lambda _: completion("{}", usage=usage)), "--input-price", 1, "--output-price", 2)
    assert (saved()[0]["output_tokens"], saved()[0]["cost"]) == (5100, "0.0112")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--option", "logprobs=False"), "write false"),
        (("--top-p", 1, "--option", "top_p=0.5"), "given twice"),
    ],
)
def test_an_option_that_would_not_be_sent_as_meant_is_refused(run_model, serve, solve, options, cause):
    result = run_model(serve(solve), *options)
    assert (result.exit_code, cause in result.stderr) == (2, True)


def test_the_summary_says_why_replies_are_malformed(run_model, serve):
    call = '<tool_call>{"name": "list_documents", "arguments": {}}</tool_call>'
    lines = run_model(serve(in_turn('{"a', '{"a": 1, "b', then=lambda _: call)), "--tasks", 5).stdout
    assert re.search(
        r"Why malformed +3: the reply is a tool call as text.*\n +2: the reply is not valid JSON", lines
    )
