from pathlib import Path
from textwrap import indent
from typing import Any

import click
import orjson

from gen_tasks.bundle.manifest import TASKS
from gen_tasks.bundle.reader import Bundle
from gen_tasks.cli import options
from gen_tasks.cli.console import echo, print_json, print_table
from gen_tasks.core.errors import CaseError, GenTasksError
from gen_tasks.core.records import Json
from gen_tasks.report.transcript import turns_of
from gen_tasks.results.files import is_run, read_header, read_rollouts
from gen_tasks.results.rollouts import Rollout
from gen_tasks.task_types import task_type_of
from gen_tasks.task_types.grades import describe_wrong

_ROLLOUT_FIELDS = ("cause", "first_wrong", "mistakes", "seconds", "input_tokens", "output_tokens", "cost")


@click.command("show")
@click.argument("bundle", type=options.PATH, metavar="BUNDLE|RUN")
@click.argument("task")
@options.as_json
def command(bundle: Path, task: str, as_json: bool) -> None:
    """Show one task with its worked solution, and a run's rollouts of it.

    TASK is an id, or a number from 1.
    """
    of_a_run = is_run(bundle)
    opened = read_header(bundle)[1] if of_a_run else Bundle(bundle)
    index, item = opened.find(task)
    shown, answer = item
    rollouts = _rollouts_of(bundle, shown["id"]) if of_a_run else []
    task_type = task_type_of(opened.rulebook, opened.task_type)
    try:
        steps = task_type.solution(item)
    except CaseError as error:
        raise GenTasksError(f"{opened.path / TASKS}:{index + 1}: {error}") from None
    if as_json:
        solution = [step._asdict() for step in steps]
        found = {"number": index + 1, "task": shown, "answer": answer, "solution": solution}
        print_json(found | {"rollouts": rollouts} if of_a_run else found)
        return
    echo(f"Task {index + 1} ({answer['title']})", bold=True)
    labels = dict(answer, id=shown["id"])
    _print_fields({name: labels[name] for name in ("id", "scenario", "exposes", "tags") if labels[name]}, "")
    _heading("Prompt")
    echo(indent(shown["prompt"], "  "))
    _print_case(shown["documents"], shown["references"])
    for asked in answer.get("office", ()):
        if sends := asked["sends"]:
            _heading(f"The office's answer to {asked['reason_code']}")
            _print_fields({"withdrawn": sends["withdrawn"]} if sends["withdrawn"] else {})
            _print_case(sends["documents"], sends["references"])
    _heading("Worked solution")
    width = max([4, *(len(step.clause) + 1 for step in steps)])
    for step in steps:
        echo(f"  {step.clause:<{width}}{step.text}")
    _heading("Expected")
    expected = answer["expected"]
    values = {name: field.value for name, field in task_type.fields(shown, expected).items()}
    _print_fields(values | {key: value for key, value in expected.items() if key == "clauses"})
    for rollout in rollouts:
        _print_rollout(rollout)
    if of_a_run and not rollouts:
        _heading("This run has no rollout of the task.")


def _rollouts_of(folder: Path, task_id: str) -> list[Rollout]:
    """A later line replaces an earlier one of the same rollout."""
    latest = {one["rollout"]: one for one, _ in read_rollouts(folder) if one["id"] == task_id}
    return [latest[number] for number in sorted(latest)]


def _print_rollout(rollout: Rollout) -> None:
    score = "" if rollout["score"] is None else f", score {rollout['score']:g}"
    _heading(f"Rollout {rollout['rollout']}: {rollout['status']}{score}")
    record = dict(rollout)
    if wrong := rollout["first_wrong"]:
        record["first_wrong"] = describe_wrong(wrong)
    if rollout["status"] == "flawed":
        lost = [name for name, part in rollout["components"].items() if part["score"] < 1]
        needless = (
            ["needless questions"] if "questions" in rollout and rollout["questions"]["needless"] else []
        )
        record["cause"] = f"the values are right, but it lost marks for: {', '.join(lost + needless)}"
    _print_fields({name: record[name] for name in _ROLLOUT_FIELDS if record[name]})
    for turn in turns_of(rollout["transcript"], rollout["reply"]):
        for speaker, text in (("reasoning", turn.reasoning), (turn.role, turn.text)):
            if text:
                echo(f"\n  {speaker}:\n{indent(text, '    ')}")
        for call in turn.calls:
            echo("\n" + indent(f"{call.name}({call.arguments})", "  "))
            echo(indent("(no result)" if call.result is None else call.result, "    "))


def _print_case(documents: list[Json], references: list[Json]) -> None:
    for document in documents:
        _heading(f"Document {document['id']}")
        _print_fields({name: value for name, value in document.items() if name not in ("id", "kind")})
    if references:
        click.echo()
        keys = list(dict.fromkeys(key for row in references for key in row if key != "reference"))
        table = [[f"  {key}", *(_text(row.get(key, "")) for row in references)] for key in keys]
        print_table(["Reference", *(row["reference"] for row in references)], table)


def _heading(text: str) -> None:
    echo(f"\n{text}", bold=True)


def _text(value: Any) -> str:
    if isinstance(value, list) and value and all(isinstance(item, str) for item in value):
        return ", ".join(value)
    if isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
        return "; ".join(" ".join(f"{key} {_text(part)}" for key, part in item.items()) for item in value)
    return value if isinstance(value, str) else orjson.dumps(value).decode()


def _print_fields(fields: dict[str, Any], margin: str = "  ") -> None:
    width = max(map(len, fields), default=0) + 2
    for name, value in fields.items():
        if isinstance(value, dict) and value:
            echo(margin + name)
            _print_fields(value, margin + "  ")
        else:
            text = _text(value).replace("\n", "\n" + margin + " " * width)
            echo(f"{margin}{name:<{width}}{text}")
