import pickle
import subprocess
import sys

import pytest

import gen_tasks


@pytest.mark.parametrize("name", gen_tasks.__all__)
def test_every_public_name_loads(name):
    assert getattr(gen_tasks, name).__name__ == name


def test_suites_and_bundles_can_be_sent_to_other_processes(bundle):
    suite = gen_tasks.Suite(7, 100)
    assert pickle.loads(pickle.dumps(suite))[41] == pickle.loads(pickle.dumps(bundle))[41] == suite[41]


def test_generating_imports_nothing_heavy(tmp_path):
    heavy = {"rich", "httpx", "jinja2", "faker", "jsonschema", "multiprocessing"}
    heavy |= {"charset_normalizer", "filelock", "importlib.metadata", "gen_tasks.task_types"}
    script = (
        "import sys, atexit; from gen_tasks.cli import main; "
        f"atexit.register(lambda: print(sorted({heavy} & set(sys.modules)))); main()"
    )
    command = [sys.executable, "-c", script, "--out", tmp_path / "suite"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.endswith("[]\n")


def test_what_one_function_returns_the_next_takes(tmp_path):
    suite = gen_tasks.Suite(7, 4)
    whole = gen_tasks.merge(
        [suite.write(tmp_path / str(i), shard=(i, 2)) for i in (1, 2)], tmp_path / "whole"
    )
    assert gen_tasks.regenerate(whole, tmp_path / "again").find(3) == (2, suite[2])


def test_one_level_needs_no_list():
    assert gen_tasks.Suite(rulebook="annual", levels=3).recipe["levels"] == [3]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gen_tasks.audit(), "no bundle to audit"),
        (lambda: gen_tasks.merge("shards/1", "whole"), "as a list"),
        (lambda: gen_tasks.Suite(split="heldout", secret=b"x" * 20), "must be text, not bytes"),
    ],
)
def test_likely_slips_are_named(call, message):
    with pytest.raises(gen_tasks.GenTasksError, match=message):
        call()


def test_an_edited_manifest_is_refused_however_late_it_shows(tmp_path):
    file = gen_tasks.Suite(7, 2, style="office").write(tmp_path / "suite").path / "manifest.json"
    file.write_bytes(file.read_bytes().replace(b'"job_titles"', b'"jobs"'))
    with pytest.raises(gen_tasks.GenTasksError, match=r"was edited: .*job_titles"):
        gen_tasks.regenerate(file, tmp_path / "again")
    assert not (tmp_path / "again").exists()
