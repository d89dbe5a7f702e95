"""The files of a run folder: run.json, rollouts.jsonl, and a copy of the bundle."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields
from functools import cache
from io import BufferedReader
from pathlib import Path
from typing import NamedTuple

import orjson

from gen_tasks.bundle.blind import open_folder
from gen_tasks.bundle.manifest import MANIFEST
from gen_tasks.bundle.reader import Bundle, TaskFolder, is_blind
from gen_tasks.bundle.tasks import Tasks
from gen_tasks.core import schema
from gen_tasks.core.errors import GenTasksError
from gen_tasks.core.files import file_errors, json_file, opened
from gen_tasks.core.folders import move
from gen_tasks.core.version import FIRST_VERSION
from gen_tasks.core.versioned import read_versioned
from gen_tasks.results.info import RunInfo
from gen_tasks.results.rollouts import Rollout

FORMAT_VERSION = 1
INFO = "run.json"
ROLLOUTS = "rollouts.jsonl"
BUNDLE = "bundle"
_ONLY_IF_SET = ("unfinished", "task_numbers")


class ByteRange(NamedTuple):
    offset: int
    length: int


def is_run(folder: Path) -> bool:
    with file_errors("read", folder):
        return (folder / INFO).is_file()


def read_info(folder: Path) -> tuple[RunInfo, str]:
    """What run.json says, and the digest of the bundle that it names."""
    path = folder / INFO
    if not path.is_file():
        raise GenTasksError(f"{folder} is not a run folder: {_why_not_a_run(folder)}")
    # The first release recorded neither version.
    defaults = {"grading_version": 1, "gen_tasks_version": FIRST_VERSION, **dict.fromkeys(_ONLY_IF_SET)}
    header = defaults | read_versioned(path, "run", FORMAT_VERSION)
    info = RunInfo(**{field.name: header[field.name] for field in fields(RunInfo)})
    return info, header["bundle"]["digest"]


def read_any_header(folder: Path) -> tuple[RunInfo, TaskFolder]:
    """The header of a run, even one of a blind export."""
    info, digest = read_info(folder)
    if not (folder / BUNDLE).exists():
        raise GenTasksError(f"{folder / BUNDLE} is missing. Copy the bundle that was run to that place")
    bundle = open_folder(folder / BUNDLE)
    if bundle.digest != digest:
        raise GenTasksError(f"{bundle.path} is not the bundle that {folder / INFO} names")
    return info, bundle


def read_header(folder: Path) -> tuple[RunInfo, Bundle]:
    """The header of a graded run."""
    info, bundle = read_any_header(folder)
    if not isinstance(bundle, Bundle):
        raise not_graded(folder)
    return info, bundle


def not_graded(folder: Path | None) -> GenTasksError:
    return GenTasksError(
        f"{folder or 'this'} is a run of a blind export, so it has no grades. Whoever has the bundle "
        "makes them with: gen-tasks grade BUNDLE RUN --submission --out GRADED"
    )


def open_bundle(path: Path) -> Bundle:
    """Open a bundle, with a clear error if the path is a run folder."""
    _refuse_run(path)
    return Bundle(path)


def open_bundle_or_blind(path: Path) -> TaskFolder:
    _refuse_run(path)
    return open_folder(path)


def _refuse_run(path: Path) -> None:
    if is_run(path):
        raise GenTasksError(f"{path} is a run, not a bundle. Its bundle is {path / BUNDLE}")


def _why_not_a_run(folder: Path) -> str:
    if not folder.exists():
        return "it does not exist"
    if folder.is_file():
        if is_run(folder.parent):
            return f"it is a file. Give its folder, {folder.parent}"
        return "it is a file. To make a run of replies, use `gen-tasks grade BUNDLE REPLIES --out RUN`"
    if (folder / MANIFEST).is_file():
        return "it is a bundle. Make a run of it with `gen-tasks run`"
    if is_blind(folder):
        return "it is a blind export. Make a run of it with `gen-tasks run`"
    if any(folder.glob(f"*/{INFO}")):
        return f"it holds runs. Name them, as in {folder / '*'}"
    return f"it has no {INFO}"


def read_rollouts(folder: Path, bundle: Tasks | None = None) -> Iterator[tuple[Rollout, ByteRange]]:
    """Every line in the file's order. A later line replaces an earlier one for the same rollout.

    If `bundle` is given, each line must be about one of its tasks.
    """
    with opened(folder / ROLLOUTS) as file:
        yield from rollouts_in(file, bundle)


def rollout_at(file: BufferedReader, offset: int) -> Rollout:
    """A line that `rollouts_in` has checked."""
    file.seek(offset)
    rollout: Rollout = orjson.loads(file.readline().removeprefix(BOM_UTF8))
    return rollout


def rollouts_in(file: BufferedReader, bundle: Tasks | None = None) -> Iterator[tuple[Rollout, ByteRange]]:
    path = Path(file.name)
    id_of = cache(lambda task: bundle[task - 1].task["id"] if bundle and task <= len(bundle) else None)
    with file_errors("read", path):
        offset = 0
        for number, line in enumerate(file, 1):
            offset += len(line)
            if not line.strip(b"\0"):
                return  # A power cut leaves zeros where the last lines should be.
            if not line.strip():
                continue
            try:
                rollout = orjson.loads(line.decode("utf-8-sig"))
            except ValueError as error:
                if line.startswith(b"{") and not line.endswith(b"\n") and b"\r" not in line:
                    return  # The writer was killed in mid-line, or is writing it now.
                raise GenTasksError(
                    f"{path}:{number}: not valid JSON in UTF-8: {getattr(error, 'msg', error)}. "
                    "Mend the line, or delete it and resume the run"
                ) from None
            schema.require("rollout", rollout, f"{path}:{number}")
            if bundle and rollout["id"] != id_of(rollout["task"]):
                raise GenTasksError(
                    f"{path}:{number}: {rollout['id']} is not task {rollout['task']} of the bundle"
                )
            yield rollout, ByteRange(offset - len(line), len(line))


def write_header(folder: Path, bundle: TaskFolder, info: RunInfo) -> None:
    about = {
        "digest": bundle.digest,
        "rulebook": bundle.rulebook.name,
        "tasks": len(bundle),
        "split": bundle.split,
    }
    header = {"format_version": FORMAT_VERSION, **asdict(info), "bundle": about}
    header = {key: value for key, value in header.items() if value is not None or key not in _ONLY_IF_SET}
    schema.require("run", header, INFO)
    with replacing(folder / INFO) as scratch:
        scratch.write_bytes(json_file(header))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    scratch = path.with_name(f".{path.name}.partial")
    try:
        yield scratch
        move(scratch, path)
    finally:
        scratch.unlink(missing_ok=True)
