"""Terms as a two-column table, and back. A term that is an object takes a row for each of its keys."""

from gen_tasks.core.errors import CaseError, clip
from gen_tasks.core.records import Json

_HEAD = ["| Item | Value |", "| --- | --- |"]
_NOTHING = "(none)"
_LISTS = ("members",)


def tabulate(terms: Json) -> str:
    rows: list[tuple[str, str]] = []
    for name, value in terms.items():
        if isinstance(value, dict):
            rows += [(f"{name}: {key}", entry) for key, entry in value.items()] or [(name, _NOTHING)]
        else:
            rows.append((name, "; ".join(value) if name in _LISTS else value))
    return "\n".join([*_HEAD, *(f"| {_label(item)} | {value} |" for item, value in rows)])


def _label(item: str) -> str:
    return item[0].upper() + item[1:].replace("_", " ")


def untabulate(table: str) -> Json:
    terms: Json = {}
    for row in table.split("\n")[len(_HEAD) :]:
        item, bar, value = row.removeprefix("| ").removesuffix(" |").partition(" | ")
        name, nested, key = item.partition(": ")
        name, key = name.lower().replace(" ", "_"), key.replace(" ", "_")
        holder = terms.setdefault(name, {}) if nested else terms
        if not bar or not isinstance(holder, dict) or (key or name) in holder:
            raise CaseError(f"the table's row {clip(row)} is repeated, or has no value")
        holder[key or name] = {} if value == _NOTHING else value.split("; ") if name in _LISTS else value
    return terms
