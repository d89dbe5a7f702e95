import json
import os
from itertools import islice

import pytest

from gen_tasks.adapters.stream import TaskStream
from gen_tasks.adapters.trl import payroll_environment, payroll_reward
from gen_tasks.exports.dataset import export
from gen_tasks.exports.rows import task_row
from gen_tasks.gym.episode import Episode, shared_tools
from gen_tasks.rulebooks import get_rulebook
from gen_tasks.suite.suite import Suite
from tests.adapters import parity
from tests.support.reading import rows_of

parity.require("datasets")
os.environ.update(HF_HUB_OFFLINE="1", HF_DATASETS_OFFLINE="1", HF_HUB_DISABLE_TELEMETRY="1")

import datasets  # noqa: E402


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")


@pytest.mark.parametrize("mode", ["tools", "inline"])
@pytest.mark.parametrize("format", ["hf", "sft", "verl"])
def test_the_loader_changes_nothing(small_bundle, bundle, tmp_path, format, mode):
    train = Suite(2**63 - 1, 100, split="train").write(tmp_path / "train")
    export([train, small_bundle, bundle], tmp_path / "out", format, mode=mode)
    loaded = datasets.load_dataset(str(tmp_path / "out"))
    files = {"train": ["train.jsonl"], "test": ["test.jsonl", "test-2.jsonl"]}
    assert {split: list(rows) for split, rows in loaded.items()} == {
        split: [row for name in names for row in rows_of(tmp_path / "out" / name)]
        for split, names in files.items()
    }


def test_a_heldout_split_without_answers_has_the_same_columns(bundle, heldout, tmp_path):
    export([heldout, bundle], tmp_path / "out")
    loaded = datasets.load_dataset(str(tmp_path / "out"))
    assert loaded["heldout"].features == loaded["test"].features
    assert set(loaded["heldout"]["answer_json"]) == {None}
    streamed = datasets.load_dataset(str(tmp_path / "out"), split="heldout", streaming=True)
    assert list(streamed) == list(loaded["heldout"])


def test_loaded_rows_give_the_tool_results_and_scores_of_our_own_run(small_bundle, tmp_path):
    ours, request = parity.own_run(small_bundle, parity.with_habits(small_bundle))
    export([small_bundle], tmp_path / "out")
    rows = datasets.load_dataset(str(tmp_path / "out"), split="test")
    assert (rows[0]["prompt"], json.loads(rows[0]["tools_json"])) == (request["messages"], request["tools"])
    for row, rollout, habit in zip(rows, ours.rollouts, parity.HABITS, strict=True):
        if habit == "cut off":
            continue
        episode = Episode(
            json.loads(row["task_json"]),
            get_rulebook(row.get("rulebook_json") or row["rulebook"]),
            row["prompt"][0]["content"],
        )
        for message in rollout["transcript"]:
            if message["role"] == "assistant":
                episode.step(message)
        assert episode.transcript == rollout["transcript"]
        columns = {key: [value] for key, value in row.items()}
        assert payroll_reward([episode.transcript[1:]], **columns) == [rollout["score"]]


def test_a_streams_dataset_follows_its_mix_and_moves_it_on():
    stream, suite = TaskStream(7), Suite(7, 4, split="train")
    dataset = stream.dataset()
    assert next(iter(dataset)) == task_row(suite, suite[0])
    rows = iter(dataset.map(lambda row: row))
    assert [row["id"] for row in islice(rows, 3)] == [item.task["id"] for item in suite[1:]]
    stream.set_mix(scenarios=["cap-edge"])
    assert [row["scenario"] for row in islice(rows, 5)] == ["cap-edge"] * 5
    assert stream.state()["position"] == 9


def test_transformers_reads_our_tool_schemas_from_the_trl_environment():
    from transformers.utils import get_json_schema

    environment = payroll_environment("annual")()
    for spec in shared_tools(get_rulebook("annual")):
        ours = spec["function"]
        theirs = get_json_schema(getattr(environment, ours["name"]))["function"]
        assert theirs["description"] == ours["description"]
        assert theirs["parameters"].get("required", []) == ours["parameters"]["required"]
        assert theirs["parameters"]["properties"] == {
            name: {key: schema[key] for key in ("type", "description")}
            for name, schema in ours["parameters"]["properties"].items()
        }
