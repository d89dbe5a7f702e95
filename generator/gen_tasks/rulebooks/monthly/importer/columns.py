"""The columns of a CSV file: which hold facts, which are ignored, and which are refused."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from typing import Any, NamedTuple

from gen_tasks.core.errors import clip, unknown
from gen_tasks.rulebooks.monthly.case import ROW_NAMES
from gen_tasks.rulebooks.monthly.facts import ROW_DOMAINS
from gen_tasks.rulebooks.monthly.importer import cells


class _Column(NamedTuple):
    path: tuple[str, ...]
    read: Callable[[str, cells.Conventions], Any]


COLUMNS = {
    "gross_pay": _Column(("record", "gross_pay"), cells.amount),
    "payroll_month": _Column(("record", "payroll_month"), cells.month),
    "allowed_deduction": _Column(("record", "allowed_deduction"), cells.amount),
    "contract_gross_pay": _Column(("record", "contract_gross_pay"), cells.amount),
    "amendment_gross_pay": _Column(("record", "amendment", "gross_pay"), cells.amount),
    "amendment_effective_month": _Column(("record", "amendment", "effective_month"), cells.month),
    "amendment_approved": _Column(("record", "amendment", "approved"), cells.truth),
    "retrieval_field": _Column(("retrieval_field",), cells.identifier),
    **{
        f"{cells.identifier(row)}_{name}": _Column(
            ("record", "reference_tables", row, name), cells.rate if name.endswith("rate") else cells.amount
        )
        for row in ROW_NAMES
        for name in ROW_DOMAINS
    },
}
TEXTS = ("title", "name", "note", "notes", "comment")
_LABELS = (*TEXTS, "id", "employee")
_BY_LETTERS = {name.replace("_", ""): name for name in (*COLUMNS, *_LABELS)}
_LABEL_ENDINGS = ("_id", "_name", "_number", "_no", "_ref")
_ANSWER = re.compile(
    "(expected|answer|ground_truth)(_.*)?|decision|reason_code|employee_contribution|taxable_pay|income_tax|net_pay"
)
_SOUNDS_LIKE_A_FACT = re.compile(
    "gross|pay|salary|month|deduct|contract|amend|approv|retriev|half|rate|cap|^(ask|field)$"
)


def column_name(cell: str) -> str:
    name = cells.identifier(cell).removesuffix("_lcr")
    return _BY_LETTERS.get(name.replace("_", ""), name)


def column_fault(names: list[str], index: int) -> str | None:
    """Why a header's column can be neither read nor ignored, if so."""
    name = names[index]
    if name in COLUMNS:
        return f"{name} is repeated. Keep one" if name in names[:index] else None
    if not name or name in _LABELS:
        return None
    if _ANSWER.fullmatch(name):
        return (
            f"{clip(name)} holds answers, which would be replaced unchecked. "
            "Delete the column, or import JSON with a 'ground_truth' to have them checked"
        )
    # Ignoring a fact under another name would silently make it absent, and so change the task.
    is_complete = "gross_pay" in names and "payroll_month" in names
    is_like_a_fact = _SOUNDS_LIKE_A_FACT.search(name) or get_close_matches(name[:100], COLUMNS)
    if not is_complete or (is_like_a_fact and not name.endswith(_LABEL_ENDINGS)):
        return unknown("column", name, COLUMNS, "It could hold a fact, so rename it or delete it.")
    return None
