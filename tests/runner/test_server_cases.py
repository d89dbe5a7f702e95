"""Each case of server_cases.yaml, whose first lines explain its form."""

import json
from collections import Counter
from pathlib import Path

import pytest
import yaml

from gen_tasks.runner.chat import client
from tests.support.chat_server import USAGE, Response, completion, solver, turn_of

CASES = yaml.safe_load(Path(__file__).with_name("server_cases.yaml").read_text(encoding="utf-8"))
QUOTA_SECONDS = client.QUOTA_SECONDS  # before any test shortens it


def response_of(rule):
    if "message" in rule:
        return completion(rule["message"], rule.get("finish"), rule.get("usage", USAGE))
    return Response(
        rule.get("body") or {"error": rule["error"]}, rule.get("status", 200), rule.get("headers", {})
    )


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_a_servers_quirk(case, run_model, serve, saved, bundle, waits, monkeypatch):
    monkeypatch.setenv("CASE_KEY", "a key for this test")
    monkeypatch.setattr(client, "FIRST_BACKOFF", 0.5)
    monkeypatch.setattr(client, "QUOTA_SECONDS", QUOTA_SECONDS)
    solve, used = (
        solver(bundle.rulebook, wrap=lambda reply: case.get("wrap", "ANSWER").replace("ANSWER", reply)),
        Counter(),
    )

    def script(request):
        text = json.dumps(request)
        for number, rule in enumerate(case.get("rules", ())):
            holds = {
                "turn": lambda turn: turn_of(request) == turn,
                "task": lambda task: bundle[task - 1].task["id"] in text,
                "times": lambda times, number=number: used[number] < times,
                "after_requests": lambda count: len(server.requests) > count,
                "first_seconds": lambda seconds: sum(waits) < seconds,
                "has": lambda words: words in text,
                "lacks_header": lambda name: name not in server.headers[-1],
            }
            if all(holds[key](value) for key, value in rule.get("when", {}).items()):
                used[number] += 1
                if rule.keys() == {"when"}:
                    break
                return response_of(rule)
        return completion(solve(request), usage=USAGE | case.get("usage", {}))

    server = serve(script)
    server.root = case.get("path", "/v1").partition("?")[0]
    url = server.url.replace("/v1", case.get("path", "/v1"))
    result = run_model(server, "--base-url", url, "--concurrency", 1, *case.get("args", ()))
    rollouts = saved()

    if "stops" in case:
        assert (result.exit_code, len(server.requests)) == (1, case.get("requests", 1))
        assert case["stops"] in result.stderr
    else:
        assert [rollout["status"] for rollout in rollouts] == case["gives"]
        assert [rollout["score"] is None for rollout in rollouts] == [one == "error" for one in case["gives"]]
        assert result.exit_code == ("error" in case["gives"])
        assert case.get("totals", {}).items() <= rollouts[0].items()
        assert case.get("says", "") in str(rollouts[0]["cause"])
    assert len(server.requests) == case.get("requests", len(server.requests))
    assert waits == case.get("waits", waits)
    assert case.get("sends", {}).items() <= server.requests[-1].items()
    assert case.get("sends_back", "") in json.dumps(server.requests[-1])
