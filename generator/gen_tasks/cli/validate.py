from pathlib import Path

import click

from gen_tasks.bundle.reader import Bundle
from gen_tasks.bundle.validate import MAX_FAULTS, validate
from gen_tasks.cli import options
from gen_tasks.cli.console import echo, print_json, progress
from gen_tasks.core.errors import GenTasksError, many


@click.command("validate")
@click.argument("bundles", nargs=-1, required=True, type=options.PATH)
@options.as_json
def command(bundles: tuple[Path, ...], as_json: bool) -> int:
    """Check schemas, hashes, duplicates and every answer."""
    results = []
    for path in bundles:
        count, faults = _check(path)
        results.append({"bundle": str(path), "valid": not faults, "faults": faults})
        if not as_json:
            found = many(len(faults), "fault") + (" or more" if len(faults) >= MAX_FAULTS else "")
            verdict = f"invalid, {found}" if faults else f"valid, {many(count, 'task')}"
            echo("\n".join([*faults, f"{path}: {verdict}"]))
    if as_json:
        print_json(results)
    return 0 if all(result["valid"] for result in results) else 1


def _check(path: Path) -> tuple[int, list[str]]:
    try:
        bundle = Bundle(path)
    except GenTasksError as error:
        return 0, [str(error)]
    with progress(f"Validating {path}", len(bundle)) as advance:
        return len(bundle), validate(bundle, progress=advance)
