"""The layout of the heatmap: a row for each scenario, a column for each run, a square for each task."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from gen_tasks.records import Json, level_of
from gen_tasks.report import words
from gen_tasks.report.lineup import Entry, Lineup
from gen_tasks.report.results import KINDS


class Row(NamedTuple):
    scenario: str
    family: str  # "Traps" of "Traps, draft amendment"; empty if the title has no such part
    name: str
    tasks: list[int]


@dataclass(frozen=True)
class Heatmap:
    columns: list[Entry]
    rows: list[Row]
    kinds: dict[str, str]  # those that occur, for the legend
    filters: dict[str, list[tuple[str, str]]]  # each one's choices: a value and its label
    facts: dict[str, Json]  # of each task, for the page's filters and tooltip


def heatmap_of(lineup: Lineup) -> Heatmap:
    answers, entries = lineup.answers, lineup.entries
    kinds = {result.kind for entry in entries for result in entry.results.values()}
    kinds |= {"absent" for entry in entries if len(entry.results) < len(answers)}
    return Heatmap(
        columns=_columns(lineup),
        rows=_rows(lineup),
        kinds={kind: text for kind, text in KINDS.items() if kind in kinds},
        filters=_filters(lineup),
        facts={
            str(number): {"title": a["title"], "decision": a["expected"]["decision"], "level": level_of(a)}
            for number, a in answers.items()
        },
    )


def _filters(lineup: Lineup) -> dict[str, list[tuple[str, str]]]:
    answers, entries = lineup.answers.values(), lineup.entries
    mixed = len({entry.scripted for entry in entries}) > 1
    groups = [("all models", "Models only"), ("all scripted", "Scripted only")] if mixed else []
    styles = list(dict.fromkeys(edition.style for edition in lineup.editions))
    levels = {level for answer in answers if (level := level_of(answer)) is not None}
    filters = {
        "run": groups + [(entry.slug, entry.label) for entry in entries],
        "mode": [(mode, words.MODES[mode]) for mode in lineup.modes],
        "style": [(style, style.capitalize()) for style in styles if len(styles) > 1],
        "decision": [(name, name) for name in sorted({a["expected"]["decision"] for a in answers})],
        "scenario": list(lineup.scenario_titles.items()),
        "level": [(str(level), str(level)) for level in sorted(levels)],
        "mistake": [(name, name) for name in sorted({n for e in entries for n in e.summary.mistakes})],
    }
    return {name: choices for name, choices in filters.items() if choices}


def _columns(lineup: Lineup) -> list[Entry]:
    """Best first, but a model's runs in other styles stand beside it."""
    columns: dict[Entry, None] = {}
    for entry in lineup.entries:
        group = [other for other in lineup.entries if other is entry or other.is_restyling_of(entry)]
        columns |= dict.fromkeys(sorted(group, key=lambda other: lineup.editions.index(other.edition)))
    return list(columns)


def _rows(lineup: Lineup) -> list[Row]:
    def place(number: int) -> tuple[int, int, bool]:
        """By level, with each trap just before its twin."""
        answer = lineup.answers[number]
        first = min(number, lineup.twins.get(number, number))
        return level_of(answer) or 0, first, answer["expected"]["decision"] != "clarify"

    tasks = defaultdict(list)
    for number in sorted(lineup.answers, key=place):
        tasks[lineup.answers[number]["scenario"]].append(number)
    rows = []
    for scenario, title in lineup.scenario_titles.items():
        family, comma, name = title.partition(", ")
        rows.append(Row(scenario, family if comma else "", name if comma else title, tasks[scenario]))
    return sorted(rows, key=lambda row: row.family.casefold())
