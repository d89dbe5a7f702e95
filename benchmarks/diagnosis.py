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
    yield "a named mistake", rulebook.solve(case, item.answer["exposes"][0])
    amendment = [letter.ref for letter in case.letters if isinstance(letter, Amendment)][-1:]
    for reason in rulebook.reasons:
        yield "another blocker", clarification(reason, amendment, [])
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
