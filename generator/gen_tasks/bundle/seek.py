"""Finding one line of a large file by scanning blocks, which is far quicker than reading lines."""

from collections.abc import Iterator
from pathlib import Path

from gen_tasks.core.files import MAX_LINE_BYTES, opened

_BLOCK = 1 << 20


def blocks(path: Path) -> Iterator[bytes]:
    """The file in blocks of whole lines."""
    with opened(path) as file:
        while block := file.read(_BLOCK):
            yield block + file.readline(MAX_LINE_BYTES)


def line_at(path: Path, index: int) -> bytes | None:
    for block in blocks(path):
        lines = block.count(b"\n") + (not block.endswith(b"\n"))
        if index < lines:
            return block.split(b"\n")[index]
        index -= lines
    return None


def line_holding(path: Path, needle: bytes) -> int | None:
    """The index of the first line that holds `needle`."""
    before = 0
    for block in blocks(path):
        if (position := block.find(needle)) >= 0:
            return before + block.count(b"\n", 0, position)
        before += block.count(b"\n")
    return None
