from pathlib import Path

import click

from gen_tasks.cli import options
from gen_tasks.suite.importing import import_cases


@click.command("import")
@click.argument("file", type=options.PATH)
@options.out
@options.force
def command(file: Path, out: Path, force: bool) -> None:
    """Turn a CSV, JSON or JSON Lines file of cases into a bundle."""
    options.print_summary(import_cases(file, out, force=force))
