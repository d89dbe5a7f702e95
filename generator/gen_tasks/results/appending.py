"""Files that grow a whole line at a time."""

from contextlib import suppress
from pathlib import Path

from gen_tasks.core.files import file_errors


def append_line(path: Path, size: int, line: bytes) -> int:
    """Write a line after the file's first `size` bytes, and return the new size.

    Whatever follows those bytes is half a line from a kill or a full disk, and is dropped.
    """
    with file_errors("write", path), path.open("ab", buffering=0) as file:
        if file.tell() > size:
            file.truncate(size)
        try:
            written = 0
            while written < len(line):
                written += file.write(line[written:])
        except BaseException:
            with suppress(OSError):
                file.truncate(size)
            raise
    return size + len(line)


def whole_lines(path: Path) -> list[bytes]:
    """The lines of a file that may be absent, or may end in half a line or a power cut's zeros."""
    with file_errors("read", path):
        content = path.read_bytes().partition(b"\0")[0] if path.exists() else b""
    return [line + b"\n" for line in content.split(b"\n")[:-1]]
