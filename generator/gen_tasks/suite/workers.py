"""A plan's tasks as chunks of bytes, the same whether made here, by local processes or on a cluster."""

import os
import pickle
from collections import deque
from collections.abc import Callable, Generator, Iterator
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from gen_tasks.bundle.writer import Chunk, encode
from gen_tasks.suite.plan import Plan

if TYPE_CHECKING:
    from concurrent.futures import Future

# Effort is counted as in `Plan.effort`. A job is about a tenth of a second, which hides the cost
# of sending it, and keeps memory and the wait after Ctrl-C small.
_JOB_EFFORT = 2000
_EFFORT_PER_WORKER = 20_000
MAX_WORKERS = 1024


def automatic_workers(plan: Plan, count: int) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cores, count * plan.effort // _EFFORT_PER_WORKER))


def _jobs(plan: Plan, indices: range) -> Iterator[range]:
    size = max(1, _JOB_EFFORT // plan.effort)
    if size >= plan.blocks.size:
        size -= size % plan.blocks.size  # whole decks, so that no pair of twins is drawn twice
    return (indices[start : start + size] for start in range(0, len(indices), size))


def _make(plan: Plan, indices: range) -> Chunk:
    return encode(plan.items(indices), plan.rulebook)


@lru_cache(maxsize=2)
def _unpickled(plan: bytes) -> Plan:
    unpickled: Plan = pickle.loads(plan)
    return unpickled


def _job(plan: bytes, indices: range) -> Chunk:
    return _make(_unpickled(plan), indices)


def chunks(plan: Plan, indices: range, workers: int, dask: str | None) -> Generator[Chunk, None, None]:
    if workers == 1 and dask is None:
        yield from (_make(plan, job) for job in _jobs(plan, indices))
        return
    from gen_tasks.suite.executors import cluster, processes

    with processes(workers) if dask is None else cluster(dask) as pool:
        pickled = pickle.dumps(plan)
        # A short window keeps the order, and keeps finished chunks from piling up.
        window: deque[Future[Chunk]] = deque()
        for job in _jobs(plan, indices):
            window.append(pool.submit(partial(_job, pickled, job)))
            if len(window) > 3 * pool.width:
                yield pool.result(window.popleft())
        while window:
            yield pool.result(window.popleft())


def reporting(made: Iterator[Chunk], progress: Callable[[int], None] | None) -> Iterator[Chunk]:
    for chunk in made:
        yield chunk
        if progress:
            progress(chunk.counts["tasks"])
