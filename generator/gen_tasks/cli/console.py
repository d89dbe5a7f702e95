"""What commands print. Results go to standard output; messages and progress to standard error."""

import json
import re
import sys
import time
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, Protocol

import click

if TYPE_CHECKING:
    from rich.progress import Progress

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_CONTROL_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")  # JSON escapes the others itself.
_NUMBER = re.compile(r"[-+]?[0-9][0-9,.]*%?|-?")
_QUIET_SECONDS = 0.5


def printable(text: str) -> str:
    """Escape the characters that could control a terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def echo(text: str, bold: bool = False) -> None:
    click.echo(click.style(printable(text), bold=True) if bold else printable(text))


def say(message: str) -> None:
    # A progress bar replaces `sys.stderr` to keep its line intact. `err=True` alone would bypass that.
    click.echo(printable(message), file=sys.stderr, err=True)


def print_json(value: Any) -> None:
    # Half a surrogate pair, from a path that is not UTF-8, is written as its JSON escape.
    click.echo(json.dumps(value, indent=2, ensure_ascii=False).encode(errors="backslashreplace").decode())


def print_json_text(text: str) -> None:
    click.echo(_CONTROL_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text))


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Plain aligned columns, never cut or wrapped, so that they can be piped to grep."""
    body = [[printable(str(cell)).replace("\n", " ") for cell in row] for row in rows]
    table = [list(headers), *body]
    widths = [max(_width(row[column]) for row in table) for column in range(len(headers))]
    numeric = [all(_NUMBER.fullmatch(row[column]) for row in body) for column in range(len(headers))]
    for number, row in enumerate(table):
        cells = [
            (cell.rjust if right else cell.ljust)(width + len(cell) - _width(cell))
            for cell, width, right in zip(row, widths, numeric, strict=True)
        ]
        click.secho("  ".join(cells).rstrip(), bold=number == 0)


class Advance(Protocol):
    def __call__(self, n: int = 1, note: str = "") -> None: ...


@contextmanager
def progress(label: str, total: int, *, at_once: bool = False) -> Iterator[Advance]:
    """A progress bar, on a terminal only. It appears after a short delay, unless `at_once`."""
    due, done = time.monotonic() + (0 if at_once else _QUIET_SECONDS), 0
    bar: Progress | None = None
    with ExitStack() as stack:

        def advance(n: int = 1, note: str = "") -> None:
            nonlocal bar, done
            done += n
            if bar is None and time.monotonic() >= due and sys.stderr.isatty():
                bar = stack.enter_context(_new_bar(label, total))
            if bar is not None:
                bar.update(bar.task_ids[0], completed=done, note=printable(note))

        advance(0)
        yield advance


def _new_bar(label: str, total: int) -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.fields[note]}", markup=False),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task(printable(label), total=total, note="")
    return bar
