import shlex
from pathlib import Path

import click

from gen_tasks.cli import options
from gen_tasks.cli.console import echo
from gen_tasks.rulebooks.files.checking import STARTERS, init


@click.command("init")
@click.argument("file", type=options.PATH)
@click.option(
    "--from", "starter", type=click.Choice(STARTERS), default=STARTERS[0], help="The starter to copy."
)
def command(file: Path, starter: str) -> None:
    """Write a rulebook file to start from, such as policy.yaml."""
    path = shlex.quote(str(init(file, starter)))
    echo(f"{path}: a copy of the {starter} starter. Edit it, then run: gen-tasks check {path}")
