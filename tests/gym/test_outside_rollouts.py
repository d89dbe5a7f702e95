"""Real models' calls and replies, recorded by Luma Payroll Gym."""

import json

from gen_tasks.gym.episode import Episode
from gen_tasks.gym.grader import grade_reply
from gen_tasks.suite.importing import import_cases


def imported(case, folder):
    """Each case is a bundle of its own, since some of them repeat."""
    file = folder / f"{case['id']}.json"
    file.write_text(
        json.dumps([{key: case[key] for key in ("id", "record", "retrieval_field", "ground_truth")}])
    )
    return import_cases(file, folder / case["id"])


def test_recorded_rollouts_replay_with_equal_results_and_scores(outside_cases, tmp_path):
    calls = scores = 0
    for case in json.loads((outside_cases / "recorded-rollouts.json").read_bytes()):
        bundle = imported(case, tmp_path)
        for rollout in case["rollouts"]:
            their_id = rollout["calls"][0]["result"][0]["id"][:16]
            episode = Episode(bundle[0].task, bundle.rulebook, bundle.rulebook_text)
            for call in json.loads(json.dumps(rollout["calls"]).replace(their_id, episode.id)):
                assert json.loads(episode.call(call["tool"], call["arguments"])) == call["result"]
                calls += 1
            assert grade_reply(bundle.rulebook, bundle[0], rollout["reply"])["lenient_score"] == 1
            assert grade_reply(bundle.rulebook, bundle[0], rollout["reply"])["score"] == rollout["score"]
            scores += 1
    assert (calls, scores) == (59, 15)


def test_wrong_replies_get_their_status_and_score(outside_cases, tmp_path):
    cases = [json.loads(line) for line in (outside_cases / "wrong-replies.jsonl").read_bytes().splitlines()]
    assert len(cases) == 12
    for case in cases:
        bundle = imported(case, tmp_path)
        grade = grade_reply(bundle.rulebook, bundle[0], case["reply"])
        assert (case["id"], grade["status"], grade["score"]) == (case["id"], case["status"], case["score"])
