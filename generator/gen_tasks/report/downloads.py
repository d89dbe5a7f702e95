"""The leaderboard as JSON and CSV. schemas/leaderboard.schema.json defines both."""

import csv
import io
import json
import re
from dataclasses import asdict
from decimal import Decimal

from gen_tasks.core.records import Json
from gen_tasks.report.ranking import Ranking, StyleCost
from gen_tasks.report.run_set import ReportedRun, RunSet
from gen_tasks.results.stats.comparison import Comparison
from gen_tasks.results.stats.intervals import Estimate

FORMAT_VERSION = 1

_ESTIMATES = ("score", "pass_rate", "lenient_score", "lenient_pass_rate")
_BOUNDS = ("", "_low", "_high")
CSV_COLUMNS = (
    *("run", "model", "scripted", "mode", "style", "locale", "judge"),
    *("rank", "tasks", "rollouts", "errors", "missing"),
    *(name + bound for name in _ESTIMATES for bound in _BOUNDS),
    *("k", "pass_k", "half_level", "half_level_low", "half_level_high"),
    *("cost", "cost_per_rollout", "mean_seconds", "mean_tool_calls", "input_tokens", "output_tokens"),
    *("rank_score", "rank_pass_rate", "rank_tasks"),
)

# Where a spreadsheet could start a formula: in some locales it splits lines at semicolons or tabs.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])")


def leaderboard(run_set: RunSet, rankings: list[Ranking], costs: list[StyleCost], generator: str) -> Json:
    suite = run_set.suites[0]
    compared = [(*pair, found) for one in rankings for pair, found in one.comparisons.items() if found]
    compared += [(cost.office, cost.plain, cost.comparison) for cost in costs]
    return {
        "format_version": FORMAT_VERSION,
        "generator": generator,
        "suite": {"rulebook": run_set.rulebook.name, "split": suite.split, "tasks": len(suite.tasks)},
        "runs": [_run(entry, ranking) for ranking in rankings for entry in ranking.entries],
        "comparisons": [_comparison(*found) for found in compared],
    }


def as_json(table: Json) -> str:
    return json.dumps(table, ensure_ascii=False, indent=2) + "\n"


def as_csv(table: Json) -> str:
    # Without the byte order mark, Excel garbles names that are not ASCII.
    file = io.StringIO()
    file.write("\ufeff")
    writer = csv.DictWriter(file, CSV_COLUMNS, extrasaction="ignore")
    writer.writeheader()
    writer.writerows({name: _cell(value) for name, value in _flat(run).items()} for run in table["runs"])
    return file.getvalue()


def _run(entry: ReportedRun, ranking: Ranking) -> Json:
    ranked = ranking.scores[entry]
    summary, overall, each = entry.summary, entry.summary.overall, entry.cost_per_rollout
    return {
        "run": entry.slug,
        "model": summary.model,
        "scripted": summary.scripted,
        "mode": summary.mode,
        "style": entry.suite.style,
        "locale": entry.suite.locale,
        "judge": entry.run.info.judge,
        "rank": ranking.rank(entry),
        "rank_score": _rounded(ranked.score),
        "rank_pass_rate": _rounded(ranked.pass_rate),
        "rank_tasks": ranked.tasks,
        "tasks": overall.tasks if overall else 0,
        "rollouts": overall.rollouts if overall else 0,
        "errors": summary.errors,
        "missing": summary.missing,
        **{name: _estimate(getattr(overall, name)) if overall else None for name in _ESTIMATES},
        "pass_k": list(map(_rounded, summary.pass_k)),
        "by_level": [
            {"level": int(group.name), "tasks": group.tasks, "pass_rate": _estimate(group.pass_rate)}
            for group in summary.by_level
        ],
        "half_level": asdict(summary.half_level) if summary.half_level else None,
        "statuses": summary.statuses,
        "mistakes": summary.mistakes,
        "cost": summary.cost,
        "cost_per_rollout": None if each is None else f"{Decimal(f'{each:.6g}'):f}",
        "mean_seconds": _rounded(summary.mean_seconds),
        "mean_tool_calls": _rounded(summary.mean_tool_calls),
        "input_tokens": summary.input_tokens,
        "output_tokens": summary.output_tokens,
    }


def _comparison(first: ReportedRun, second: ReportedRun, comparison: Comparison) -> Json:
    return {
        "first": first.slug,
        "second": second.slug,
        "tasks": comparison.tasks,
        "score": _estimate(comparison.score),
        "pass_rate": _estimate(comparison.pass_rate),
        "distinguishable": comparison.score.distinguishable,
    }


def _estimate(estimate: Estimate) -> Json:
    return {name: _rounded(value) for name, value in asdict(estimate).items()}


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 6) + 0.0


def _flat(run: Json) -> Json:
    flat = {**run, "k": len(run["pass_k"]) or None, "pass_k": run["pass_k"][-1] if run["pass_k"] else None}
    for name in (*_ESTIMATES, "half_level"):
        keys = ("level" if name == "half_level" else "value", "low", "high")
        flat |= {name + bound: run[name] and run[name][key] for bound, key in zip(_BOUNDS, keys, strict=True)}
    return flat


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return _FORMULA.sub(r"\1'", value) if isinstance(value, str) else value
