from pathlib import Path

import click

from gen_tasks.cli import options
from gen_tasks.cli.console import echo, progress, say
from gen_tasks.core.errors import many
from gen_tasks.results.files import INFO, is_run
from gen_tasks.results.run import Run

_INSPECT_LOGS = (".eval", ".json")


@click.command("report")
@click.argument("runs", type=options.PATH, nargs=-1, required=True, metavar="RUN...")
@options.out
@click.option(
    "--show-tasks/--totals-only",
    default=None,
    help="Whether to include tasks, answers and transcripts.  [default: yes, unless the bundle is heldout]",
)
def command(runs: tuple[Path, ...], out: Path, show_tasks: bool | None) -> None:
    """Write a static site that compares runs.

    Each RUN is a run folder or an Inspect log. They must be of one bundle, of bundles that differ only
    in style, or of versions of one series. Open index.html in a browser: it needs no server and no network.
    """
    # `gen-tasks --help` loads every command, and should not wait for Jinja.
    from gen_tasks.report.run_set import RunSet
    from gen_tasks.report.site import shows_tasks, write_site
    from gen_tasks.report.tasks import page_count

    # `report runs/* --out runs/site` finds its own output the second time.
    given = [path for path in runs if path.resolve() != out.resolve() or is_run(path)]
    run_set = RunSet(map(run_source, given or runs))
    with_tasks = shows_tasks(run_set, show_tasks)
    with progress("Writing pages", page_count(run_set) if with_tasks else 0) as advance:
        index = write_site(run_set, out, with_tasks, advance)
    for entry in run_set.entries:
        if entry.summary.missing:
            say(f"{entry.label} is unfinished: {many(entry.summary.missing, 'rollout')} not run yet")
    if run_set.version_note:
        say(run_set.version_note)
    if run_set.heldout and with_tasks:
        say("This report shows heldout tasks and answers. Keep it as private as its bundle")
    elif run_set.heldout and show_tasks is None:
        say("The bundle is heldout, so the report has totals only. --show-tasks adds the tasks")
    echo(f"{index}: {many(len(run_set.entries), 'run')} on {many(len(run_set.answers), 'task')}")


def run_source(path: Path) -> Path | Run:
    if path.name == INFO:
        return path.parent
    if path.suffix.lower() in _INSPECT_LOGS and not path.is_dir():
        from gen_tasks.adapters.inspect_logs import read_inspect_log

        return read_inspect_log(path)
    return path
