"""Running jobs a few at a time, in threads that never delay the end of the process."""

from collections.abc import Callable, Iterable, Iterator
from queue import SimpleQueue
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
        outcome = outcomes.get()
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


def in_order(work: Callable[[JobT], ResultT], jobs: Iterable[JobT], width: int) -> Iterator[ResultT]:
    """The same, with each result held back until those before it have come."""
    waiting: dict[int, ResultT] = {}
    due = 0
    for position, result in as_finished(lambda job: (job[0], work(job[1])), enumerate(jobs), width):
        waiting[position] = result
        while due in waiting:
            yield waiting.pop(due)
            due += 1
