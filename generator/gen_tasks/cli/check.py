from pathlib import Path

import click

from gen_tasks.cli import options
from gen_tasks.cli.console import echo, print_json, print_table, say
from gen_tasks.core.errors import many
from gen_tasks.core.records import Json
from gen_tasks.rulebooks.files.checking import check


@click.command("check")
@click.argument("file", type=options.PATH)
@options.as_json
def command(file: Path, as_json: bool) -> int:
    """Check a rulebook file, and list its mistakes and scenarios."""
    result = check(file)
    if as_json:
        print_json(result)
    elif result["passed"]:
        _print(result)
    else:
        for fault in result["faults"]:
            say(f"error: {fault}")
        echo(f"{file}: {many(len(result['faults']), 'fault')}")
    return 0 if result["passed"] else 1


def _print(result: Json) -> None:
    for heading, key in (("mistake", "mistakes"), ("edit that no case was found to expose", "unexposed")):
        if result[key]:
            print_table([heading, "clause", "what it does"], [list(one.values()) for one in result[key]])
            click.echo()
    rows = [(s["name"], s["weight"], "yes" if s["twins"] else "no", s["title"]) for s in result["scenarios"]]
    print_table(["scenario", "weight", "twins", "title"], rows)
    examples, mistakes, scenarios = result["examples"], len(result["mistakes"]), len(result["scenarios"])
    counts = f"{many(examples, 'example')}, {many(mistakes, 'mistake')} and {many(scenarios, 'scenario')}"
    echo(f"\n{result['file']}: no faults. It has {counts}.", bold=True)
    echo(f"The whole mix takes {result['round']:,} tasks. A hash of {result['split_by']} decides the split.")
    for note in result["notes"]:
        say(f"note: {note}")
