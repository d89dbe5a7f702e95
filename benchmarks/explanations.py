"""How often the offline check takes marks from good explanations, and from bad ones.

`explanations.py` prints blocked cases as JSON Lines, for a writer who has not seen the check.
`explanations.py FILE` measures that writer's lines: {"case": "plain-19", "text": "...", "good": true}.
"""

import json
import sys
from pathlib import Path

from gen_tasks import Item, Suite, grade_reply
from gen_tasks.rulebooks import get_rulebook


def blocked_cases() -> dict[str, Item]:
    return {
        f"{style}-{number}": item
        for style in ("plain", "office")
        for number, item in enumerate(Suite(7, 100, style=style), 1)
        if item.answer["expected"]["decision"] == "clarify"
    }


def measure(file: Path) -> None:
    cases, rulebook = blocked_cases(), get_rulebook("monthly")
    lost: dict[bool, list[bool]] = {True: [], False: []}
    for line in map(json.loads, file.read_bytes().splitlines()):
        item = cases[line["case"]]
        reply = json.dumps({**item.answer["expected"], "explanation": line["text"]})
        grade = grade_reply(rulebook, item, reply)
        lost[line["good"]].append(grade["status"] != "passed")
        if lost[line["good"]][-1] == line["good"]:
            print("misjudged:", json.dumps(line | {"verdict": grade["verdict"]}))
    for good, outcomes in lost.items():
        print(f"{sum(outcomes)} of {len(outcomes)} {'good' if good else 'bad'} explanations lose marks")


if __name__ == "__main__":
    if sys.argv[1:]:
        measure(Path(sys.argv[1]))
    else:
        for name, (task, answer) in blocked_cases().items():
            print(json.dumps({"case": name, "reason_code": answer["expected"]["reason_code"], "task": task}))
