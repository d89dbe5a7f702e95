from itertools import combinations

import pytest

from gen_tasks import Bundle, GenTasksError, Suite, audit, write_splits
from gen_tasks.core.splits import SPLITS

SECRET = "correct horse battery staple"
PINNED = """
title: Pinned
expect: calculate
given:
  row: {rate: 0.05, cap: 4000, deduction: 300, free: 1000, upper: 3000, middle_rate: 0.10, upper_rate: 0.20}
"""


def rows(suite):
    return {tuple(row.values())[2:] for task, _ in suite for row in task["references"]}


def test_splits_share_no_row_even_when_rows_are_scarce(tmp_path):
    (tmp_path / "scarce.yaml").write_text(PINNED.replace("cap: 4000", "cap: 3000 .. 7000"))
    found = [
        rows(
            Suite(
                seed,
                300,
                split=split,
                templates=tmp_path,
                scenarios=["scarce"],
                secret=SECRET if split == "heldout" else None,
            )
        )
        for seed, split in enumerate(SPLITS)
    ]
    # Between them they use up all 81 rows that the template allows, and still never meet.
    assert (
        sum(row[3:5] == ("1000.00", "3000.00") and row[0] == "0.05" for split in found for row in split) == 81
    )
    assert all(first.isdisjoint(second) for first, second in combinations(found, 2))


def test_the_splits_command(cli, tmp_path):
    counts = [part for split in SPLITS for part in (f"--{split}", 100)]
    result = cli("splits", "--seed", 7, *counts, "--out", tmp_path, env={"GEN_TASKS_SECRET": SECRET})
    assert result.exit_code == 0
    assert list(Bundle(tmp_path / "dev")) == list(Suite(7, 100, split="dev"))
    checked = audit(*(tmp_path / split for split in SPLITS))
    assert checked["passed"]
    assert [(pair["tasks"], pair["rows"]) for pair in checked["overlaps"]] == [(0, 0)] * 6


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ({"test": 5}, "Give it a count with --heldout"),
        ({"dev": -1}, "the count of dev"),
        ({"val": 0}, "unknown split"),
    ],
)
def test_splits_refuses_a_slip_before_it_writes(tmp_path, counts, message):
    with pytest.raises(GenTasksError, match=message):
        write_splits(1, counts, tmp_path, secret=SECRET)
    assert list(tmp_path.iterdir()) == []


def test_every_split_gets_the_same_options(tmp_path):
    made = write_splits(1, {"train": 1, "test": 1}, tmp_path, scenarios=iter(["cap-edge"]))
    assert [list(bundle.manifest["recipe"]["scenarios"]) for bundle in made.values()] == [["cap-edge"]] * 2


def test_the_secret_keys_every_draw_and_id():
    first, second = (Suite(7, 100, split="heldout", secret=secret) for secret in (SECRET, SECRET + "!"))
    assert rows(first).isdisjoint(rows(second))
    assert {task["id"] for task, _ in first}.isdisjoint(task["id"] for task, _ in second)
    assert [answer["scenario"] for _, answer in first] != [answer["scenario"] for _, answer in second]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_heldout_bundle_regenerates_only_with_its_secret(cli, tmp_path, encoding):
    original = Suite(7, 20, split="heldout", secret=SECRET).write(tmp_path / "heldout")
    assert not any(SECRET.encode() in path.read_bytes() for path in original.path.iterdir())
    again = ("regenerate", original.path / "manifest.json", "--out", tmp_path / "again")
    wrong = cli(*again, env={"GEN_TASKS_SECRET": "another secret, long enough"})
    assert (wrong.exit_code, "wrong secret" in wrong.stderr, "another" in wrong.output) == (1, True, False)
    assert "needs a secret" in cli(*again).stderr
    (tmp_path / "secret").write_bytes(f"{SECRET}\r\n".encode(encoding))
    assert cli(*again, "--secret-file", tmp_path / "secret").exit_code == 0
    assert Bundle(tmp_path / "again").digest == original.digest


def test_no_message_holds_a_secret(cli, tmp_path):
    short = cli("--split", "heldout", "--out", tmp_path / "x", env={"GEN_TASKS_SECRET": "fifteen-letters"})
    assert "at least 16" in short.stderr and "fifteen" not in short.output
    misplaced = cli("--split", "heldout", "--out", tmp_path / "x", "--secret-file", SECRET)
    assert "No such file" in misplaced.stderr and "horse" not in misplaced.output


def test_a_pinned_row_is_refused_by_splits_and_flagged_by_audit(tmp_path):
    (tmp_path / "pinned.yaml").write_text(PINNED)
    with pytest.raises(GenTasksError, match=r"pinned\.yaml:2: .* pins a whole row"):
        write_splits(1, {"train": 5, "test": 5}, tmp_path / "splits", templates=tmp_path)
    assert not (tmp_path / "splits").exists()
    bundles = [
        Suite(1, 5, split=split, templates=tmp_path, scenarios=["pinned"]).write(tmp_path / split)
        for split in ("train", "test")
    ]
    checked = audit(*bundles)
    assert checked["bundles"][0]["checks"][-1]["status"] == "flag"
    assert (checked["passed"], checked["overlaps"][0]["rows"]) == (False, 1)
