"""Putting a task's documents in an order, and under ids, that tell nothing."""

from collections import Counter
from collections.abc import Iterable

from gen_tasks.core.draws import Draws
from gen_tasks.core.records import Json


def filed(documents: Iterable[Json], task_id: str, draws: Draws) -> list[Json]:
    shuffled = draws.shuffled(documents)
    totals = Counter(document["kind"] for document in shuffled)
    seen: Counter[str] = Counter()
    result = []
    for document in shuffled:
        kind = document["kind"]
        seen[kind] += 1
        suffix = f"-{seen[kind]}" if totals[kind] > 1 else ""
        result.append({"id": f"{task_id}-{kind}{suffix}", **document})
    return result
