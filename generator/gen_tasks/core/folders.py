"""Output folders that appear whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from gen_tasks.core.errors import GenTasksError


def _staging_parent(target: Path) -> Path:
    """Stage inside the target if it is a mount point or its parent is read-only, and else beside it."""
    if target.is_dir() and (os.path.ismount(target) or not os.access(target.parent, os.W_OK)):
        return target
    return target.parent


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """An empty folder near `target`, to fill and then `publish`. Whatever is left of it is removed."""
    try:
        parent = _staging_parent(target.resolve())
        parent.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(prefix=".gen-tasks-", suffix=".partial", dir=parent))
        try:
            # mkdtemp's own folder is private; one made inside it follows the user's umask.
            (scratch / "new").mkdir()
            yield scratch / "new"
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
    except FileExistsError as error:
        raise GenTasksError(f"cannot write {target}: {error.filename} is not a folder") from error
    except OSError as error:
        raise GenTasksError(f"cannot write {target}: {error.strerror or error}") from error


def publish(stage: Path, target: Path, replaces: Collection[str] = ()) -> None:
    """Move a staged folder into place. Of what `target` holds, only the names in `replaces` are deleted."""
    target = target.resolve()
    if not target.exists():
        stage.rename(target)
        return
    # The folder itself stays: it may be a mount point or a shell's working folder, or hold other files.
    aside = stage.with_name("old")
    aside.mkdir()
    names = sorted(entry.name for entry in stage.iterdir())
    if clashes := [name for name in names if name not in replaces and os.path.lexists(target / name)]:
        raise GenTasksError(f"{target / clashes[0]} is in the way. Move it, or choose another folder")
    moves = [(target / name, aside / name) for name in replaces if os.path.lexists(target / name)]
    moves += [(stage / name, target / name) for name in names]
    try:
        for source, destination in moves:
            shutil.move(source, destination)
    except BaseException:
        for source, destination in reversed(moves):
            if os.path.lexists(destination) and not os.path.lexists(source):
                shutil.move(destination, source)
        raise


def refuse_other_files(folder: Path) -> None:
    if any(not entry.name.startswith(".") for entry in folder.iterdir()):
        raise GenTasksError(
            f"{folder} holds other files. Choose another --out, or write beside them with --force"
        )
