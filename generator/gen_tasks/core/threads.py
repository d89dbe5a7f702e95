"""Running jobs a few at a time, in threads that never delay the end of the process."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import TypeVar

JobT = TypeVar("JobT")
ResultT = TypeVar("ResultT")


def as_finished(work: Callable[[JobT], ResultT], jobs: Iterable[JobT], width: int) -> Iterator[ResultT]:
    """Results in the order in which they come. A job is taken only when a thread is free for it.

    `ThreadPoolExecutor` would make Ctrl-C wait for every request in flight, which can take minutes.
    """
    if width == 1:
        yield from map(work, jobs)
        return
    outcomes: SimpleQueue[ResultT | BaseException] = SimpleQueue()

    def attempt(job: JobT) -> None:
        try:
            outcomes.put(work(job))
        except BaseException as error:
            outcomes.put(error)

    def collect() -> ResultT:
        outcome = _next_of(outcomes)
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome

    running = 0
    for job in jobs:
        Thread(target=attempt, args=(job,), daemon=True).start()
        running += 1
        if running == width:
            running -= 1
            yield collect()
    for _ in range(running):
        yield collect()


def _next_of(queue: SimpleQueue[ResultT]) -> ResultT:
    """On Windows, Ctrl-C does not interrupt a wait, so each wait is short."""
    while True:
        with suppress(Empty):
            return queue.get(timeout=0.5)


def in_order(work: Callable[[JobT], ResultT], jobs: Iterable[JobT], width: int) -> Iterator[ResultT]:
    """The same, with each result held back until those before it have come."""
    waiting: dict[int, ResultT] = {}
    due = 0
    for position, result in as_finished(lambda job: (job[0], work(job[1])), enumerate(jobs), width):
        waiting[position] = result
        while due in waiting:
            yield waiting.pop(due)
            due += 1
