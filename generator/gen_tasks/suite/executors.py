"""Local processes and Dask clusters as executors whose failures are clear errors, never hangs."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from gen_tasks.core.errors import GenTasksError, needs

T = TypeVar("T")

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 60


class Workers(NamedTuple):
    executor: Executor
    width: int
    check: Callable[[], None] = lambda: None  # raises if waiting has become hopeless

    def result(self, future: Future[T]) -> T:
        while not (future.cancelled() or wait([future], timeout=1).done):
            self.check()
        return future.result()


def _start_worker() -> None:
    # Ctrl-C reaches the whole process group, and the parent alone should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _watch(executor: ProcessPoolExecutor) -> Callable[[], None]:
    def check() -> None:
        # The executor misses a worker that dies halfway through sending a result, and waits for the rest.
        workers = list((executor._processes or {}).values())
        if any(worker.exitcode is not None for worker in workers):
            raise BrokenExecutor

    return check


@contextmanager
def processes(workers: int) -> Iterator[Workers]:
    executor = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield Workers(executor, workers, _watch(executor))
    except BrokenExecutor:
        raise GenTasksError(
            "a worker process died, so nothing was written. If memory ran out, use fewer --workers. "
            "A Python script must start workers under `if __name__ == '__main__':`"
        ) from None
    finally:
        for worker in list((executor._processes or {}).values()):
            worker.kill()
        # With the last writer closed, a half-read result ends in EOF.
        executor._result_queue._writer.close()  # type: ignore[attr-defined]
        executor.shutdown(cancel_futures=True)


@contextmanager
def cluster(address: str) -> Iterator[Workers]:
    with needs("dask"):
        import distributed
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise GenTasksError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    try:
        with client:
            width = max(2, sum(client.nthreads().values()))
            yield Workers(client.get_executor(pure=False), width, _watch_cluster(client))
    except (distributed.KilledWorker, CancelledError, ConnectionError, ImportError) as error:
        raise GenTasksError(
            f"the Dask cluster at {address} failed, so nothing was written: {type(error).__name__}: {error}. "
            "Each of its workers needs this same gen-tasks installed"
        ) from None


def _watch_cluster(client: Any) -> Callable[[], None]:
    seen = time.monotonic()

    def check() -> None:
        nonlocal seen
        if client.status != "running":
            raise ConnectionError("the scheduler is gone")
        if client.nthreads():
            seen = time.monotonic()
        elif time.monotonic() - seen > NO_WORKER_SECONDS:
            raise ConnectionError(f"it has had no worker for {NO_WORKER_SECONDS} seconds")

    return check
