"""The report's folder. Only an earlier report's files are ever replaced."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gen_tasks.bundle.manifest import ANSWERS
from gen_tasks.core.errors import GenTasksError
from gen_tasks.core.folders import publish, staged
from gen_tasks.report.downloads import CSV_COLUMNS
from gen_tasks.results.files import ROLLOUTS

_FILES = ("index.html", "heatmap.html", "failures.html", "rules.html", "leaderboard.json", "leaderboard.csv")
_FOLDERS = ("assets", "tasks")
_ONLY_WITH_TASKS = ("heatmap.html", "tasks")
_HEAD = 512


def stamp(name: str) -> str:
    """Marks a file as a report's. It includes the name, so that a user's renamed copy is kept."""
    return f"gen-tasks report ({name})"


class Output:
    def __init__(self, stage: Path) -> None:
        self._stage = stage

    def write(self, name: str, text: str) -> None:
        (self._stage / name).write_bytes(text.encode(errors="backslashreplace"))


@contextmanager
def report_folder(target: Path, with_tasks: bool) -> Iterator[Output]:
    """What is written appears at `target` when the block ends, whole or not at all."""
    if os.path.lexists(target) and not target.is_dir():
        raise GenTasksError(f"{target} is not a folder. A report needs one")
    if (target / ROLLOUTS).exists() or (target / ANSWERS).exists():
        raise GenTasksError(
            f"{target} holds a run or a bundle, which a report would publish. Choose another folder"
        )
    needed = [name for name in (*_FILES, *_FOLDERS) if with_tasks or name not in _ONLY_WITH_TASKS]
    with staged(target) as stage:
        for name in needed:
            if os.path.lexists(target / name) and not _is_ours(target, name):
                raise _in_the_way(target / name)
            if name in _FOLDERS:
                (stage / name).mkdir()
        yield Output(stage)
        earlier = [name for name in (*_FILES, *_FOLDERS) if _is_ours(target, name)]
        for name in set(earlier).intersection(_FOLDERS):
            _keep_other_files(target, name, stage)
        publish(stage, target, replaces=earlier)


def _is_ours(target: Path, name: str) -> bool:
    """A folder is ours if it is empty, holds any file of ours, or stands beside our index.html."""
    path = target / name
    if path.is_symlink():
        return False
    if name in _FOLDERS and path.is_dir():
        children = [f"{name}/{child.name}" for child in path.iterdir()]
        return not children or any(_is_ours(target, child) for child in ("index.html", *children))
    if not path.is_file():
        return False
    mark = ",".join(CSV_COLUMNS[:12]) if name == "leaderboard.csv" else stamp(name)
    with path.open("rb") as file:
        return os.fsencode(mark) in file.read(_HEAD)


def _keep_other_files(target: Path, folder: str, stage: Path) -> None:
    for path in (target / folder).iterdir():
        if _is_ours(target, f"{folder}/{path.name}"):
            continue
        copy = stage / folder / path.name
        if copy.exists():
            raise _in_the_way(path)
        copy.parent.mkdir(exist_ok=True)
        if path.is_dir() and not path.is_symlink():
            shutil.copytree(path, copy, symlinks=True)
        else:
            shutil.copy2(path, copy, follow_symlinks=False)


def _in_the_way(path: Path) -> GenTasksError:
    return GenTasksError(f"{path} is in the way, and is not a report's. Move it, or choose another folder")
