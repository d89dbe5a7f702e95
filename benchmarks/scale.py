"""Cold start, peak memory and workers, each measured on the real command. Linux only."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(*arguments: object) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {arguments}")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def command(*arguments: object) -> Cost:
    return measure("-m", "gen_tasks", *arguments)


def report(label: str, cost: Cost) -> None:
    print(f"{label:36}{cost.seconds:8.2f} s{cost.cpu_seconds:8.2f} CPU s{cost.megabytes:7.0f} MB", flush=True)


def take_turns(runs: dict[str, Callable[[], Cost]], rounds: int) -> None:
    costs = [[run() for run in runs.values()] for _ in range(rounds)]
    for label, column in zip(runs, zip(*costs, strict=True), strict=True):
        report(label, statistics.median_low(column))


def cold(folder: Path) -> None:
    runs = {
        "gen-tasks --seed 7 --count 100": partial(command, "--seed", 7, "--out", folder / "cold", "--force")
    }
    if find_spec("reasoning_gym"):
        runs["import reasoning_gym"] = partial(measure, "-c", "import reasoning_gym")
    take_turns(runs, 9)


def workers(folder: Path) -> None:
    generate = partial(command, "--count", 200_000, "--out", folder / "workers", "--force", "--workers")
    take_turns({f"200,000 tasks, --workers {count}": partial(generate, count) for count in (1, 2)}, 5)


def memory(folder: Path) -> None:
    for count in (100_000, 1_000_000):
        bundle = folder / str(count)
        report(f"generate {count:,}", command("--count", count, "--workers", 1, "--out", bundle))
        report("  validate", command("validate", bundle))
        report("  audit", command("audit", bundle))
        report(
            "  export --format hf",
            command("export", bundle, "--format", "hf", "--out", folder / f"hf{count}"),
        )
        shard = folder / f"shard{count}"
        command("--count", count, "--shard", "1/1", "--out", shard)
        report("  merge", command("merge", shard, "--out", bundle, "--force"))
        report("  show, the last task", command("show", bundle, count))
        report("  tool, the last task", command("tool", bundle, count, "list_documents"))


def rulebook_file(folder: Path) -> None:
    command("init", file := folder / "expenses.yaml")
    generate = partial(command, "--rulebook", file, "--out", folder / "file", "--force", "--workers", 1)
    take_turns({"check": partial(command, "check", file), "100 tasks": generate}, 5)
    for count in (10_000, 100_000):
        report(f"{count:,} tasks", generate("--count", count))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (cold, workers, memory, rulebook_file)}
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            parts[name](Path(scratch))
