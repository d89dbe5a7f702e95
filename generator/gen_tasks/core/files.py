"""Reading text files as people save them, within the limit on a line's length."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import orjson

from gen_tasks.core.errors import GenTasksError

MAX_LINE_BYTES = 16 * 1024 * 1024

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


@contextmanager
def opened(path: Path) -> Iterator[io.BufferedReader]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise GenTasksError(f"cannot read {path}: {error.strerror}") from error
    with file:
        yield file


def _encoding(head: bytes) -> str:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    # UTF-16 without a mark shows as a zero beside the first character.
    if len(head) >= 2 and head[:2].count(0) == 1:
        return "utf-16-le" if head[0] else "utf-16-be"
    return "utf-8-sig"


@contextmanager
def opened_text(path: Path, errors: str = "strict") -> Iterator[IO[str]]:
    """The file as text with `\\n` line ends, whether it is UTF-8, UTF-16 or UTF-32."""
    with opened(path) as file:
        try:
            yield io.TextIOWrapper(file, _encoding(file.peek(4)), errors)
        except UnicodeError:
            raise GenTasksError(f"{path} is not UTF-8 or UTF-16 text. Save it as UTF-8") from None


def read_text(path: Path, max_characters: int = -1) -> str:
    with opened_text(path) as file:
        return file.read(max_characters)


def _too_long(path: Path, number: int) -> GenTasksError:
    return GenTasksError(f"{path}:{number}: the line is over the limit of 16 MiB")


def text_lines(path: Path, errors: str = "strict") -> Iterator[str]:
    with opened_text(path, errors) as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), ""), 1):
            if len(line) > MAX_LINE_BYTES:
                raise _too_long(path, number)
            yield line


def raw_lines(path: Path, offset: int = 0) -> Iterator[bytes]:
    """The lines of one of our own files, as they were hashed."""
    with opened(path) as file:
        file.seek(offset)
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), b""), 1):
            if len(line) > MAX_LINE_BYTES:
                raise _too_long(path, number)
            yield line


def parse_line(line: str | bytes, path: Path, number: int) -> Any:
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError as error:
        raise GenTasksError(
            f"{path}:{number}: not valid JSON: {error.msg} (column {error.pos + 1})"
        ) from None
