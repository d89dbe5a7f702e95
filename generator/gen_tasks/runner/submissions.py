"""An outside team's replies. The bundle's owner says which attempts count, and only replies can score."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import Any

from gen_tasks.bundle.blind import read_blind_index
from gen_tasks.bundle.manifest import MANIFEST, TASKS, read_manifest
from gen_tasks.bundle.reader import Bundle, is_blind
from gen_tasks.bundle.tasks import Tasks
from gen_tasks.core.errors import GenTasksError, UsageError, clip, many
from gen_tasks.core.records import Json
from gen_tasks.results.files import BUNDLE, ROLLOUTS, is_run, read_info, read_rollouts
from gen_tasks.results.rollouts import key_of
from gen_tasks.runner.replies import Replies, Ungraded

NOT_SUBMITTED = "no reply was submitted"

_log = logging.getLogger(__name__)


class Submission(Replies):
    """Exactly `rollouts` attempts at every task of the bundle, from a run folder or from replies."""

    def __init__(self, bundle: Tasks, replies: Path | str | Iterable[Json], rollouts: int) -> None:
        if type(rollouts) is not int or rollouts < 1:
            raise UsageError(f"rollouts must be a whole number from 1, not {rollouts!r}")
        self._rollouts = rollouts
        super().__init__(bundle, replies)
        attempts: Counter[str] = Counter()
        answered = 0
        for where, line in self._lines():
            attempts[line["id"]] += 1
            answered += line["reply"] is not None
            if attempts[line["id"]] > rollouts:
                raise GenTasksError(
                    f"{where}: task {line['id']} has more than {many(rollouts, 'attempt')}. "
                    "Ask for a submission without the extra ones, or allow more with --rollouts"
                )
        if answered < len(self):
            _log.info(
                f"No reply for {len(self) - answered:,} of {len(self):,} rollouts. Each scores as wrong"
            )

    def __len__(self) -> int:
        return len(self._bundle) * self._rollouts

    def __iter__(self) -> Iterator[Ungraded]:
        submitted = set()
        for attempt in super().__iter__():
            submitted.add(attempt.key)
            yield attempt
        for key in product(range(1, len(self._bundle) + 1), range(1, self._rollouts + 1)):
            if key not in submitted:
                yield self._ungraded(key, {"reply": None, "status": "limit", "cause": NOT_SUBMITTED})

    def _source(self, replies: Path | str | Iterable[Json]) -> Callable[[], Iterable[tuple[str, Any]]]:
        folder = run_folder_of(Path(replies)) if isinstance(replies, Path | str) else None
        if folder is None:
            return super()._source(replies)
        read_info(folder)  # It says why a folder is no run.
        # In an unpacked archive, a link could lead to one of the owner's own runs.
        if (folder / ROLLOUTS).is_symlink() or not (folder / ROLLOUTS).is_file():
            raise GenTasksError(f"{folder / ROLLOUTS} is missing, or is a link or no ordinary file")
        if isinstance(self._bundle, Bundle):
            _require_same_tasks(folder, self._bundle)
        return lambda: _attempts_in(folder)

    def _accept(self, where: str, line: Json) -> Json:
        """An `error` would be left out of the means, so every failure becomes a `limit`."""
        if line["reply"] or (line["reply"] == "" and line.get("status") not in ("limit", "error")):
            return line
        claim = line.get("cause") or line.get("status")
        cause = f"{NOT_SUBMITTED}. The submitter says: {clip(claim, 300)}" if claim else NOT_SUBMITTED
        return line | {"reply": None, "status": "limit", "cause": cause}


def run_folder_of(replies: Path) -> Path | None:
    """The folder, if the path is a folder or the rollouts file of a run."""
    if replies.is_dir():
        return replies
    return replies.parent if replies.name == ROLLOUTS and is_run(replies.parent) else None


def _require_same_tasks(run: Path, bundle: Bundle) -> None:
    """Ids alone do not tell, since the styles of a suite share them. A run may come without its copy."""
    copy = run / BUNDLE
    if is_blind(copy):
        theirs = read_blind_index(copy)["source"]
    elif (copy / MANIFEST).exists():
        theirs = read_manifest(copy)["files"][TASKS]
    else:
        return
    if theirs != bundle.file_hashes[TASKS]:
        raise GenTasksError(
            f"{run} was made on other tasks than those of {bundle.path}. Give the bundle that was exported"
        )


def _attempts_in(run: Path) -> Iterator[tuple[str, Any]]:
    """A run that was killed can still hold an error beside its retry. That error is no attempt."""
    last = {key_of(rollout): line for rollout, line in read_rollouts(run)}
    for rollout, line in read_rollouts(run):
        if rollout["status"] != "error" or line == last.get(key_of(rollout)):
            yield str(run / ROLLOUTS), rollout
