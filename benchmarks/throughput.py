"""Tasks per CPU-second, beside a peer and beside the floor. Needs `pip install reasoning-gym`.

The contenders take turns in one process, so that a busy machine slows all of them alike.
"""

import argparse
import hashlib
import json
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import orjson
import reasoning_gym

import gen_tasks


def contenders(folder: Path, count: int) -> dict[str, Callable[[], object]]:
    bundle = gen_tasks.Suite(7, count).write(folder / "bundle")
    items = list(bundle)
    replies = [json.dumps(right_reply(bundle, item)) for item in items]

    expenses = gen_tasks.Suite(rulebook=gen_tasks.init(folder / "expenses.yaml")).rulebook

    def peer() -> None:
        with (folder / "peer.jsonl").open("w") as file:
            for entry in reasoning_gym.create_dataset("gsm_symbolic", size=count, seed=7):
                file.write(json.dumps(entry, default=str) + "\n")

    def floor() -> None:
        for name, column in (("tasks", 0), ("answers", 1)):
            digest = hashlib.sha256()
            with (folder / f"floor-{name}.jsonl").open("wb") as file:
                for item in items:
                    line = orjson.dumps(item[column], option=orjson.OPT_APPEND_NEWLINE)
                    digest.update(line)
                    file.write(line)

    def validate() -> None:
        if faults := gen_tasks.validate(bundle):
            raise SystemExit(faults[0])

    def grade() -> None:
        for item, reply in zip(items, replies, strict=True):
            if gen_tasks.grade_reply(bundle.rulebook, item, reply)["status"] != "passed":
                raise SystemExit(f"a right reply failed: {reply}")

    return {
        "gsm_symbolic": peer,
        "generate": lambda: gen_tasks.Suite(7, count).write(folder / "ours", force=True),
        "from a file": lambda: gen_tasks.Suite(7, count, rulebook=expenses).write(
            folder / "file", force=True
        ),
        "validate": validate,
        "grade": grade,
        "floor": floor,
    }


def right_reply(bundle: gen_tasks.Bundle, item: gen_tasks.Item) -> dict[str, object]:
    expected = item.answer["expected"]
    if "reason_code" not in expected:
        return expected
    # Each text differs, as a model's would.
    text = bundle.rulebook.reasons[expected["reason_code"]]
    return expected | {"explanation": f"{text} See {item.task['id']}."}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=20_000)
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = contenders(Path(folder), arguments.count)
        rates: dict[str, list[float]] = {name: [] for name in work}
        for _ in range(arguments.rounds):
            for name, run in work.items():
                started = time.process_time()
                run()
                rates[name].append(arguments.count / (time.process_time() - started))
    print(f"{'':14}{'median':>10}{'slowest':>10}{'fastest':>10}{'x peer':>8}")
    for name, found in rates.items():
        ratio = statistics.median(
            ours / peer for ours, peer in zip(found, rates["gsm_symbolic"], strict=True)
        )
        print(f"{name:14}{statistics.median(found):10,.0f}{min(found):10,.0f}{max(found):10,.0f}{ratio:8.2f}")


if __name__ == "__main__":
    main()
