"""What a user stored with an earlier release still opens, and goes on."""

import asyncio
import hashlib
import json
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from gen_tasks import Bundle, Run, Suite, TaskStream, export, run_agent, summarize, validate
from gen_tasks.adapters.verl import PayrollTool
from tests.support.reading import contents, rows_of

RELEASE = Path(__file__).with_name("v1")
SECOND_RELEASE = RELEASE.with_name("v2")
STREAMS = [
    one for path in sorted(RELEASE.parent.glob("v*/streams.json")) for one in json.loads(path.read_bytes())
]


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    """A copy of the release's files, as the working folder."""
    monkeypatch.chdir(shutil.copytree(RELEASE, tmp_path / "stored"))


@pytest.mark.parametrize("name", ["own-template", "annual-office", "imported"])
def test_bundles_validate_and_are_solved(name):
    assert validate(f"bundles/{name}") == []
    assert summarize(run_agent(f"bundles/{name}", "oracle")).overall.pass_rate.value == 1


def test_a_template_gives_the_bundle_that_it_gave():
    before = contents("bundles/own-template")
    # Without `force`, this is refused unless the folder holds the same bundle.
    Suite(7, 4, templates="templates", scenarios=["near-the-cap"]).write("bundles/own-template")
    assert contents("bundles/own-template") == before


@pytest.mark.parametrize("generate_again", [False, True])
def test_a_run_resumes_and_reports(cli, generate_again):
    saved = rows_of(Path("run/rollouts.jsonl"))
    assert (len(saved), Run.open("run").missing) == (5, 3)
    bundle = Suite(7, 8).write("suite") if generate_again else Bundle("run/bundle")
    assert cli("run", bundle.path, "--agent", "mistake:wrong-row", "--out", "run").exit_code == 0
    run = Run.open("run")
    assert (run.rollouts[:5], len(run.rollouts)) == (saved, 8)
    assert cli("report", "run", "--out", "site").exit_code == 0
    assert "wrong-row" in Path("site/failures.html").read_text(encoding="utf-8")


def test_a_run_of_a_blind_export_resumes_and_is_graded(cli):
    shutil.copytree(SECOND_RELEASE, "v2")
    assert validate("v2/bundles/file") == []
    answers = {task["id"]: answer["expected"] for task, answer in Bundle("v2/bundles/file")}
    name = "always-not-approved"
    run_agent("v2/blind-run/bundle", lambda episode: answers[episode.id], out="v2/blind-run", name=name)
    assert cli("grade", "v2/bundles/file", "v2/blind-run", "--submission", "--out", "graded").exit_code == 0
    statuses = [rollout["status"] for rollout in Run.open("graded").rollouts]
    assert statuses == ["wrong_decision", "wrong_decision", "passed", "passed"]


def test_a_run_gets_the_grades_that_it_got():
    assert Run.open("run").regraded().rollouts == rows_of(Path("run/rollouts.jsonl"))


@pytest.mark.parametrize("saved", STREAMS)
def test_streams_resume(saved):
    stream = TaskStream.resume(saved["state"])
    hashes = [hashlib.sha256(json.dumps(next(stream)).encode()).hexdigest() for _ in saved["next"]]
    assert hashes == saved["next"]


@pytest.mark.parametrize("exported_again", [False, True])
def test_verls_tools_answer_an_exported_row(monkeypatch, exported_again):
    # verl is too large to install here, and the adapter takes only this one class from it.
    monkeypatch.setitem(sys.modules, "verl.tools.schemas", SimpleNamespace(ToolResponse=SimpleNamespace))
    if exported_again:
        export(Suite(7, 1, rulebook="annual", levels=1).write("suite"), "again", "verl")
    [row] = rows_of(Path("again/test.jsonl" if exported_again else "verl-row.json"))
    tool = PayrollTool({"type": "native"}, SimpleNamespace(function=SimpleNamespace(name="search_documents")))
    agent_data = SimpleNamespace(tools_kwargs=row["extra_info"]["tools_kwargs"])
    response, _, _ = asyncio.run(tool.execute("one", {"text": "payroll_run"}, agent_data=agent_data))
    assert [document["kind"] for document in json.loads(response.text)["documents"]] == ["payroll_run"]
