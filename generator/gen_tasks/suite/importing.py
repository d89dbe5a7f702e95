"""Turning a file of existing cases into a bundle. Only the monthly rulebook has an importer."""

import os
from itertools import islice
from pathlib import Path

from gen_tasks.bundle.reader import Bundle
from gen_tasks.bundle.writer import BundleSpec, encode, write_bundle
from gen_tasks.rulebooks import get_rulebook
from gen_tasks.rulebooks.monthly.importer import imported_items

_CHUNK = 2000


def import_cases(file: str | os.PathLike[str], out: str | os.PathLike[str], *, force: bool = False) -> Bundle:
    """Import a CSV, JSON or JSON Lines file. If any row is bad, all are reported and nothing is written."""
    rulebook = get_rulebook("monthly")
    texts = rulebook.texts("plain")
    items = imported_items(Path(file), rulebook, texts)
    chunks = (encode(batch, rulebook) for batch in iter(lambda: list(islice(items, _CHUNK)), []))
    return write_bundle(Path(out), BundleSpec(rulebook.name, texts["rulebook.md"]), chunks, force)
