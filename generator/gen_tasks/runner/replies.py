"""Grading replies that were collected elsewhere."""

import json
import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from gen_tasks.bundle.tasks import Tasks, as_tasks
from gen_tasks.core import schema
from gen_tasks.core.errors import GenTasksError, clip
from gen_tasks.core.files import read_user_text, text_lines
from gen_tasks.core.jsontext import to_text
from gen_tasks.core.records import Item, Json
from gen_tasks.core.threads import in_order
from gen_tasks.gym.agents import traits_of
from gen_tasks.gym.episode import Recorded, Usage
from gen_tasks.gym.messages import normalize
from gen_tasks.results.rollouts import Rollout, make_rollout
from gen_tasks.rulebooks.reply_format import Judge

_STOPS = ("limit", "error")

_log = logging.getLogger(__name__)


class _ReplyLine(NamedTuple):
    item: Item
    task: int
    rollout: int
    fields: Json


def grade_replies(
    bundle: Tasks | Path | str, replies: Path | str | Iterable[Json], judge: Judge | None = None
) -> Iterator[Rollout]:
    """Grade a JSON Lines file, or objects of the same form, in order. A repeated id is another rollout.

    Every line is checked before the first is graded.
    """
    tasks = as_tasks(bundle)
    if isinstance(replies, Path | str):
        located = _read(Path(replies))
    else:
        located = [(f"reply {number}", line) for number, line in enumerate(replies, 1)]
    threads = traits_of(judge).concurrency or 1
    return in_order(lambda line: _grade(tasks, line, judge), _checked(tasks, located), threads)


def _read(path: Path) -> list[tuple[str, Any]]:
    content = read_user_text(path)
    if content[:1000].lstrip().startswith("["):
        raise GenTasksError(f"{path} is a JSON array. Write one object a line, as `jq -c '.[]'` does")
    # Files joined with `cat` keep the byte order mark of each part.
    lines = enumerate((line.lstrip("\ufeff").strip() for line in text_lines(content, path)), 1)
    located = [(f"{path}:{number}", _parse(line, f"{path}:{number}")) for number, line in lines if line]
    if not located:
        raise GenTasksError(f"{path} holds no replies")
    return located


def _parse(text: str, where: str) -> Any:
    try:
        # Python writes NaN for an unknown figure, and half a surrogate pair for an emoji that was cut off.
        value = json.loads(text, parse_constant=lambda name: None if name == "NaN" else name)
        return json.loads(to_text(value))
    except json.JSONDecodeError as error:
        raise GenTasksError(f"{where}: not valid JSON: {error.msg} (column {error.colno})") from None
    except (ValueError, RecursionError):
        raise GenTasksError(f"{where}: not valid JSON: it is too deep, or has too long a number") from None


def _checked(bundle: Tasks, located: list[tuple[str, Any]]) -> list[_ReplyLine]:
    for where, line in located:
        schema.require("reply-line", line, where)
    found = _find(bundle, {line["id"] for _, line in located})
    seen: Counter[str] = Counter()
    lines = []
    for where, line in located:
        if line["id"] not in found:
            raise GenTasksError(f"{where}: the bundle has no task with the id {clip(line['id'])}")
        if line["reply"] is None and line.get("status") not in _STOPS:
            raise GenTasksError(f'{where}: a null reply needs a "status" of "limit" or "error"')
        seen[line["id"]] += 1
        lines.append(_ReplyLine(*found[line["id"]], seen[line["id"]], line))
    if len(found) < len(bundle):
        _log.info(f"The replies cover {len(found):,} of the bundle's {len(bundle):,} tasks")
    if len(models := {line["model"] for _, line in located if isinstance(line.get("model"), str)}) > 1:
        _log.warning(
            f"The replies name {len(models)} models, and are graded as one: {clip(sorted(models), 120)}"
        )
    return lines


def _find(bundle: Tasks, ids: set[str]) -> dict[str, tuple[Item, int]]:
    found = {}
    for number, item in enumerate(bundle, 1):
        if item.task["id"] in ids:
            found[item.task["id"]] = item, number
        if len(found) == len(ids):
            break
    return found


def _grade(bundle: Tasks, line: _ReplyLine, judge: Judge | None) -> Rollout:
    fields = line.fields
    transcript = [
        normalize(message, turn)
        for turn, message in enumerate(fields.get("transcript") or ())
        if message.get("content") != bundle.rulebook_text
    ]
    # The schema lets -0.0 through, so the sign is dropped.
    cost = None if fields.get("cost") is None else Decimal(str(fields["cost"])).copy_abs()
    stopped = not fields["reply"] and fields.get("status") in _STOPS
    attempt = Recorded(
        None if stopped else fields["reply"],
        (fields["status"], fields.get("cause") or "no reply") if stopped else None,
        transcript,
        Usage(fields.get("input_tokens"), fields.get("output_tokens"), fields.get("reasoning_tokens"), cost),
    )
    item, seconds = line.item, fields.get("seconds")
    return make_rollout(
        bundle.rulebook, item, attempt, task=line.task, rollout=line.rollout, seconds=seconds, judge=judge
    )
