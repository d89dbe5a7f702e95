"""Turning existing monthly cases into a bundle, with the oracle's answers."""

import hashlib
import os
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path

from gen_tasks.bundle.reader import Bundle
from gen_tasks.bundle.writer import BundleSpec, Chunk, encode, write_bundle
from gen_tasks.core.duplicates import DuplicateFinder
from gen_tasks.core.errors import CaseError, GenTasksError
from gen_tasks.core.files import opened, opened_text, read_text
from gen_tasks.core.records import Item
from gen_tasks.core.resources import TEMPLATES
from gen_tasks.rulebooks.monthly.importer.csv_rows import csv_rows
from gen_tasks.rulebooks.monthly.importer.json_rows import json_rows
from gen_tasks.rulebooks.monthly.importer.rows import InputRow, check_ground_truth, to_case
from gen_tasks.rulebooks.monthly.rulebook import RULEBOOK

MAX_BYTES = 1 << 30
_CHUNK = 2000
_TEXTS = TEMPLATES / "monthly" / "text"
_KINDS = {"calculate": "calculation", "clarify": "trap", "retrieve": "retrieval"}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def import_cases(file: str | os.PathLike[str], out: str | os.PathLike[str], *, force: bool = False) -> Bundle:
    """Import a CSV, JSON or JSON Lines file. If any row is bad, all are reported and nothing is written."""
    path = Path(file)
    spec = BundleSpec(RULEBOOK.name, read_text(_TEXTS / "rulebook.md"))
    return write_bundle(Path(out), spec, _chunks(_items(path, _rows(path))), force)


def _rows(path: Path) -> Iterator[InputRow]:
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise GenTasksError(f"{path} is not a regular file. Save the cases to one")
    with opened(path) as file:
        if path.stat().st_size > MAX_BYTES:
            raise GenTasksError(f"{path} is over the limit of 1 GiB for an import. Split it")
        if file.read(4) in _WORKBOOKS:
            raise GenTasksError(f"{path} is a workbook or an archive. Save its sheet as CSV")
    with opened_text(path, "replace") as text:
        start = text.read(65536).lstrip()[:1]
    is_json = start in ("[", "{") and path.suffix.lower() not in (".csv", ".tsv")
    return json_rows(path) if is_json or path.suffix.lower() in (".json", ".jsonl") else csv_rows(path)


def _chunks(items: Iterator[Item]) -> Iterator[Chunk]:
    while batch := list(islice(items, _CHUNK)):
        yield encode(batch, RULEBOOK.name)


def _items(path: Path, rows: Iterator[InputRow]) -> Iterator[Item]:
    render = RULEBOOK.renderer({"prompts.yaml": read_text(_TEXTS / "prompts.yaml")}, None)
    faults: list[tuple[int, str]] = []
    lines: list[int] = []
    cases = DuplicateFinder()
    for index, (line, content) in enumerate(rows):
        lines.append(line)
        try:
            if isinstance(content, CaseError):
                raise content
            case = to_case(content)
            expected = RULEBOOK.solve(case)
            check_ground_truth(content, expected)
        except CaseError as error:
            faults.append((index, str(error)))
            continue
        cases.add(case, index)
        # From the case alone, so that a case keeps its id when rows are added around it.
        task = render(case, "", b"")
        task_id = hashlib.sha256(
            repr((case.ask, task["documents"], task["references"])).encode()
        ).hexdigest()[:16]
        kind = _KINDS[expected["decision"]]
        yield Item(
            render(case, task_id, b""),
            {
                "id": task_id,
                "scenario": f"imported-{kind}",
                "title": content.get("title") or f"Imported, {kind}",
                "expected": expected,
                "exposes": [],
                "pair": None,
                "tags": RULEBOOK.tags(case),
            },
        )
    _refuse_bad_rows(path, lines, faults, cases)


def _refuse_bad_rows(
    path: Path, lines: list[int], faults: list[tuple[int, str]], cases: DuplicateFinder
) -> None:
    """`faults` and `cases` give rows by their index in `lines`."""
    if not lines:
        raise GenTasksError(f"{path} holds no cases")
    # A JSON array is often all on one line, which then says nothing.
    numbered = any(line == following for line, following in pairwise(lines))
    for first, *others in cases.repeats():
        where = f"case {first + 1}" if numbered else f"on line {lines[first]}"
        faults += [(other, f"the same case as {where}. Remove one") for other in others]
    if faults:
        listed = "".join(
            f"\n{path}:{lines[index]}: {f'case {index + 1}: ' * numbered}{cause}"
            for index, cause in sorted(faults)
        )
        raise GenTasksError(
            f"{len(faults)} bad row{'s' * (len(faults) > 1)}, so nothing was written:{listed}"
        )
