"""A task page's table: each field's expected value beside what each rollout gave."""

from itertools import groupby
from typing import NamedTuple

from gen_tasks.gym.diagnosis import citations
from gen_tasks.records import Json
from gen_tasks.rulebooks import AnyRulebook
from gen_tasks.runner.rollouts import Rollout

# A longer table opens with an excerpt, and is folded.
_SHORT_TABLE = 36
_FEW_FIELDS = 12
_CLAUSES = "clauses"
_NO_PROPER_REPLY = ("malformed", "limit", "error")


class Given(NamedTuple):
    value: str | None  # None: the reply has no such field
    wrong: bool
    lacking: str | None  # the status, if there is no well-formed reply. A value is then a lenient reading.


class Row(NamedTuple):
    block: str  # such as an employee and a month; empty in a short answer
    name: str
    clauses: tuple[str, ...]
    expected: str | None  # None: the field does not belong
    given: list[Given]  # by rollout

    @property
    def wrong(self) -> bool:
        return any(given.wrong for given in self.given)


class Block(NamedTuple):
    name: str
    rows: list[Row]


class FieldTable(NamedTuple):
    blocks: list[Block]
    excerpt: list[Block] | None  # of a long table: the blocks in which a rollout first goes wrong
    size: int
    wrong: list[int]  # how many fields each rollout has wrong


def field_table(rulebook: AnyRulebook, expected: Json, rollouts: list[Rollout]) -> FieldTable:
    wanted = rulebook.fields(expected)
    # A run's files can be edited, and `fields` takes only what is well formed.
    replies = [r["given"] if r["given"] and not rulebook.reply_fault(r["given"]) else None for r in rollouts]
    offered = [rulebook.fields(reply) if reply else {} for reply in replies]
    lacking = [r["status"] if r["status"] in _NO_PROPER_REPLY else None for r in rollouts]
    fields = dict(wanted)
    for reply in offered:
        # Another decision has other fields altogether, and a few of them say enough.
        decided = "decision" in reply and reply["decision"].value == expected["decision"]
        extras = [name for name in reply if name not in wanted]
        if decided or len(extras) <= _FEW_FIELDS:
            fields |= {name: reply[name] for name in extras if name not in fields}
    rows = []
    for name, field in fields.items():
        value = wanted[name].value if name in wanted else None
        values = [reply[name].value if name in reply else None for reply in offered]
        wrong = [bool(reply) and given != value for given, reply in zip(values, offered, strict=True)]
        rows.append(Row(*_split(name), field.clauses, value, list(map(Given, values, wrong, lacking))))
    if _CLAUSES in expected:
        rows.append(_citations(expected, replies, lacking))
    blocks = [Block(name, list(group)) for name, group in groupby(rows, key=lambda row: row.block)]
    counts = [sum(row.given[column].wrong for row in rows) for column in range(len(rollouts))]
    excerpt = _excerpt(blocks, len(rollouts)) if len(rows) > _SHORT_TABLE else None
    return FieldTable(blocks, excerpt, len(rows), counts)


def _split(name: str) -> tuple[str, str]:
    """A name such as "E1 2026-03 tax" starts with its block's two words."""
    *block, rest = name.split(" ", 2)
    return (" · ".join(block), rest) if len(block) == 2 else ("", name)


def _citations(expected: Json, replies: list[Json | None], lacking: list[str | None]) -> Row:
    values = [" ".join(reply[_CLAUSES]) if reply and _CLAUSES in reply else None for reply in replies]
    wrong = [reply is not None and citations(reply) != citations(expected) for reply in replies]
    return Row("", _CLAUSES, (), " ".join(expected[_CLAUSES]), list(map(Given, values, wrong, lacking)))


def _excerpt(blocks: list[Block], columns: int) -> list[Block]:
    firsts = {
        next((i for i, block in enumerate(blocks) if any(row.given[column].wrong for row in block.rows)), 0)
        for column in range(columns)
    }
    # The first block holds the decision. If nothing after it is wrong, the next one serves as a sample.
    return [block for i, block in enumerate(blocks) if i == 0 or i in firsts or (i == 1 and firsts <= {0})]
