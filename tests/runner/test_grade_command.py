import json
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from gen_tasks.results.run import Run
from gen_tasks.runner.loop import RunOptions, run_agent
from tests.support.chat_server import Response, calling, completion, failure, in_turn
from tests.support.full_disk import files_limited_to
from tests.support.other_apis import Messages, Responses

YES = '{"names_blocker": true, "asks_for_resolution": true, "claims_no_result": true}'


def line(item, **fields):
    return {"id": item.task["id"], "reply": json.dumps(item.answer["expected"])} | fields


def printed(result, key):
    return [json.loads(text)[key] for text in result.stdout.splitlines()]


@pytest.fixture
def write(tmp_path):
    def save(*lines, encoding="utf-8", end="\n"):
        path = tmp_path / "replies.jsonl"
        path.write_bytes(end.join(map(json.dumps, lines)).encode(encoding))
        return path

    return save


@pytest.fixture(scope="module")
def payslips(bundle):
    return [item for item in bundle if item.answer["expected"]["decision"] == "calculate"]


@pytest.fixture(scope="module")
def in_spanish(bundle):
    item = next(item for item in bundle if item.answer["expected"]["decision"] == "clarify")
    return line(item, reply=json.dumps(item.answer["expected"] | {"explanation": "Falta un dato; envíelo."}))


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n\r\n"), ("utf-16", "\r\n")]
)
def test_json_has_a_line_for_each_reply_in_order(cli, bundle, write, payslips, encoding, end):
    lines = [line(payslips[5]), line(payslips[0], reply="no"), line(payslips[5], reply="")]
    result = cli("grade", bundle.path, write(*lines, encoding=encoding, end=end), "--json")
    assert (result.exit_code, printed(result, "id")) == (0, [entry["id"] for entry in lines])
    assert (printed(result, "score"), printed(result, "rollout")) == ([1, -0.5, -0.5], [1, 1, 2])
    assert {"status", "lenient_score", "components", "mistakes"} < json.loads(
        result.stdout.split("\n")[0]
    ).keys()


def test_out_saves_transcripts_seconds_and_cost(cli, bundle, write, payslips, out):
    call = {"function": {"name": "list_documents", "arguments": {}}}
    transcript = [
        {"role": "system", "content": bundle.rulebook_text},
        {"role": "assistant", "tool_calls": [call]},
    ]
    file = write(
        line(payslips[0], transcript=transcript, seconds=6.6, cost="0.0023"), line(payslips[1], cost=1e-5)
    )
    result = cli("grade", bundle.path, file, "--out", out, "--model", "Mödel \x1b[2J")
    run = Run.open(out)
    assert [(r["tool_calls"], r["seconds"], r["cost"]) for r in run.rollouts] == [
        (1, 6.6, "0.0023"),
        (None, None, "0.00001"),
    ]
    assert [message["role"] for message in run.rollouts[0]["transcript"]] == ["assistant"]
    assert (run.info.model, run.missing) == ("Mödel \x1b[2J", 0)
    assert "Mödel \\x1b[2J" in result.stdout
    assert "already holds a run" in cli("grade", bundle.path, file, "--out", out).stderr


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"id": "f" * 16}, "no task with the id"),
        ({"reply": {"decision": "clarify"}}, "as a string"),
        ({"reply": None}, "null reply"),
        ({"cost": "free"}, "cost"),
        ({"seconds": -1}, "seconds"),
        ({"transcript": ["hello"]}, "transcript"),
    ],
)
def test_a_bad_line_is_named_before_anything_is_graded(cli, bundle, write, out, change, cause):
    result = cli(
        "grade", bundle.path, write(line(bundle[0]), line(bundle[1]) | change), "--json", "--out", out
    )
    assert (result.exit_code, result.stdout, out.exists()) == (1, "", False)
    assert "replies.jsonl:2" in result.stderr
    assert cause in result.stderr


def test_an_array_or_an_empty_file_is_named_as_such(cli, bundle, write):
    assert "is a JSON array" in cli("grade", bundle.path, write([line(bundle[0])])).stderr
    assert "holds no replies" in cli("grade", bundle.path, write()).stderr


