"""One process to a run folder. The system frees the lock however that process ends."""

import sys
from pathlib import Path
from typing import BinaryIO

from gen_tasks.core.errors import GenTasksError

LOCK = ".run.lock"


def lock(folder: Path) -> BinaryIO:
    """Held until the returned file is closed."""
    file = (folder / LOCK).open("ab")
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        file.close()
        raise GenTasksError(
            f"another process is writing to {folder}. Wait, or choose another folder"
        ) from None
    return file
