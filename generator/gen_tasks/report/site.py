"""From runs to a static site."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from gen_tasks.errors import GenTasksError
from gen_tasks.report import exports, failures, plots
from gen_tasks.report.heatmap import heatmap_of
from gen_tasks.report.lineup import Lineup, Source
from gen_tasks.report.output import Output, report_folder, stamp
from gen_tasks.report.rendering import Renderer, write_assets
from gen_tasks.report.rules import Rules
from gen_tasks.report.standings import boards_of, noise_costs
from gen_tasks.report.tasks import write_task_pages
from gen_tasks.runner.run import Run

MAX_CELLS = 100_000


def write_report(
    runs: Source | Iterable[Source], out: str | os.PathLike[str], *, show_tasks: bool | None = None
) -> Path:
    """Write the report of some runs, or run folders, into the folder `out`, and return its index.html.

    With `show_tasks=False` it has totals only: no task, answer or transcript. That is the default for a
    heldout bundle.
    """
    lineup = Lineup([runs] if isinstance(runs, Run | str | os.PathLike) else runs)
    return write_site(lineup, Path(out), shows_tasks(lineup, show_tasks))


def shows_tasks(lineup: Lineup, wanted: bool | None) -> bool:
    return not lineup.heldout if wanted is None else wanted


def write_site(
    lineup: Lineup, out: Path, with_tasks: bool, on_page: Callable[[], None] = lambda: None
) -> Path:
    if with_tasks and (cells := len(lineup.entries) * len(lineup.answers)) > MAX_CELLS:
        raise GenTasksError(
            f"the heatmap would have {cells:,} cells (runs times tasks), over the limit of {MAX_CELLS:,}. "
            "Report fewer runs, or give --totals-only"
        )
    rules = Rules(lineup)
    with report_folder(out, with_tasks) as output:
        write_assets(output)
        renderer = Renderer(output, lineup, rules, with_tasks=with_tasks, root="")
        _write_leaderboard(lineup, renderer, output)
        renderer.page("failures.html", "failures.html", failures=failures)
        renderer.page("rules.html", "rules.html")
        if with_tasks:
            renderer.page("heatmap.html", "heatmap.html", heatmap=heatmap_of(lineup))
            write_task_pages(lineup, Renderer(output, lineup, rules, with_tasks=True, root="../"), on_page)
    return out / "index.html"


def _write_leaderboard(lineup: Lineup, renderer: Renderer, output: Output) -> None:
    boards, noise = boards_of(lineup), noise_costs(lineup)
    renderer.page(
        "index.html", "leaderboard.html", boards=boards, noise=noise, failures=failures, plots=plots
    )
    table = exports.leaderboard(lineup, boards, noise, stamp("leaderboard.json"))
    output.write("leaderboard.json", exports.as_json(table))
    output.write("leaderboard.csv", exports.as_csv(table))