def test_a_saved_run_is_graded_afresh_with_its_label_and_its_limits(cli, bundle, out, tmp_path):
    run_agent(bundle, "oracle", RunOptions(tasks=20, max_tool_calls=5), out=out)
    original = Run.open(out).rollouts
    assert {rollout["status"] for rollout in original} == {"passed", "limit"}
    file = out / "rollouts.jsonl"
    file.write_bytes(
        file.read_bytes().replace(b'"status":"passed","score":1.0', b'"status":"flawed","score":0.5')
    )
    assert Run.open(out).rollouts != original
    for name, source in {"alone": [out], "as-replies": [bundle.path, file]}.items():
        assert "oracle (scripted)" in cli("grade", *source, "--out", tmp_path / name).stdout
        assert Run.open(tmp_path / name).rollouts == original


def judged_by(server):
    return ("--judge-model", "j", "--judge-base-url", server.url)


def test_a_model_can_judge_explanations(cli, bundle, write, payslips, in_spanish, serve, out):
    file, server = write(line(payslips[0]), in_spanish), serve(lambda _: f"```json\n{YES}\n```")
    assert printed(cli("grade", bundle.path, file, "--json"), "status") == ["passed", "flawed"]
    result = cli("grade", bundle.path, file, "--json", "--out", out, *judged_by(server))
    assert (printed(result, "status"), Run.open(out).info.judge) == (["passed", "passed"], "j")
    (request,) = server.requests
    assert json.loads(request["messages"][1]["content"])["explanation"] == "Falta un dato; envíelo."


@pytest.mark.parametrize(
    "answer", [failure(500), failure(401), "Looks good!", YES.replace("true", '"yes"'), YES * 2]
)
def test_a_failure_of_the_judge_is_an_error(cli, bundle, write, payslips, in_spanish, serve, answer):
    file = write(in_spanish, line(payslips[0]))
    result = cli("grade", bundle.path, file, "--json", *judged_by(serve(lambda _: answer)))
    assert (result.exit_code, printed(result, "status"), printed(result, "score")) == (
        1,
        ["error", "passed"],
        [None, 1],
    )


def test_resuming_after_the_judge_failed_does_not_call_the_model_again(run_model, serve, solve, saved):
    model, judge = serve(solve), serve(in_turn(failure(401), then=lambda _: YES))
    options = ("--tasks", 12, "--concurrency", 1, "--mode", "inline", *judged_by(judge))
    assert "the judge failed" in run_model(model, *options).stderr
    assert saved()[-1]["status"] == "error"
    assert run_model(model, *options).exit_code == 0
    assert ([rollout["status"] for rollout in saved()], len(model.requests)) == (["passed"] * 12, 12)


def test_a_misspelt_judge_can_be_mended_until_it_has_marked_something(run_model, serve, solve, saved):
    model = serve(solve)
    judge = serve(lambda request: YES if request["model"] != "jj" else failure(404, "no such model"))
    options = ("--tasks", 12, "--concurrency", 1, "--mode", "inline", *judged_by(judge))
    assert run_model(model, *options, "--judge-model", "jj").exit_code == 1
    assert run_model(model, *options).exit_code == 0
    assert ([rollout["status"] for rollout in saved()], len(model.requests)) == (["passed"] * 12, 12)
    assert "judge is 'j' there" in run_model(model, *options, "--judge-model", "k").stderr


def test_a_judge_that_marks_nothing_can_be_replaced(cli, bundle, write, in_spanish, serve, out):
    command = ("grade", bundle.path, write(in_spanish), "--out", out)
    assert "Repeat the command" in cli(*command, *judged_by(serve(lambda _: failure(401)))).stderr
    assert cli(*command, *judged_by(serve(lambda _: YES)), "--judge-model", "k").exit_code == 0
    assert Run.open(out).info.judge == "k"


def test_what_pythons_json_writes_is_read(cli, bundle, write, payslips, out):
    file = write(line(payslips[0], seconds=float("nan")), line(payslips[0], reply="cut \ud83d"))
    cli("grade", bundle.path, file, "--out", out)
    assert [(r["status"], r["seconds"]) for r in Run.open(out).rollouts] == [
        ("passed", None),
        ("malformed", None),
    ]


def test_an_empty_reply_of_a_failed_request_is_not_a_wrong_answer(cli, bundle, write):
    file = write(line(bundle[0], reply="", status="error"), line(bundle[0], reply=""))
    assert printed(cli("grade", bundle.path, file, "--json"), "status") == ["error", "malformed"]


def test_missing_tasks_and_mixed_models_are_pointed_out(cli, bundle, write, payslips):
    result = cli("grade", bundle.path, write(line(payslips[0], model="a"), line(payslips[0], model="b")))
    assert "cover 1 of the bundle's 100 tasks" in result.stderr
    assert "name 2 models" in result.stderr


