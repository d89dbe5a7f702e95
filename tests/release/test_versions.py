"""Later changes to a rulebook or to the grading leave earlier files whole."""

import json
import shutil
from pathlib import Path

import pytest

from gen_tasks import (
    Bundle,
    GenTasksError,
    Run,
    Suite,
    TaskStream,
    grade_reply,
    regenerate,
    run_agent,
    validate,
)
from gen_tasks.core.resources import TEMPLATES
from gen_tasks.core.version import VERSION
from gen_tasks.rulebooks.annual.documents import prose
from gen_tasks.rulebooks.monthly.rulebook import Monthly
from gen_tasks.task_types.grades import GRADING_VERSION
from tests.support.reading import contents

RELEASE = Path(__file__).with_name("v1")


@pytest.fixture
def second_version(monkeypatch):
    """A monthly rulebook whose version 2 draws each case after one more random word."""
    first = Monthly.sampler

    def sampler(self, *arguments):
        draw = first(self, *arguments)
        return draw if self.version == 1 else lambda draws: (draws.word(), draw(draws))[1]

    def release():
        monkeypatch.setattr(Monthly, "latest_version", 2)
        monkeypatch.setattr(Monthly, "sampler", sampler)

    return release


def test_a_new_sampler_version_gives_new_cases_under_new_ids(second_version, tmp_path):
    old, state = Suite(7, 100).write(tmp_path / "old"), TaskStream(7, split="test").state()
    annual = Suite(7, 1, rulebook="annual", levels=1)[0]
    second_version()
    new = Suite(7, 100).write(tmp_path / "new")
    assert new.manifest["recipe"]["sampler_version"] == new.rulebook.version == 2
    assert {task["id"] for task, _ in old}.isdisjoint(task["id"] for task, _ in new)
    for bundle in (old, new):
        again = regenerate(bundle, tmp_path / "again", force=True)
        assert contents(again.path) == contents(bundle.path)
    assert next(TaskStream.resume(state)) == Suite(7, sampler_version=1)[0] == old[0]
    del state["sampler_version"]
    assert next(TaskStream.resume(state)) == old[0]
    assert Suite(7, 1, rulebook="annual", levels=1)[0] == annual


@pytest.mark.parametrize("version", [0, "1", 1.0, True])
def test_a_sampler_version_is_a_whole_number(version):
    with pytest.raises(GenTasksError, match="must be a whole number"):
        Suite(sampler_version=version)


def test_the_version_reaches_the_sampler(second_version, monkeypatch):
    second_version()
    with_the_change = Suite(7)[0]
    monkeypatch.undo()
    monkeypatch.setattr(Monthly, "latest_version", 2)
    without = Suite(7)[0]
    assert with_the_change.task["id"] == without.task["id"]
    assert with_the_change.task["references"] != without.task["references"]


def test_a_new_tag_leaves_stored_bundles_valid_and_a_false_one_does_not(monkeypatch):
    tags = Monthly.tags
    monkeypatch.setattr(Monthly, "tags", lambda self, case: ["added:later", *tags(case)])
    assert validate(RELEASE / "bundles/own-template") == []
    monkeypatch.setattr(Monthly, "tags", lambda self, case: tags(case)[1:])
    assert "the tags are not those of the case" in validate(RELEASE / "bundles/own-template")[0]


@pytest.fixture
def reworded_letters(monkeypatch, tmp_path):
    """A copy of the templates in which every sentence of letters.yaml has other words."""
    folder = shutil.copytree(TEMPLATES / "annual", tmp_path / "annual")
    file = folder / "text/letters.yaml"
    file.write_text(file.read_text("utf-8").replace('- "', '- "Note this: '), "utf-8")
    monkeypatch.setattr(prose, "TEMPLATES", tmp_path)
    prose._patterns.cache_clear()
    yield folder
    prose._patterns.cache_clear()


def test_reworded_letters_leave_stored_tasks_readable(reworded_letters):
    bundle = Bundle(RELEASE / "bundles/annual-office")
    assert validate(bundle) == []
    rollouts = run_agent(bundle, "mistake:wrong-row").rollouts
    assert any("wrong-row" in rollout["mistakes"] for rollout in rollouts)


def test_a_task_that_cannot_be_read_is_still_graded():
    bundle = Bundle(RELEASE / "bundles/annual-office")
    item = bundle[0]
    next(one for one in item.task["documents"] if one["kind"] == "letter")["text"] = "In words never seen."
    reply = {"decision": "clarify", "reason_code": "NO_REFERENCE_ROW", "documents": [], "months": ["2026-01"]}
    grade = grade_reply(bundle.rulebook, item, json.dumps(reply))
    assert (grade["score"], grade["mistakes"]) == (-0.5, [])


def test_manifests_and_runs_record_their_versions(tmp_path):
    bundle = Suite(7, 2).write(tmp_path / "suite")
    run_agent(bundle, "oracle", out=tmp_path / "run")
    header = json.loads((tmp_path / "run/run.json").read_bytes())
    assert bundle.manifest["gen_tasks_version"] == header["gen_tasks_version"] == VERSION
    assert header["grading_version"] == GRADING_VERSION
    released = Run.open(RELEASE / "run")
    assert (released.info.gen_tasks_version, released.info.grading_version) == ("0.1.0", 1)
    assert released.regraded().info.gen_tasks_version == VERSION


def test_a_run_never_mixes_two_gradings(tmp_path):
    bundle, header = Suite(7, 2).write(tmp_path / "suite"), tmp_path / "run/run.json"
    run_agent(bundle, "oracle", out=header.parent)
    header.write_text(json.dumps(json.loads(header.read_bytes()) | {"grading_version": 99}))
    with pytest.raises(GenTasksError, match="grading_version is 99 there"):
        run_agent(bundle, "oracle", out=header.parent)
