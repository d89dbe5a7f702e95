"""What a task's distractors say. They have no authority, so one that cannot be read is passed over.

templates/annual/office/wording.yaml lists what this relies on.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from gen_tasks.core.errors import CaseError
from gen_tasks.core.money import parse_rate
from gen_tasks.core.records import Task
from gen_tasks.rulebooks.annual.documents.terms import parse_day
from gen_tasks.rulebooks.annual.facts import Case, Distractors, Quote, Raise, Upload
from gen_tasks.rulebooks.annual.office.misreadings import MEMO_ORDERS, SHORTCUT_ROWS
from gen_tasks.rulebooks.office.prose import find_amount

_STAFF_NUMBER = re.compile("E[0-9]{5}")
_RATE = re.compile(r"\| (0\.[0-9]{1,6}) \|$", re.MULTILINE)
_REF = re.compile("D-[0-9]+")
_DAY = re.compile("[0-9]{4}-[0-9]{2}-[0-9]{2}")


def read_distractors(task: Task, case: Case) -> Distractors:
    texts = defaultdict(list)
    for document in task["documents"]:
        texts[document["kind"]].append(str(document.get("text", "")))
    prompt, memos = task["prompt"], " ".join(texts["memo"])
    quoted, named = find_amount(prompt), _STAFF_NUMBER.findall(prompt)
    return Distractors(
        draft_rates=tuple(map(parse_rate, _RATE.findall("\n".join(texts["rate_table"])))),
        raises=tuple(sorted(_raises(texts["email"], case))),
        memo=next((order for order in MEMO_ORDERS if order in memos), None),
        upload=_upload(" ".join(texts["upload_log"])),
        quote=Quote(named[-1], quoted) if named and quoted is not None else None,
        shortcut=next((month for month in SHORTCUT_ROWS if f"{month}'s row" in prompt), None),
    )


def _raises(emails: list[str], case: Case) -> Iterator[Raise]:
    for email in emails:
        named, salary = _STAFF_NUMBER.search(email), find_amount(email)
        if named and named[0] in case.contracts and salary:
            yield Raise(named[0], salary)


def _upload(log: str) -> Upload | None:
    ref, day = _REF.search(log), _DAY.search(log)
    try:
        return Upload(ref[0], parse_day(day[0])) if ref and day else None
    except CaseError:
        return None
