import subprocess
import sys

import pytest

from gen_tasks.adapters.source import open_tasks
from gen_tasks.core.errors import UsageError
from gen_tasks.suite.suite import Suite

FRAMEWORKS = ["inspect_ai", "verifiers", "mcp", "uvicorn", "datasets", "trl", "verl"]


def without_frameworks(code, *arguments):
    hide = f"import sys; sys.modules.update(dict.fromkeys({FRAMEWORKS}))"
    command = [sys.executable, "-c", f"{hide}\n{code}", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize(
    ("code", "extra"),
    [
        ("import gen_tasks.adapters.inspect", "inspect"),
        ("import gen_tasks_payroll", "verifiers"),
        ("from gen_tasks.adapters import stream, trl, verl; stream.TaskStream().dataset()", "hf"),
    ],
)
def test_a_missing_extra_gives_its_install_command(code, extra):
    assert without_frameworks(code).stderr.endswith(f"pip install '.[{extra}]'\n")


def test_the_mcp_command_gives_it_in_one_line_and_writes_nothing(bundle, tmp_path):
    done = without_frameworks(
        "from gen_tasks.cli import main; main()", "mcp", bundle.path, "--out", tmp_path / "run"
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "pip install '.[mcp]'" in done.stderr
    assert not (tmp_path / "run").exists()


def test_options_as_a_frameworks_command_line_gives_them(bundle, heldout, tmp_path):
    for levels in (2, "2", ["2"]):
        assert open_tasks(None, rulebook="annual", levels=levels, seed=None).recipe["levels"] == [2]
    assert open_tasks(None, seed=7).recipe == Suite(7).recipe
    (tmp_path / "secret").write_text("a secret of the tests alone\n")
    assert open_tasks(None, seed=7, split="heldout", secret_file=tmp_path / "secret")[0] == heldout[0]
    with pytest.raises(UsageError, match="seed is for generating tasks"):
        open_tasks(bundle.path, seed=0)
