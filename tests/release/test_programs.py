"""Programs written against an earlier release keep working."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.release import surface

RELEASE = Path(__file__).with_name("v1")
SURFACES = [json.loads(path.read_bytes()) for path in sorted(RELEASE.parent.glob("v*/surface.json"))]


def test_a_users_program_prints_what_it_printed(tmp_path):
    done = subprocess.run([sys.executable, RELEASE / "program.py"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    assert json.loads(done.stdout) == json.loads((RELEASE / "program-output.json").read_bytes())


@pytest.mark.parametrize(
    ("name", "released"), [pair for one in SURFACES for pair in one["callables"].items()]
)
def test_parameters_are_only_added_last_and_with_a_default(name, released):
    current = surface.callables()[name]
    positional = [parameter for parameter in released if "POSITIONAL" in parameter]
    assert current[: len(positional)] == positional
    assert set(released) <= set(current)
    assert [new for new in current if new not in released and new.endswith(" required")] == []


@pytest.mark.parametrize("released", [one["commands"] for one in SURFACES])
def test_no_command_or_flag_is_gone(released):
    current = surface.commands()
    assert {name: set(flags) - set(current[name]) for name, flags in released.items()} == {
        name: set() for name in released
    }
