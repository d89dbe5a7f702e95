"""CPU seconds to diagnose an annual task's first wrong reply. Usage: diagnosis.py [LEVEL [TASKS]]"""

import json
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from statistics import median
from typing import Any

from gen_tasks import Item, Suite, grade_reply
from gen_tasks.rulebooks import AnyRulebook
from gen_tasks.rulebooks.annual.answers import clarification
from gen_tasks.rulebooks.annual.letters import Amendment


def wrong_replies(rulebook: AnyRulebook, item: Item) -> Iterator[tuple[str, Any]]:
    case = rulebook.read(item.task)
    for mistake in ("contract-salary", *item.answer["exposes"][:1]):
        if (answer := rulebook.solve(case, mistake)) != item.answer["expected"]:
            yield "a named mistake", answer
    same_start = defaultdict(list)
    for letter in case.letters:
        if isinstance(letter, Amendment) and letter.start:
            same_start[letter.employee, letter.start].append(letter.ref)
    rivals = max(same_start.values(), key=len)  # A false conflict between these is the hardest to rule out.
    for reason in rulebook.reasons:
        yield f"a false {reason}", clarification(reason, rivals, [])
    if "documents" in (right := item.answer["expected"]):
        yield "the right blocker, with a wrong month", {**right, "months": ["2026-01"]}
    slip: Any = rulebook.solve(case, "ignore-blockers")
    [*slip["employees"].values()][-1]["closing"]["overpayment"] = "0.07"
    yield "payslips, with the last value wrong", slip
    yield "malformed", {"decision": "calculate"}


def main(level: int = 10, count: int = 12) -> None:
    suite, seconds = Suite(7, count, rulebook="annual", levels=[level]), defaultdict(list)
    for item in suite:
        for number, (kind, reply) in enumerate(wrong_replies(suite.rulebook, item)):
            # Under a new id, nothing about the task is cached.
            unseen = Item({**item.task, "id": f"{number:016x}"}, item.answer)
            started = time.process_time()
            grade_reply(suite.rulebook, unseen, json.dumps(reply))
            seconds[kind].append(time.process_time() - started)
    for kind, times in seconds.items():
        print(f"{kind:38}{len(times):4} replies{median(times):7.2f} s median{max(times):7.2f} s at worst")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
