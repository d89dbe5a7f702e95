"""YAML read as text with line numbers: `NO`, `010` and `4500.10` stay what they are."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from gen_tasks.core.errors import GenTasksError, clip
from gen_tasks.core.files import read_user_text

MAX_BYTES = 256 * 1024
MAX_DEPTH = 20

_TOO_DEEP = f"nested past the limit of {MAX_DEPTH} levels"
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_SPLIT_NUMBER = re.compile(r"(?<![0-9.-])[0-9]+,[0-9]{2,3}(?![0-9-])")

KeyPath = tuple[str | int, ...]


class Place(NamedTuple):
    file: str
    line: int

    def error(self, cause: str) -> GenTasksError:
        return GenTasksError(f"{self.file}:{self.line}: {cause}")


@dataclass
class Source:
    file: str
    data: Any = None
    lines: dict[KeyPath, int] = field(default_factory=dict)

    def place(self, *path: str | int) -> Place:
        """The line of `path`, or of the nearest key above it."""
        while path and path not in self.lines:
            path = path[:-1]
        return Place(self.file, self.lines.get(path, 1))

    def at(self, path: KeyPath) -> Any:
        """The value at `path`, or None."""
        value = self.data
        for key in path:
            is_item = isinstance(value, list) and isinstance(key, int)
            value = value[key] if is_item else value.get(key) if isinstance(value, dict) else None
        return value

    def each(self, path: KeyPath) -> list[KeyPath]:
        """The paths of a list's items. One value counts as a list of one."""
        value = self.at(path)
        if isinstance(value, list):
            return [(*path, index) for index in range(len(value))]
        return [] if value is None else [path]


class _Node(NamedTuple):
    value: Any
    size: int
    depth: int


class _Builder:
    """Builds from parser events, so that a file that is too deep or large is refused early."""

    def __init__(self, source: Source, text: str) -> None:
        self.source = source
        self.events = yaml.parse(text, Loader=_LOADER)
        self.anchors: dict[str, _Node] = {}
        self.expanded = 0
        self.last_scalar: Any = None

    def place(self, event: Any) -> Place:
        return Place(self.source.file, event.start_mark.line + 1)

    def build(self) -> None:
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = self.node(next(self.events), ()).value
                if self.source.data and value:
                    raise self.place(event).error("a second YAML document. Give each its own file")
                self.source.data = self.source.data or value

    def node(self, event: Any, path: KeyPath) -> _Node:
        self.source.lines.setdefault(path, self.place(event).line)
        self.check_limits(event, 0, len(path))
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.place(event).error(f"the alias *{event.anchor} has no finished anchor before it")
            node = self.anchors[event.anchor]
            self.check_limits(event, node.size, len(path) + node.depth)
            return node
        value: Any
        before = self.expanded
        self.check_limits(event, 1 + len(getattr(event, "value", "")), 0)
        if isinstance(event, yaml.ScalarEvent):
            value, depth = self.scalar(event), 0
        elif isinstance(event, yaml.SequenceStartEvent):
            value, depth = self.sequence(path)
        else:
            value, depth = self.mapping(path)
        node = _Node(value, self.expanded - before, depth)
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def scalar(self, event: Any) -> str:
        """In brackets YAML reads 1,500.00 as two items, which would silently be other amounts."""
        last, self.last_scalar = self.last_scalar, event
        start = event.start_mark
        if last is not None and (last.end_mark.line, last.end_mark.column + 1) == (start.line, start.column):
            joined = f"{last.value},{event.value}"
            if _SPLIT_NUMBER.search(joined) and not (last.style or event.style):
                raise self.place(event).error(
                    f"is {clip(joined)} one number or two? Write 1500.50, or put a space after the comma"
                )
        text: str = event.value
        return text

    def check_limits(self, event: Any, size: int, depth: int) -> None:
        self.expanded += size
        if depth > MAX_DEPTH:
            raise self.place(event).error(_TOO_DEEP)
        if self.expanded > MAX_BYTES:
            raise self.place(event).error("over the limit of 256 KiB once its aliases are expanded")

    def sequence(self, path: KeyPath) -> tuple[list[Any], int]:
        nodes: list[_Node] = []
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            nodes.append(self.node(event, (*path, len(nodes))))
        return [node.value for node in nodes], 1 + max((node.depth for node in nodes), default=0)

    def mapping(self, path: KeyPath) -> tuple[dict[str, Any], int]:
        nodes: dict[str, _Node] = {}
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise self.place(event).error("a key must be plain text")
            key = self.scalar(event)
            if key == "<<":
                raise self.place(event).error(
                    "'<<' is not supported. Repeat the keys, or in a template put them beside 'cases'"
                )
            if key in nodes:
                first = self.source.lines[(*path, key)]
                raise self.place(event).error(f"repeated key {clip(key)}, first on line {first}. Keep one")
            self.check_limits(event, len(key), 0)
            self.source.lines[(*path, key)] = self.place(event).line
            nodes[key] = self.node(next(self.events), (*path, key))
        depth = 1 + max((node.depth for node in nodes.values()), default=0)
        return {key: node.value for key, node in nodes.items()}, depth


def is_yaml(name: str) -> bool:
    return name.lower().endswith((".yaml", ".yml"))


def read_yaml_text(path: Path) -> str:
    # Text pasted from a web page has no-break spaces, which YAML does not count as indentation.
    return read_user_text(path, MAX_BYTES).replace("\xa0", " ")


def read_yaml(text: str, file: str) -> Source:
    source = Source(file)
    try:
        if len(text.encode()) > MAX_BYTES:
            raise source.place().error("over the limit of 256 KiB")
        _Builder(source, text).build()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        # The parser looks ahead, and may meet its own, higher limit before we meet ours.
        if "nesting depth" in str(error.problem):
            raise Place(file, line).error(_TOO_DEEP) from None
        raise Place(file, line).error(f"not valid YAML: {error.problem}. {_advice(text, line)}") from None
    except (yaml.YAMLError, UnicodeError) as error:
        raise source.place().error(f"not valid YAML: {str(error).splitlines()[0]}") from None
    return source


def _advice(text: str, line: int) -> str:
    source = "".join(text.splitlines()[line - 1 : line])
    if "\t" in source:
        return "Indent with spaces, not tabs"
    if re.search(": +>", source):
        return "For '> X', write 'above X'"
    if re.search(r"""(: +|- +)["\[].*["\]] *[^\s,#}\]]""", source):
        return "Put single quotes around a formula that starts with a bracket or a double quote"
    return "Check the indentation and brackets, and quote text that holds ': '"
