"""What a run folder has cost in all: also unfinished, retried and deleted rollouts, and the judge."""

from contextlib import suppress
from decimal import Decimal, InvalidOperation
from pathlib import Path

from gen_tasks.core.errors import GenTasksError
from gen_tasks.results.appending import append_line, whole_lines
from gen_tasks.results.files import replacing

SPENT = "spent.txt"


class Spending:
    """A line of dollars for each paid request. `close` replaces them with their sum."""

    def __init__(self, run: Path) -> None:
        self._path = run / SPENT
        lines = whole_lines(self._path)
        self._size = sum(map(len, lines))
        try:
            self.total = sum((Decimal(line.decode()) for line in lines if line.strip()), Decimal(0))
            if self.total < 0:  # NaN raises here too.
                raise InvalidOperation
        except (InvalidOperation, ValueError):
            raise GenTasksError(f"{self._path} must hold an amount on each line. Mend or delete it") from None

    def add(self, cost: Decimal) -> None:
        self.total += cost
        self._size = append_line(self._path, self._size, f"{cost:f}\n".encode())

    def close(self) -> None:
        if self._size:
            with suppress(OSError), replacing(self._path) as scratch:
                scratch.write_bytes(f"{self.total:f}\n".encode())
