"""One imported row, in the form of schemas/import.schema.json, as a monthly case."""

import re
from difflib import get_close_matches
from functools import lru_cache

from gen_tasks.core import schema
from gen_tasks.core.errors import CaseError, unknown
from gen_tasks.core.records import Json, Reply
from gen_tasks.rulebooks.monthly import documents
from gen_tasks.rulebooks.monthly.case import RECORD_FIELDS, ROW_NAMES, Case
from gen_tasks.rulebooks.monthly.facts import ROW_DOMAINS
from gen_tasks.rulebooks.monthly.replies import REPLY_FORMAT
from gen_tasks.rulebooks.reply_format import citations

# A line's number, with its case or with why it cannot be read.
InputRow = tuple[int, Json | CaseError]

_DEFAULT_ROWS = {
    "first-half": ("0.05", "4000.00", "300.00", "1000.00", "3000.00", "0.10", "0.20"),
    "second-half": ("0.06", "4500.00", "350.00", "1100.00", "3300.00", "0.12", "0.22"),
}
_DEFAULT_TABLES = {name: dict(zip(ROW_DOMAINS, row, strict=True)) for name, row in _DEFAULT_ROWS.items()}
_KEYS = ("record", "retrieval_field", "ground_truth")
_FACTS = (*RECORD_FIELDS, "contract_gross_pay", "amendment", "reference_tables")
_SURROGATE = re.compile("[\ud800-\udfff]")


@lru_cache(maxsize=256)
def _is_misspelt(key: str) -> bool:
    return key not in _KEYS and bool(get_close_matches(key.lower()[:100], _KEYS, cutoff=0.8))


def to_case(row: Json) -> Case:
    # Other keys are ignored, so a misspelt or misplaced one would silently change the task.
    for key in filter(_is_misspelt, row):
        raise CaseError(unknown("key", key, _KEYS))
    if misplaced := [key for key in _FACTS if key in row]:
        raise CaseError(f"put {', '.join(misplaced)} inside 'record'")
    if "record" not in row:
        raise CaseError(
            """it has no 'record'. Give cases like {"record": {...}}, in an array or one a line"""
        )
    if fault := schema.load("import").fault(row):
        raise CaseError(str(fault))
    if _SURROGATE.search(row.get("title") or ""):
        raise CaseError("title: it holds an escape that is not valid Unicode")
    record = row["record"]
    found = [{"kind": "payroll", "record": {name: record[name] for name in RECORD_FIELDS if name in record}}]
    if record.get("contract_gross_pay") is not None:
        found.append({"kind": "contract", "gross_pay": record["contract_gross_pay"]})
    if record.get("amendment") is not None:
        found.append({"kind": "amendment", **record["amendment"]})
    tables = record.get("reference_tables") or _DEFAULT_TABLES
    first, second = (documents.read_row(tables[name]) for name in ROW_NAMES)
    return documents.read_case(found, (first, second), row.get("retrieval_field"))


def check_ground_truth(row: Json, expected: Reply) -> None:
    stated = row.get("ground_truth")
    if stated is None:
        return
    if fault := REPLY_FORMAT.schema.fault(stated):
        raise CaseError(f"ground_truth is malformed: {fault}")
    fields = REPLY_FORMAT.fields
    if fields(stated) != fields(expected) or citations(stated) != citations(expected):
        difference = REPLY_FORMAT.disagreement(stated, expected)
        raise CaseError(f"ground_truth disagrees with the rulebook: {difference}")
