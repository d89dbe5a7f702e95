"""Bundles or runs as a dataset folder: a JSON Lines file for each, a card, and the index export.json."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import orjson
import yaml

from gen_tasks.bundle.manifest import Counts, Manifest
from gen_tasks.bundle.reader import Bundle
from gen_tasks.core import schema
from gen_tasks.core.chat import check_mode
from gen_tasks.core.errors import GenTasksError, UsageError, one_of
from gen_tasks.core.files import json_file, read_bytes, sha256_of
from gen_tasks.core.folders import publish, refuse_other_files, staged
from gen_tasks.core.records import Json
from gen_tasks.exports import rows, sft, verl
from gen_tasks.exports.blind import export_blind
from gen_tasks.exports.card import card, has_private_recipe
from gen_tasks.exports.runs import PassingRollouts
from gen_tasks.results.files import is_run
from gen_tasks.results.run import Run
from gen_tasks.task_types import task_type_of

FORMAT_VERSION = 1
INDEX = "export.json"

_FEATURES = {"hf": rows.FEATURES, "sft": sft.FEATURES, "verl": verl.FEATURES}
FORMATS = (*_FEATURES, "blind")
_LEFT_ALONE = "so even --force leaves it. Move it, or choose another --out"

Source = Bundle | Run | str | os.PathLike[str]


def export(
    bundles: Source | Iterable[Source],
    out: str | os.PathLike[str],
    format: str = "hf",
    *,
    mode: str = "tools",
    with_answers: bool = False,
    reasoning: bool = False,
    arguments: str = "object",
    force: bool = False,
    progress: Callable[[int], None] | None = None,
) -> Json:
    """Write the folder, and return its export.json. `with_answers` includes heldout answers.

    `sft` alone takes runs, `reasoning` and `arguments`. A run keeps its own mode.
    """
    check_mode(mode)
    one_of("format", format, FORMATS)
    style = sft.RowStyle(reasoning, one_of("form of arguments", arguments, sft.ARGUMENTS))
    if format != "sft" and style != sft.RowStyle():
        raise UsageError(f"--reasoning and --arguments go with --format sft, not with --format {format}")
    given = [bundles] if isinstance(bundles, Bundle | Run | str | os.PathLike) else bundles
    sources = [_for_format(open_source(source), format) for source in given]
    opened = [_bundle_of(source) for source in sources]
    if format == "blind":
        return export_blind(opened, Path(out), mode, with_answers, force, progress)
    out, parts, mode = Path(out), _parts(sources, format, with_answers), _common_mode(sources, mode)
    index: Json = {"format_version": FORMAT_VERSION, "format": format, "mode": mode, "parts": parts}
    index |= {key: value for key, value in style._asdict().items() if value != style._field_defaults[key]}
    with staged(out) as stage:
        replaces = _own_files(out, index, force)
        features = (
            rows.features(bundle.rulebook for bundle in opened) if format == "hf" else _FEATURES[format]
        )
        canaries = [rows.canary_column(bundle.manifest["canary"]) for bundle in opened]
        features = features | {name: rows.TEXT for column in canaries for name in column}
        if format == "verl" and mode == "tools":
            tools = verl.tool_config(bundle.rulebook for bundle in opened)
            (stage / "tools.yaml").write_bytes(yaml.safe_dump(tools, sort_keys=False).encode())
        for source, bundle, part, canary in zip(sources, opened, parts, canaries, strict=True):
            bundle.verify()
            blank = dict.fromkeys(features) | canary
            (stage / part["manifest"]).write_bytes(json_file(_manifest(bundle, part["answers"])))
            with (stage / part["file"]).open("wb") as file:
                for row in _rows(source, format, mode, part["answers"], style):
                    file.write(orjson.dumps(blank | row, option=orjson.OPT_APPEND_NEWLINE))
                    if progress:
                        progress(1)
            if isinstance(source, PassingRollouts):
                index.setdefault("rollouts", {})[part["file"]] = source.counts()
        (stage / "README.md").write_bytes(card(index, opened, features).encode())
        index["files"] = {path.name: sha256_of(path) for path in sorted(stage.iterdir())}
        schema.require("export", index, INDEX)
        (stage / INDEX).write_bytes(json_file(index))
        publish(stage, out, replaces)
    return index


def open_source(source: Source) -> Bundle | Run:
    if isinstance(source, Bundle | Run):
        return source
    return Run.open(Path(source), transcripts=False) if is_run(Path(source)) else Bundle(source)


def _for_format(source: Bundle | Run, format: str) -> Bundle | PassingRollouts:
    if isinstance(source, Bundle):
        return source
    passing = PassingRollouts(source)
    if format != "sft":
        raise UsageError(
            f"{passing.name} is a run, which only --format sft takes. Its bundle is {passing.bundle.path}"
        )
    return passing


def _bundle_of(source: Bundle | PassingRollouts) -> Bundle:
    return source if isinstance(source, Bundle) else source.bundle


def _common_mode(sources: Sequence[Bundle | PassingRollouts], mode: str) -> str:
    """Tools mode is the default, so runs that are all inline need no --mode."""
    runs = [source for source in sources if isinstance(source, PassingRollouts)]
    if mode == "tools" and len(runs) == len(sources):
        mode = runs[0].run.info.mode
    for other in (one for one in runs if one.run.info.mode != mode):
        raise UsageError(
            f"{other.name} was run in {other.run.info.mode} mode, and this export is in {mode} mode. "
            "Export it on its own, without --mode"
        )
    return mode


def _parts(sources: Sequence[Bundle | PassingRollouts], format: str, with_answers: bool) -> list[Json]:
    if not sources:
        raise UsageError("give at least one bundle to export")
    parts: dict[str, Json] = {}
    in_split: Counter[str] = Counter()
    for source in sources:
        bundle, run = _bundle_of(source), source if isinstance(source, PassingRollouts) else None
        name = run.name if run else bundle.path
        if source.digest in parts:
            raise UsageError(
                f"{name} is the same {'run' if run else 'bundle'} as an earlier one. Give it once"
            )
        split = bundle.split or "imported"
        answers = with_answers or split != "heldout"
        if not answers and format != "hf":
            raise UsageError(
                f"{name} is heldout, and --format {format} holds its answers. "
                "Leave it out, or add --with-answers"
            )
        _require_fit(bundle, format, answers)
        in_split[split] += 1
        stem = split if in_split[split] == 1 else f"{split}-{in_split[split]}"
        parts[source.digest] = {
            "split": split,
            "file": f"{stem}.jsonl",
            "manifest": f"{stem}.manifest.json",
            "digest": bundle.digest,
            "tasks": len(bundle),
            "answers": answers,
            **({"run": {"model": run.run.info.label, "digest": run.digest}} if run else {}),
        }
    return list(parts.values())


def _require_fit(bundle: Bundle, format: str, with_answers: bool) -> None:
    if not task_type_of(bundle.rulebook, bundle.task_type).has_office:
        return
    if format == "verl":
        raise UsageError(
            f"{bundle.path} has ask tasks, which are graded on their tool calls, "
            "and verl gives its reward only the text. Use --format hf, with TRL"
        )
    if not with_answers:
        raise UsageError(
            f"{bundle.path} has ask tasks, whose tools need the office's answers. "
            "Add --with-answers, or serve them with `gen-tasks mcp`"
        )


def _manifest(bundle: Bundle, with_answers: bool) -> Manifest:
    """The recipe holds the templates and any rulebook file, and the counts name scenarios and decisions."""
    if with_answers or not has_private_recipe(bundle):
        return bundle.manifest
    counts = Counts(tasks=len(bundle), decisions={}, scenarios={})
    return {**bundle.manifest, "recipe": None, "counts": counts}


def _rows(
    source: Bundle | PassingRollouts, format: str, mode: str, with_answer: bool, style: sft.RowStyle
) -> Iterator[Json]:
    if isinstance(source, PassingRollouts):
        return source.rows(style)
    if format == "hf":
        return (rows.task_row(source, item, mode, with_answer) for item in source)
    if format == "sft":
        return (sft.oracle_row(source, item, mode, style) for item in source)
    return (verl.verl_row(source, item, mode) for item in source)


def _own_files(out: Path, index: Json, force: bool) -> list[str]:
    """Refuse a folder that may not be written, before any work. Returns an earlier export's files."""
    if not out.exists():
        return []
    if not out.is_dir():
        raise GenTasksError(f"{out} is a file, not a folder. Choose another --out")
    if not os.path.lexists(out / INDEX):
        if not force:
            refuse_other_files(out)
        return []
    earlier = _read_index(out / INDEX)
    if (
        not force
        and {key: value for key, value in earlier.items() if key not in ("files", "rollouts")} != index
    ):
        raise GenTasksError(
            f"{out} holds a different export. Replace it with --force, or choose another --out"
        )
    for name, digest in earlier["files"].items():
        path = out / name
        if os.path.lexists(path) and not (path.is_file() and sha256_of(path) == digest):
            raise GenTasksError(f"{path} was changed after the export, {_LEFT_ALONE}")
    return [*earlier["files"], INDEX]


def _read_index(path: Path) -> Json:
    try:
        index: Json = json.loads(read_bytes(path))
    except (ValueError, RecursionError):
        index = {}
    if schema.load("export").fault(index):
        raise GenTasksError(f"{path} is not one that this gen-tasks wrote, {_LEFT_ALONE}")
    return index
