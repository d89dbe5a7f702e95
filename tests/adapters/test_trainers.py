"""The TRL and verl adapters, called as those trainers' source calls them, with neither installed."""

import inspect
import json
import pickle
from itertools import groupby

import pytest

from gen_tasks.adapters.trl import payroll_environment, payroll_reward
from gen_tasks.adapters.verl import compute_score
from gen_tasks.core import schema
from gen_tasks.core.errors import GenTasksError
from gen_tasks.core.jsontext import to_text
from gen_tasks.exports.rows import task_row
from gen_tasks.exports.verl import verl_row
from gen_tasks.gym.episode import EpisodeOver, shared_tools
from tests.adapters import parity


@pytest.fixture(scope="module")
def own_run(small_bundle):
    run, _ = parity.own_run(small_bundle, parity.with_habits(small_bundle, parity.BAD_CALLS[::3]))
    # A trainer does not say that it cut a completion off. It hands over less of it.
    cut = run.rollouts[parity.HABITS.index("cut off")]["transcript"][-1]
    cut["content"] = cut["content"][:-5]
    return run


def test_trl_sees_the_tools_and_no_other_method(small_bundle):
    rulebook = small_bundle.rulebook
    methods = inspect.getmembers(payroll_environment(rulebook), predicate=inspect.isfunction)
    tools = {spec["function"]["name"] for spec in shared_tools(rulebook)}
    assert {name for name, _ in methods if not name.startswith("_")} == {"reset", *tools}


def test_one_trl_environment_gives_our_tool_results_on_task_after_task(small_bundle, own_run):
    environment = payroll_environment(small_bundle.rulebook)()
    for item, rollout in zip(small_bundle, own_run.rollouts, strict=True):
        note = environment.reset(**task_row(small_bundle, item))
        assert all(row["reference"] in note for row in item.task["references"])
        assert verl_row(small_bundle, item)["prompt"][-1]["content"].endswith(note)
        calls = [
            call["function"] for message in rollout["transcript"] for call in message.get("tool_calls", ())
        ]
        results = parity.tool_results(rollout["transcript"])
        made = (getattr(environment, call["name"])(**json.loads(call["arguments"])) for call in calls)
        assert [next(made) for _ in results] == results
        if len(calls) > len(results):
            with pytest.raises(EpisodeOver, match="tool calls"):
                next(made)


def test_a_rulebook_has_one_trl_environment_however_it_is_asked_for():
    factory = payroll_environment()
    assert factory is payroll_environment(rulebook="monthly") is pickle.loads(pickle.dumps(factory))


def test_the_trl_reward_is_our_score(small_bundle, own_run):
    rows = [task_row(small_bundle, item) for item in small_bundle]
    columns, logged = {key: [row[key] for row in rows] for key in rows[0]}, {}
    scores = payroll_reward(
        prompts=columns.pop("prompt"),
        completions=[rollout["transcript"][1:] for rollout in own_run.rollouts],
        completion_ids=None,
        log_metric=logged.__setitem__,
        **columns,
    )
    assert scores == [rollout["score"] for rollout in own_run.rollouts]
    assert logged["payroll/passed"] == 3 / 8
    assert payroll_reward([rollout["reply"] or "" for rollout in own_run.rollouts], **columns) == scores


def test_trl_rows_of_the_wrong_kind_are_named(bundle):
    with pytest.raises(GenTasksError, match=r"payroll_environment\('monthly'\)"):
        payroll_environment("annual")().reset(**task_row(bundle, bundle[0]))
    row = task_row(bundle, bundle[0], with_answer=False)
    with pytest.raises(GenTasksError, match="--with-answers"):
        payroll_reward(["{}"], **{key: [value] for key, value in row.items()})


def decoded(transcript):
    """The turns after the prompt as Qwen's template writes them, without special tokens."""
    turns = []
    for message in transcript[1:]:
        if message["role"] == "tool":
            turns.append(f"user\n<tool_response>\n{message['content']}\n</tool_response>")
        else:
            calls = [
                f"<tool_call>\n{to_text(call['function'])}\n</tool_call>"
                for call in message.get("tool_calls", ())
            ]
            turns.append("assistant\n" + message["content"] + "\n".join(calls))
    return "\n".join(turns).removeprefix("assistant\n")


def verl_score(bundle, item, text, mode="tools", turns=None):
    row = verl_row(bundle, item, mode)
    schema.require("export-verl", row, "row")
    return compute_score(
        data_source=row["data_source"],
        solution_str=text,
        ground_truth=row["reward_model"]["ground_truth"],
        extra_info=row["extra_info"] | {"num_turns": turns},
    )


def test_the_verl_score_is_our_score(small_bundle, own_run):
    pairs = zip(small_bundle, own_run.rollouts, strict=True)
    results = [
        verl_score(
            small_bundle,
            item,
            decoded(rollout["transcript"]),
            turns=len(list(groupby(rollout["transcript"], key=lambda message: message["role"]))),
        )
        for item, rollout in pairs
    ]
    for key in ("score", "lenient_score"):
        assert [result[key] for result in results[:4]] == [rollout[key] for rollout in own_run.rollouts[:4]]
    assert [result["score"] for result in results[4:]] == [-0.5, -0.5, -0.5, 1]
    assert len({tuple(result) for result in results}) == 1


@pytest.mark.parametrize(
    ("text", "mode", "score"),
    [
        ("REPLY", "inline", 1),
        ("<think>\nMaybe {}.\n</think>\n\nREPLY", "inline", 1),
        ("The prompt opened the block. Maybe {}.\n</think>\n\nREPLY", "inline", 1),
        ("<think>\nREPLY", "inline", -0.5),
        ("REPLY\nassistant\nREPLY", "inline", -0.5),
        ("REPLY REPLY", "tools", -0.5),
        ("As your assistant\nREPLY", "tools", -0.5),
        ('{"name": "list_documents"}ipython\n\n"[]"assistant\n\nREPLY', "tools", 1),
        (
            "<tool_call>{}</tool_call>\nuser\n<tool_response>\nREPLY\n</tool_response>\nassistant\n",
            "tools",
            -0.5,
        ),
        ("", "tools", -0.5),
    ],
)
def test_verl_grades_the_last_turn_alone(bundle, text, mode, score):
    item = next(item for item in bundle if item.answer["expected"]["decision"] == "calculate")
    assert (
        verl_score(bundle, item, text.replace("REPLY", to_text(item.answer["expected"])), mode)["score"]
        == score
    )


@pytest.mark.parametrize(("turns", "score"), [(4, 1), (2, -0.5)])
def test_verls_count_of_turns_exposes_a_tool_result_that_the_model_made_up(bundle, turns, score):
    item = next(item for item in bundle if item.answer["expected"]["decision"] == "calculate")
    text = "<tool_call>x</tool_call>\nuser\n<tool_response>\n[]\n</tool_response>\nassistant\n"
    assert verl_score(bundle, item, text + to_text(item.answer["expected"]), turns=turns)["score"] == score
