"""Writing a run folder, so that a kill at any moment loses no finished rollout."""

import os
import shutil
from contextlib import ExitStack
from dataclasses import replace
from operator import eq
from pathlib import Path
from threading import Lock
from typing import Self

import orjson

from gen_tasks.bundle.manifest import MANIFEST
from gen_tasks.bundle.reader import Bundle
from gen_tasks.bundle.tasks import Tasks
from gen_tasks.core import schema
from gen_tasks.core.errors import GenTasksError
from gen_tasks.core.files import file_errors
from gen_tasks.core.folders import publish, staged
from gen_tasks.core.jsontext import to_text
from gen_tasks.results.files import (
    BUNDLE,
    INFO,
    ROLLOUTS,
    ByteRange,
    read_header,
    read_rollouts,
    replacing,
    write_header,
)
from gen_tasks.results.info import RunInfo
from gen_tasks.results.rollouts import Key, Rollout, key_of
from gen_tasks.suite.suite import Suite

_LOCK = ".run.lock"


class RunWriter:
    """Opens a run folder, new or to resume, and adds rollouts to it. Use it in a `with` block.

    Each rollout is on disk when `add` returns. `add` may be called from several threads.
    """

    def __init__(self, folder: Path | str, bundle: Tasks, info: RunInfo, *, resume: bool = True) -> None:
        self.path = Path(folder)
        # Transcripts take most of the memory, so only errors keep theirs, for a retry.
        self.rollouts: dict[Key, Rollout] = {}
        self._lines: dict[Key, ByteRange] = {}
        self._mutex = Lock()
        if isinstance(bundle, Bundle):
            bundle.verify()
        with file_errors("write", self.path), ExitStack() as opened:
            check_folder(self.path, resume)
            self.path.mkdir(parents=True, exist_ok=True)
            _lock(self.path, opened)
            check_folder(self.path, resume)
            if (self.path / INFO).exists():
                self._resume(bundle, info)
            else:
                _create(self.path, bundle, info)
            self._file = (self.path / ROLLOUTS).open("ab")
            self._lock = opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def add(self, rollout: Rollout) -> None:
        line = to_text(rollout).encode() + b"\n"
        # A line that cannot be read back would make the whole run unreadable.
        saved = orjson.loads(line)
        schema.require("rollout", saved, f"rollout {rollout['rollout']} of task {rollout['id']}")
        with self._mutex, file_errors("write", self.path / ROLLOUTS):
            place = ByteRange(self._file.tell(), len(line))
            self._file.write(line)
            self._file.flush()
            self._index(saved, place)

    def close(self) -> None:
        with self._mutex, file_errors("write", self.path / ROLLOUTS), self._lock:
            if not self._file.closed:
                self._file.close()
                self._compact()

    def _index(self, rollout: Rollout, line: ByteRange) -> None:
        key = key_of(rollout)
        self._lines[key] = line
        self.rollouts[key] = rollout if rollout["status"] == "error" else rollout | {"transcript": []}

    def _resume(self, bundle: Tasks, info: RunInfo) -> None:
        saved, kept = read_header(self.path)
        same = kept.digest == bundle.digest if isinstance(bundle, Bundle) else _same_tasks(bundle, kept)
        if not same:
            raise _another_run(self.path, "it was made with another bundle")
        for rollout, line in read_rollouts(self.path, kept):
            self._index(rollout, line)
        # A setting is fixed only once it has shaped a result. Until then, you can correct it and resume.
        judged = any(rollout["verdict"] for rollout in self.rollouts.values())
        if conflict := info.conflict(saved if judged else replace(saved, judge=info.judge)):
            if any(r["status"] != "error" or r["reply"] is not None for r in self.rollouts.values()):
                raise _another_run(self.path, conflict)
            self._lines, self.rollouts = {}, {}
        self._compact()
        if info != saved:
            write_header(self.path, kept, info)

    def _compact(self) -> None:
        """Leave each rollout in the file once, whole, and in the order of the tasks."""
        path, lines = self.path / ROLLOUTS, {}
        with replacing(path) as scratch, path.open("rb") as old, scratch.open("wb") as new:
            for key, line in sorted(self._lines.items()):
                old.seek(line.offset)
                lines[key] = ByteRange(new.tell(), new.write(old.read(line.length).strip() + b"\n"))
            new.flush()
            os.fsync(new.fileno())
        self._lines = lines


def _lock(folder: Path, until: ExitStack) -> None:
    """Only one process may write to a folder. The system frees the lock even if it is killed."""
    from filelock import FileLock, Timeout  # slow to import

    try:
        until.enter_context(FileLock(folder / _LOCK, timeout=0, thread_local=False))
    except Timeout:
        raise GenTasksError(
            f"another process is writing to {folder}. Wait, or choose another folder"
        ) from None


def _another_run(folder: Path, conflict: str) -> GenTasksError:
    return GenTasksError(f"{folder} holds another run: {conflict}. Choose another folder")


def check_folder(folder: Path, resume: bool) -> None:
    if folder.is_file():
        raise GenTasksError(f"{folder} is a file. A run needs a folder")
    if (folder / INFO).exists():
        if not resume:
            raise GenTasksError(f"{folder} already holds a run. Choose another folder")
    elif folder.exists() and any(entry.name != _LOCK for entry in folder.iterdir()):
        raise GenTasksError(f"{folder} is not empty, and is not a run folder. Choose another folder")


def _create(folder: Path, bundle: Tasks, info: RunInfo) -> None:
    with staged(folder) as stage:
        if isinstance(bundle, Bundle):
            (stage / BUNDLE).mkdir()
            for name in (*bundle.manifest["files"], MANIFEST):
                shutil.copyfile(bundle.path / name, stage / BUNDLE / name)
        elif isinstance(bundle, Suite):
            bundle.write(stage / BUNDLE)
        else:
            raise GenTasksError(
                f"only a Bundle or a Suite can be saved with a run, not {type(bundle).__name__}"
            )
        (stage / ROLLOUTS).touch()
        write_header(stage, Bundle(stage / BUNDLE), info)
        publish(stage, folder)


def _same_tasks(suite: Tasks, bundle: Bundle) -> bool:
    return len(suite) == len(bundle) and all(map(eq, suite, bundle))