def test_an_edited_answer_is_not_graded_against(cli, bundle, out):
    run_agent(bundle, "oracle", RunOptions(tasks=1), out=out)
    answers = out / "bundle" / "answers.jsonl"
    answers.write_bytes(answers.read_bytes().replace(b'"R1"', b'"R8"'))
    assert "it was changed" in cli("grade", out).stderr


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGINT")
def test_verdicts_outlast_ctrl_c(cli, bundle, write, in_spanish, serve, out):
    file = write(
        *(in_spanish | {"reply": in_spanish["reply"].replace("Falta", f"No. {n}")} for n in range(30))
    )
    all_waiting = threading.Barrier(9, timeout=60)

    def stall_on_some(request):
        """The first stalls too, so that all other verdicts are waiting to be printed."""
        if 0 < int(request["messages"][1]["content"].split("No. ")[1].split()[0]) <= 20:
            return YES
        all_waiting.wait()
        return Response(hang=True)

    command = ("grade", bundle.path, file, "--out", out)
    arguments = [sys.executable, "-m", "gen_tasks", *command, *judged_by(serve(stall_on_some))]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
        try:
            all_waiting.wait()
        finally:
            process.send_signal(signal.SIGINT)
        assert ("Repeat the command" in process.stderr.read(), process.wait()) == (True, 130)
    assert Run.open(out).missing == 10
    judge = serve(lambda _: YES)
    assert printed(cli(*command, *judged_by(judge), "--json"), "status") == ["passed"] * 30
    assert (len(judge.requests), Run.open(out).missing) == (10, 0)


def test_a_full_disk_leaves_a_run_that_is_unfinished_and_resumes(cli, bundle, write, payslips, out):
    lines = [line(payslips[0], transcript=[{"role": "user", "content": "x" * 10_000}])] * 50
    file = write(*lines)
    with files_limited_to(200_000):
        assert "cannot write" in cli("grade", bundle.path, file, "--out", out).stderr
    assert 0 < Run.open(out).missing < 50
    assert "not wholly graded" in cli("grade", out).stderr
    assert "already holds a run" in cli("grade", bundle.path, write(*lines[1:]), "--out", out).stderr
    assert cli("grade", bundle.path, write(*lines), "--out", out).exit_code == 0
    assert (len(Run.open(out).rollouts), Run.open(out).missing) == (50, 0)


def test_batch_results_are_read(cli, bundle, write, payslips, out):
    id_, reply = line(payslips[0]).values()

    def openai(body, status=200):
        return {
            "id": "batch_req_1",
            "custom_id": id_,
            "response": {"status_code": status, "body": body},
            "error": None,
        }

    right = completion(reply).body
    file = write(
        openai(right),
        openai(Responses.body(right)) | {"custom_id": f"{id_}-2"},
        {"custom_id": f"{id_}_3", "result": {"type": "succeeded", "message": Messages.body(right)}},
        openai(completion(reply, "length").body),
        openai(completion(calling(("list_documents", {}))).body),
        openai({"error": {"code": "tool_use_failed"}}, 400),
        openai(failure(500).body, 500),
        {"custom_id": id_, "response": None, "error": {"code": "batch_expired", "message": "Too late."}},
        {"custom_id": id_, "result": {"type": "expired"}},
    )
    assert cli("grade", bundle.path, file, "--out", out).exit_code == 0
    rollouts = Run.open(out).rollouts
    assert [r["status"] for r in rollouts] == ["passed"] * 3 + ["limit"] * 2 + ["malformed"] + ["error"] * 3
    assert [r["input_tokens"] for r in rollouts[:3]] == [1000] * 3
    assert "Too late." in rollouts[7]["cause"]
    assert printed(cli("grade", bundle.path, out / "rollouts.jsonl", "--json"), "score") == [
        r["score"] for r in rollouts
    ]


def test_a_run_that_may_not_be_read_is_not_taken_for_something_else(cli, bundle, out, monkeypatch):
    run_agent(bundle, "oracle", RunOptions(tasks=1), out=out)
    is_file = Path.is_file

    def forbidding(path):  # File modes would not stop root.
        if path.parent == out:
            raise PermissionError(13, "Permission denied")
        return is_file(path)

    monkeypatch.setattr(Path, "is_file", forbidding)
    for arguments in (("grade", out), ("run", bundle.path, "--dry-run", "--out", out)):
        result = cli(*arguments)
        assert result.exit_code == 1 and f"cannot read {out}: Permission denied" in result.stderr
