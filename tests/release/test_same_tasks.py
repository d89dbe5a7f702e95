"""Released options give the same tasks, and released manifests the same bytes."""

from pathlib import Path

import pytest

from gen_tasks import Suite, regenerate, validate
from tests.support.reading import rows_of

RELEASE = Path(__file__).with_name("v1")
SECRET = "a secret that only this test uses"


def pinned_suites():
    for line in rows_of(RELEASE / "suites.jsonl"):
        options = line["options"]
        # The large levels take seconds a task, so the quick tests make one task of each.
        sample = (options.get("split"), options.get("style")) == ("dev", "office")
        slow = max(options.get("levels", [0])) > 5 and not sample
        name = "-".join(map(str, options.values()))
        yield pytest.param(options, line["files"], id=name, marks=[pytest.mark.slow] if slow else [])


@pytest.mark.parametrize(("options", "hashes"), list(pinned_suites()))
def test_released_options_give_the_same_files(options, hashes, tmp_path):
    suite = Suite(7, **options, secret=SECRET if options.get("split") == "heldout" else None)
    assert suite.write(tmp_path / "suite").manifest["files"] == hashes


@pytest.mark.parametrize("manifest", sorted(RELEASE.glob("manifests/*.json")), ids=lambda path: path.stem)
def test_released_manifests_regenerate(manifest, tmp_path):
    bundle = regenerate(manifest, tmp_path / "again", secret=SECRET if "heldout" in manifest.stem else None)
    assert (bundle.path / "manifest.json").read_bytes() == manifest.read_bytes()
    assert validate(bundle) == []
