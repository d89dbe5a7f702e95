"""The tables and the kinds of document that a rulebook file declares."""

import keyword
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from gen_tasks.core.errors import clip, unknown
from gen_tasks.rulebooks.files.fields import Field, declare
from gen_tasks.rulebooks.files.formulas.compiler import Scope, named
from gen_tasks.rulebooks.files.formulas.evaluation import Term
from gen_tasks.rulebooks.files.formulas.syntax import WORDS, FormulaError
from gen_tasks.rulebooks.files.formulas.values import Type, common_type
from gen_tasks.scenarios.source import KeyPath, Place, Source

MAX_FIELDS = 200
MAX_DOCUMENTS = 50
MAX_VALUES = 10_000


@contextmanager
def located(place: Place, what: str) -> Iterator[None]:
    try:
        yield
    except FormulaError as error:
        raise place.error(f"{what}: {error}") from None


def check_name(name: str, place: Place, taken: Mapping[str, object] | tuple[str, ...] = ()) -> None:
    """A name that formulas can use."""
    if not name.isidentifier() or unicodedata.normalize("NFKC", name) != name:
        raise place.error(f"{clip(name)} cannot be a name. Use letters, digits and _, starting with a letter")
    if keyword.iskeyword(name) or name in WORDS:
        raise place.error(f"{name!r} has a meaning of its own in formulas. Choose another name")
    if name in taken:
        raise place.error(f"the name {name!r} is already in use. Choose another")


@dataclass(frozen=True)
class Table:
    name: str
    rows: dict[str, dict[str, Field]]

    @property
    def term(self) -> Term:
        types = {"reference": Type("text", choices=frozenset(self.rows))}
        for fields in self.rows.values():
            types |= {name: common_type(types.get(name, f.type), f.type) for name, f in fields.items()}
        row = Type("record", fields=types, sources=frozenset([self.name]))
        return named(self.name, Type("table", row, choices=frozenset(self.rows)))


@dataclass(frozen=True)
class Kind:
    """A kind of document."""

    name: str
    counts: range
    fields: dict[str, Field]

    def label(self, position: int) -> dict[str, str]:
        """What a record holds beside its fields. The id keeps two documents with equal values apart."""
        return {"kind": self.name, "id": str(position + 1)}

    @property
    def many(self) -> bool:
        return self.counts[-1] > 1

    @property
    def term(self) -> Term:
        types = {name: field.type for name, field in self.fields.items()}
        record = Type("record", fields=types, sources=frozenset([self.name]))
        return named(self.name, Type("list", record) if self.many else record, frozenset([(self.name, "")]))


def read_records(source: Source) -> tuple[dict[str, Table], dict[str, Kind], dict[str, Term]]:
    """The tables, the kinds of document, and the names that they give to formulas."""
    _check_limits(source)
    tables: dict[str, Table] = {}
    kinds: dict[str, Kind] = {}
    scope: dict[str, Term] = {}
    for name in source.data.get("references", ()):
        check_name(name, source.place("references", name))
        tables[name] = _table(source, name, tables, scope)
        scope[name] = tables[name].term
    for name, entry in source.data["documents"].items():
        check_name(name, source.place("documents", name), scope)
        paths: dict[str, KeyPath] = {field: ("documents", name, "fields", field) for field in entry["fields"]}
        kinds[name] = Kind(name, _counts(source, name), _fields(source, name, paths, scope, ("id", "kind")))
        scope[name] = kinds[name].term
    return tables, kinds, scope


def _counts(source: Source, name: str) -> range:
    ends = [int(end) for end in source.data["documents"][name].get("count", "1").split("..")]
    if ends[-1] < max(1, ends[0]):
        raise source.place("documents", name, "count").error(
            "this count allows no document. Write, say, 0 .. 4"
        )
    return range(ends[0], ends[-1] + 1)


def _check_limits(source: Source) -> None:
    fields = documents = values = 0
    for section in ("references", "documents"):
        for name, entry in source.data.get(section, {}).items():
            copies = len(entry["rows"]) if section == "references" else _counts(source, name)[-1]
            fields += len(entry["fields"])
            documents += copies if section == "documents" else 0
            values += copies * max(1, len(entry["fields"]))
            for count, limit, what in (
                (fields, MAX_FIELDS, "fields"),
                (documents, MAX_DOCUMENTS, "documents a case"),
                (values, MAX_VALUES, "values a case"),
            ):
                if count > limit:
                    raise source.place(section, name).error(f"over the limit of {limit:,} {what}. Use fewer")


def _table(source: Source, name: str, earlier: dict[str, Table], scope: Scope) -> Table:
    entry, table = source.data["references"][name], Table(name, {})
    shared: dict[str, KeyPath] = {field: ("references", name, "fields", field) for field in entry["fields"]}
    usual = _fields(source, name, shared, scope, ("reference",))
    for index, row in enumerate(entry["rows"]):
        path = "references", name, "rows", row if isinstance(entry["rows"], dict) else index
        if not row.isprintable() or any(row in other.rows for other in (table, *earlier.values())):
            raise source.place(*path).error(f"the row {clip(row)} needs a plain name that no other row has")
        declared_anew = source.at(path) if isinstance(entry["rows"], dict) else ()
        own: dict[str, KeyPath] = {field: (*path, field) for field in declared_anew}
        for field in (field for field in own if field not in shared):
            raise source.place(*own[field]).error(unknown("field", field, shared, "Add it under 'fields'."))
        earlier_rows = {name: table.term} if own and any(name in source.at(at) for at in own.values()) else {}
        fields = _fields(source, name, shared | own, {**scope, **earlier_rows}, ()) if own else usual
        for field in (field for field in own if fields[field].kind != usual[field].kind):
            raise source.place(*own[field]).error(f"{field} must stay {usual[field].kind}, as under 'fields'")
        table.rows[row] = fields
    return table


def _fields(
    source: Source, owner: str, paths: dict[str, KeyPath], outer: Scope, reserved: tuple[str, ...]
) -> dict[str, Field]:
    fields, scope = {}, dict(outer)
    for name, path in paths.items():
        place = source.place(*path)
        if name in reserved:
            raise place.error(f"tasks use {name!r} themselves. Give the field another name")
        check_name(name, place)
        with located(place, f"{owner}.{name}"):
            fields[name] = declare(source.at(path), scope)
        scope[name] = named(name, fields[name].type, frozenset([(owner, name)]))
    return fields
