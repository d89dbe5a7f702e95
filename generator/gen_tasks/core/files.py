"""Reading files: a user's in any common encoding, and our own as UTF-8."""

import hashlib
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path
from typing import Any, AnyStr

import orjson

from gen_tasks.core.errors import GenTasksError

MAX_LINE_BYTES = 16 * 1024 * 1024
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


@contextmanager
def file_errors(verb: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise GenTasksError(f"cannot {verb} {path}: {error.strerror or error}") from error


def opened(path: Path) -> io.BufferedReader:
    with file_errors("read", path):
        return path.open("rb")


def read_bytes(path: Path, limit: int = -1) -> bytes:
    with opened(path) as file:
        return file.read(limit)


def read_user_text(path: Path, limit: int | None = None) -> str:
    """A file that a user saved, with `\\n` line ends. With a `limit` in characters, reading
    stops soon after it, and the caller refuses the text as too long.
    """
    from charset_normalizer import from_bytes

    data = read_bytes(path, -1 if limit is None else 4 * limit + 8)  # A character takes at most four bytes.
    readings = from_bytes(data, threshold=inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    # The library ranks readings by how much they look like prose, which secrets and tables do not.
    best = min(readings, key=lambda one: ("\0" in str(one)[:2], one.encoding != "utf_8"), default=None)
    if best is None:
        raise GenTasksError(f"{path} is not UTF-8 or UTF-16 text. Save it as UTF-8")
    return str(best).replace("\r\n", "\n").replace("\r", "\n")


def _within_limit(lines: Iterable[AnyStr], path: Path) -> Iterator[AnyStr]:
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_BYTES:
            raise GenTasksError(f"{path}:{number}: the line is over the limit of 16 MiB")
        yield line


def text_lines(text: str, path: Path) -> list[str]:
    """Not `splitlines`, which also breaks at characters that JSON strings and cells may hold."""
    return list(_within_limit(text.split("\n"), path))


def raw_lines(path: Path, offset: int = 0) -> Iterator[bytes]:
    """The lines of one of our own files, undecoded."""
    with opened(path) as file:
        file.seek(offset)
        yield from _within_limit(iter(lambda: file.readline(MAX_LINE_BYTES + 1), b""), path)


def sha256_of(path: Path) -> str:
    with opened(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def json_file(value: Any) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
