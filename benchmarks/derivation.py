"""How well the derivation does on each rulebook file at hand, or on those given.

For each: the mistakes found, those that only a far longer search finds, and how many suites pass the audit.
"""

import sys
import tempfile
import time
from pathlib import Path

import gen_tasks
from gen_tasks.rulebooks.files.derivation.derive import Derivation
from gen_tasks.rulebooks.files.policy import Policy

ROOT = Path(__file__).parents[1]
SEEDS, LONGER = range(10), 8


def measure(file: Path) -> None:
    started = time.process_time()
    rulebook = gen_tasks.Suite(rulebook=file).rulebook
    derived = time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        bundles = [
            gen_tasks.Suite(seed, 300, rulebook=rulebook).write(Path(folder, str(seed))) for seed in SEEDS
        ]
        rate = 300 * len(SEEDS) / (time.process_time() - derived)
        checks = [check for bundle in bundles for check in gen_tasks.audit(bundle)["bundles"][0]["checks"]]
    failed = [check["name"] for check in checks if check["status"] == "fail"]
    longer = Derivation(Policy(file.read_text("utf-8"), str(file)), LONGER).mistakes
    missed = sorted(longer.keys() - rulebook.mistakes.keys())
    found = f"{len(rulebook.mistakes):4} mistakes in {derived - started:4.1f} s"
    print(f"{file.stem:10}{found}{rate:6.0f} tasks a second  failed: {failed}  missed: {missed}", flush=True)


if __name__ == "__main__":
    at_hand = [*ROOT.glob("templates/starters/*.yaml"), *ROOT.glob("tests/files/rulebooks/*.yaml")]
    for path in sys.argv[1:] or sorted(at_hand):
        measure(Path(path))
