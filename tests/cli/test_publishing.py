"""The whole life of a benchmark, by the commands of docs/publish.md."""

import re
import shlex
import shutil
from string import Template

import pytest
import yaml

from gen_tasks import Bundle, Run, Suite, compare, grade_replies, init
from tests.support.chat_server import ChatServer, failure, solver
from tests.support.manual import DOCS, follow, section

pytestmark = pytest.mark.slow

CODES = ("NOT_APPROVED", "MISSING_HOTEL_TOTAL")


def passed(folder):
    return {one["id"] for one in Run.open(folder).rollouts if one["status"] == "passed"}


def test_publish_run_elsewhere_grade_revise_and_compare(tmp_path):
    owner, team = tmp_path / "owner", tmp_path / "team"
    owner.mkdir()
    follow("publish.md", "Make the first version", owner)
    shutil.copytree(owner / "v1-blind", team / "v1-blind")
    assert follow("publish.md", "The team runs it", team).count("200 replies collected, ungraded") == 2
    shutil.copytree(team / "sent", owner / "sent")

    assert "The new run is better" in follow("publish.md", "Grade the submission", owner)
    reasons = {task["id"]: one["expected"].get("reason_code") for task, one in Bundle(owner / "v1/heldout")}
    careful = {
        task["id"]
        for task, _ in Bundle(owner / "v1/heldout")
        if reasons[task["id"]] == CODES[task["documents"][0].get("hotel_total") is None]
    }
    assert passed(owner / "graded/careful") == careful
    assert passed(owner / "graded/hasty") == {id_ for id_, one in reasons.items() if one == "NOT_APPROVED"}
    assert {one["tool_calls"] for one in Run.open(owner / "graded/hasty").rollouts} == {1}

    printed = follow("publish.md", "Revise it", owner)
    kept = [task["id"] for task, one in Bundle(owner / "v2/heldout") if one["scenario"] != "long-drive"]
    assert 170 < len(kept) < 200 and kept == list(reasons)[: len(kept)]
    assert f"Compared on {len(kept)} shared tasks" in printed
    assert f"{len(kept)} shared tasks" in (owner / "leaderboard-v2/index.html").read_text("utf-8")
    old_rate = compare(owner / "graded/careful", owner / "graded/oracle-v2")["pass_rate"]["old"]
    assert old_rate == round(len(careful.intersection(kept)) / len(kept), 6)


def test_a_team_without_gen_tasks_can_send_the_line_that_the_guide_shows(tmp_path):
    [line] = re.findall(r'\{"id": "TASK_ID".*', (DOCS / "publish.md").read_text("utf-8"))
    suite = Suite(7, 2, rulebook=init(tmp_path / "claims.yaml"), scenarios=["E6-NOT_APPROVED"])
    [trap] = [task["id"] for task, answer in suite if "reason_code" in answer["expected"]]
    (tmp_path / "sent.jsonl").write_text(line.replace("TASK_ID", trap), "utf-8")
    grades = grade_replies(suite.write(tmp_path / "suite"), tmp_path / "sent.jsonl", submission=True)
    assert [one["id"] for one in grades if one["status"] == "passed"] == [trap]


def test_the_ci_job_fails_a_worse_or_broken_model_only(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    [(_, text)] = section("publish.md", "Fail a pull request on a regression")
    steps = yaml.safe_load(text)["jobs"]["regression"]["steps"]
    generate, run, gate = (step["run"] for step in steps if step.get("run", "").startswith("gen-tasks"))

    def step(command, *more, **variables):
        return cli(*shlex.split(Template(command).substitute(variables))[1:], *more).exit_code

    def run_on(script, *more):
        shutil.rmtree("out/new", ignore_errors=True)
        with ChatServer(script) as server:
            step(run, "--tasks", 30, "--rollouts", 1, *more, MODEL="m", BASE_URL=server.url)

    init("claims.yaml", "expenses")
    assert step(generate) == 0
    right = solver(Suite(rulebook="claims.yaml", series="claims").rulebook)
    run_on(right, "--out", "baseline")
    for script, status in ((right, 0), (lambda _: "I give up", 1), (lambda _: failure(401), 1)):
        run_on(script)
        assert step(gate) == status
