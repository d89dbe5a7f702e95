from pathlib import Path

import click

from gen_tasks.bundle.manifest import read_manifest
from gen_tasks.cli import options
from gen_tasks.cli.console import progress
from gen_tasks.suite.keys import read_secret
from gen_tasks.suite.regenerate import regenerate


@click.command("regenerate")
@click.argument("manifest", type=options.PATH)
@options.out
@options.force
@options.secret_file
@options.workers
def command(manifest: Path, out: Path, force: bool, secret_file: Path | None, workers: int | None) -> None:
    """Rebuild a bundle from its manifest, and check the hashes."""
    secret = read_secret(secret_file)
    with progress("Regenerating", read_manifest(manifest)["counts"]["tasks"]) as advance:
        bundle = regenerate(manifest, out, secret=secret, force=force, workers=workers, progress=advance)
    options.print_summary(bundle)
    click.echo("Every hash matches the manifest.")
