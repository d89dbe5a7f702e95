"""The turns of unfinished rollouts: a file for each rollout, which lasts until that rollout is saved."""

import re
from contextlib import suppress
from pathlib import Path

import orjson

from gen_tasks.core import schema
from gen_tasks.core.errors import GenTasksError
from gen_tasks.core.files import file_errors
from gen_tasks.gym.turns import Turn
from gen_tasks.results.appending import append_line, whole_lines
from gen_tasks.results.rollouts import Key

TURNS = "turns"

_NAME = re.compile(r"([0-9]+)-([0-9]+)(\.error)?\.jsonl")


class TurnFiles:
    """Its owner must hold the run's lock, and call it from one thread at a time."""

    def __init__(self, run: Path) -> None:
        self.folder = run / TURNS
        names = filter(None, (_NAME.fullmatch(path.name) for path in self.folder.glob("*")))
        self._paths = {(int(name[1]), int(name[2])): self.folder / name[0] for name in names}
        self._sizes: dict[Key, int] = {}

    def keys(self) -> list[Key]:
        return list(self._paths)

    def ended_in_error(self, key: Key) -> bool:
        return ".error" in self._paths[key].suffixes

    def read(self, key: Key) -> list[Turn]:
        if key not in self._paths:
            return []
        lines, turns = whole_lines(self._paths[key]), []
        for number, line in enumerate(lines, 1):
            try:
                turns.append(orjson.loads(line))
                schema.require("turn", turns[-1], "not a turn")
            except (ValueError, GenTasksError) as error:
                raise GenTasksError(
                    f"{self._paths[key]}:{number}: {error}. Delete the file to have its rollout made afresh"
                ) from None
        self._sizes[key] = sum(map(len, lines))
        return turns

    def add(self, key: Key, turn: Turn) -> None:
        if key not in self._paths:
            with file_errors("write", self.folder):
                self.folder.mkdir(exist_ok=True)
            self._paths[key] = self.folder / f"{key[0]}-{key[1]}.jsonl"
        line = orjson.dumps(turn, option=orjson.OPT_APPEND_NEWLINE)
        self._sizes[key] = append_line(self._paths[key], self._sizes.get(key, 0), line)

    def mark_error(self, key: Key) -> None:
        """The rollout has a line now. If a later run finds none, the user has deleted it."""
        if key in self._paths:
            self._paths[key] = self._paths[key].replace(self.folder / f"{key[0]}-{key[1]}.error.jsonl")

    def discard(self, key: Key) -> None:
        if key in self._paths:
            self._paths.pop(key).unlink(missing_ok=True)
            self._sizes.pop(key, None)

    def close(self) -> None:
        with suppress(OSError):
            self.folder.rmdir()  # only if it is empty
