"""What a user stored with an earlier release still opens, and goes on."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

from gen_tasks import Bundle, Run, Suite, TaskStream, run_agent, summarize, validate
from tests.support.reading import contents, rows_of

RELEASE = Path(__file__).with_name("v1")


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


def test_a_run_gets_the_grades_that_it_got():
    assert Run.open("run").regraded().rollouts == rows_of(Path("run/rollouts.jsonl"))


@pytest.mark.parametrize("saved", json.loads((RELEASE / "streams.json").read_bytes()))
def test_streams_resume(saved):
    stream = TaskStream.resume(saved["state"])
    hashes = [hashlib.sha256(json.dumps(next(stream)).encode()).hexdigest() for _ in saved["next"]]
    assert hashes == saved["next"]
