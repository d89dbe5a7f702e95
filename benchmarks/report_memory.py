"""Peak memory of `report` on one run of the oracle. Usage: report_memory.py [TASKS]. Linux only."""

import sys
import tempfile
from pathlib import Path

from scale import command, report

if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 20_000
    with tempfile.TemporaryDirectory() as scratch:
        bundle, run, site = (Path(scratch, name) for name in ("bundle", "run", "site"))
        command("--seed", 7, "--count", count, "--out", bundle)
        command("run", bundle, "--agent", "oracle", "--out", run)
        report(f"report on {count:,} tasks", command("report", run, "--out", site))
