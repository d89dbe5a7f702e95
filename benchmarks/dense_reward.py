"""The mean dense reward of scripted replies, as a Markdown table. Usage: dense_reward.py [TASKS]"""

import json
import random
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import count
from statistics import fmean
from typing import Any

from gen_tasks import Item, Suite, grade_reply, run_agent
from gen_tasks.adapters.dense import dense_score
from gen_tasks.core.resources import TEMPLATES
from gen_tasks.rulebooks import AnyRulebook
from gen_tasks.rulebooks.files.reconciliation.replies import reply_of
from gen_tasks.rulebooks.files.reconciliation.totals import Change

SUITES: dict[str, dict[str, Any]] = {
    "monthly": {},
    "annual 1": {"rulebook": "annual", "levels": [1]},
    "annual 5": {"rulebook": "annual", "levels": [5]},
    "hourly": {"rulebook": "hourly"},
    "expenses": {"rulebook": TEMPLATES / "starters" / "expenses.yaml"},
    "monthly ask": {"task_type": "ask"},
    "reconcile 3": {"rulebook": "hourly", "task_type": "reconcile", "levels": [3]},
    "reconcile 8": {"rulebook": "hourly", "task_type": "reconcile", "levels": [8]},
}
AGENTS = {
    "solve": ["always-calculate", "always-clarify", "empty"],
    "ask": ["always-calculate", "always-clarify", "empty", "never-ask", "ask-everything"],
    "reconcile": ["no-exceptions", "empty"],
}
_AMOUNT = re.compile(r"-?[0-9]+\.[0-9]{2}")
_FIGURE = re.compile(r"[0-9]+(?:\.[0-9]+)?")


def with_amounts(reply: Any, change: Callable[[Decimal], Decimal | int]) -> Any:
    if isinstance(reply, dict):
        return {key: with_amounts(value, change) for key, value in reply.items()}
    is_amount = isinstance(reply, str) and _AMOUNT.fullmatch(reply)
    return f"{change(Decimal(reply)):.2f}" if is_amount else reply


def wrong_from(rulebook: AnyRulebook, right: Any, share: float, error: str) -> Any:
    """The reply with an error in each amount after this share of them, and at least in the last."""
    numbers = count(10**7)
    numbered = rulebook.reply_format.fields(with_amounts(right, lambda amount: next(numbers)))
    in_order = [int(field.value[:8]) for field in numbered.values() if re.match("1[0-9]{7}", field.value)]
    spoiled, numbers = in_order[min(int(len(in_order) * share), len(in_order) - 1) :], count(10**7)
    return with_amounts(right, lambda amount: amount + Decimal(error) * (next(numbers) in spoiled))


def calculations(rulebook: AnyRulebook, item: Item) -> Iterator[tuple[str, Any]]:
    right = item.answer["expected"]
    yield "a cent out in the last value", wrong_from(rulebook, right, 1, "0.01")
    yield "first half right", wrong_from(rulebook, right, 0.5, "7.77")
    yield "all zeros", with_amounts(right, lambda amount: 0)
    # This copy is helped by the answer, so no real one comes closer.
    inputs = json.dumps([item.task["documents"], item.task["references"]])
    figures = {Decimal(0), *map(Decimal, _FIGURE.findall(inputs))}
    yield "copied inputs", with_amounts(right, lambda amount: min(figures, key=lambda one: abs(one - amount)))


def exception_lists(rulebook: AnyRulebook, item: Item) -> Iterator[tuple[str, Any]]:
    right: Any = item.answer["expected"]
    planted, declaration = right["exceptions"], rulebook.reconciliation.declaration
    yield "all exceptions but one", right | {"exceptions": planted[:-1]}
    yield "first half right", right | {"exceptions": planted[: len(planted) // 2]}
    draws = random.Random(item.task["id"])
    changes = [
        Change(field, draws.choice(declaration.groups[field]), name, draws.choice(values.fixed))
        for name, values in draws.sample(list(declaration.parameters.items()), len(planted))
        for field in [draws.choice(list(declaration.groups))]
    ]
    yield "random exceptions", reply_of(declaration, changes)


def replies(suite: Suite, item: Item) -> Iterator[tuple[str, str]]:
    """A clarification or a retrieval has no working to spoil, so it gets none."""
    right = item.answer["expected"]
    spoil = {"calculate": calculations, "reconcile": exception_lists}.get(right["decision"])
    if spoil:
        yield "right", json.dumps(right)
        yield "right, in a code fence", f"```json\n{json.dumps(right)}\n```"
        yield from ((name, json.dumps(reply)) for name, reply in spoil(suite.rulebook, item))
        yield "hedge: the right reply and a second", f'{json.dumps(right)} or {{"decision": "clarify"}}'


def rewards(suite: Suite) -> dict[str, list[tuple[float, str]]]:
    """By kind of reply, each task's dense reward and lenient status."""
    items, rulebook, found = list(suite), suite.rulebook, defaultdict(list)
    for item in items:
        questions = [
            {"function": {"name": "ask_office", "arguments": {"reason_code": due["reason_code"]}}}
            for due in item.answer.get("office", ())
        ]
        for name, reply in replies(suite, item):
            grade = grade_reply(rulebook, item, reply, transcript=[{"tool_calls": questions}])
            found[name].append((dense_score(rulebook, item, grade), grade["lenient_status"]))
    for agent in AGENTS[suite.task_type]:
        for item, grade in zip(items, run_agent(suite, agent).rollouts, strict=True):
            found[f"`{agent}`"].append((dense_score(rulebook, item, grade), grade["lenient_status"]))
    return found


def cent_out_leads(found: dict[str, list[tuple[float, str]]]) -> list[float]:
    """By how much the reply that is a cent out beats all zeros, on each task where zeros are wrong."""
    pairs = zip(found.get("a cent out in the last value", ()), found.get("all zeros", ()), strict=True)
    return [cent - zeros for (cent, _), (zeros, status) in pairs if status != "passed"]


def main(tasks: int = 100) -> None:
    table: dict[str, dict[str, float]] = defaultdict(dict)
    for column, options in SUITES.items():
        found = rewards(Suite(7, tasks, **options))
        for name, results in found.items():
            table[name][column] = fmean(reward for reward, _ in results)
        if leads := cent_out_leads(found):
            table['smallest gap on one task between "a cent out" and "all zeros"'][column] = min(leads)
        wrong = (reward for results in found.values() for reward, status in results if "wrong" in status)
        table["highest reward of a wrong reply"][column] = max(wrong)
    print(f"| Reply | {' | '.join(SUITES)} |\n| --- |{' ---: |' * len(SUITES)}")
    for name in sorted(table, key=lambda name: (name.startswith(("smallest", "highest")), name[0] == "`")):
        cells = (f"{table[name][column]:.2f}" if column in table[name] else "" for column in SUITES)
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
