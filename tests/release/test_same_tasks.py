"""Released options give the same tasks, and released manifests the same bytes."""

from pathlib import Path

import pytest

from gen_tasks import Suite, regenerate, validate
from tests.support.reading import rows_of

RELEASES = Path(__file__).parent
SECRET = "a secret that only this test uses"


def pinned_suites():
    for line in (line for path in sorted(RELEASES.glob("v*/suites.jsonl")) for line in rows_of(path)):
        options = line["options"]
        # Annual tasks are slow to make, so the quick tests take one suite of each level up to 6.
        # They also leave out the suites for which `hourly` must be derived.
        sample = (options.get("split"), options.get("style")) == ("dev", "office")
        slow = options.get("rulebook") == "annual" and (not sample or max(options.get("levels", [0])) > 6)
        slow |= options.get("rulebook") == "hourly" and options.get("task_type") != "reconcile"
        name = "-".join(map(str, options.values()))
        yield pytest.param(options, line["files"], id=name, marks=[pytest.mark.slow] if slow else [])


@pytest.mark.parametrize(("options", "hashes"), list(pinned_suites()))
def test_released_options_give_the_same_files(options, hashes, tmp_path):
    suite = Suite(7, **options, secret=SECRET if options.get("split") == "heldout" else None)
    assert suite.write(tmp_path / "suite").manifest["files"] == hashes


def pinned_manifests():
    for path in sorted(RELEASES.glob("v*/manifests/*.json")):
        yield pytest.param(path, id=path.stem, marks=[pytest.mark.slow] if "annual" in path.stem else [])


@pytest.mark.parametrize("manifest", list(pinned_manifests()))
def test_released_manifests_regenerate(manifest, tmp_path):
    bundle = regenerate(manifest, tmp_path / "again", secret=SECRET if "heldout" in manifest.stem else None)
    assert (bundle.path / "manifest.json").read_bytes() == manifest.read_bytes()
    assert validate(bundle) == []
