from pathlib import Path

import click

from gen_tasks.bundle.merge import merge
from gen_tasks.cli import options


@click.command("merge")
@click.argument("shards", nargs=-1, required=True, type=options.PATH)
@options.out
@options.force
def command(shards: tuple[Path, ...], out: Path, force: bool) -> None:
    """Join the shards of a suite into one bundle."""
    options.print_summary(merge(shards, out, force=force))
