"""Ruling mistakes out cheaply, since solving a large case once for every mistake takes ten seconds."""

from dataclasses import replace
from typing import Any

from gen_tasks.rulebooks.annual.answers import REPLY_FORMAT, AnnualReply, answer_of
from gen_tasks.rulebooks.annual.facts import Case
from gen_tasks.rulebooks.annual.letters import Personal
from gen_tasks.rulebooks.annual.mistakes import oracle_and_views
from gen_tasks.rulebooks.annual.mistakes.registry import MISTAKES
from gen_tasks.rulebooks.annual.oracle.blockers import Blocker
from gen_tasks.rulebooks.annual.oracle.earnings import RunView
from gen_tasks.rulebooks.annual.oracle.replay import Oracle, Outcome, outcome
from gen_tasks.rulebooks.reply_format import Field


def possible_mistakes(case: Case, reply: Any) -> list[str]:
    """Every mistake that gives a wrong reply, and a few that do not."""
    if REPLY_FORMAT.schema.fault(reply):
        return []  # No mistake gives a malformed answer.
    right = outcome(case)
    if reply["decision"] == "clarify":
        return [name for name in MISTAKES if _may_stop(*oracle_and_views(case, name), right.blocker, reply)]
    if reply["employees"].keys() != set(case.employees):
        return []
    if right.blocker:
        return [name for name in MISTAKES if _may_finish(*oracle_and_views(case, name), right.blocker)]
    # Most mistakes fail on the first employee whom the reply gets wrong.
    expected = answer_of(right)
    differing = (one for one in case.employees if _values_of(one, reply) != _values_of(one, expected))
    employee = next(differing, case.employees[0])
    values = _values_of(employee, reply)
    return [name for name in MISTAKES if _worked_values(*oracle_and_views(case, name), employee) == values]


def _may_stop(oracle: Oracle, views: list[RunView], right: Blocker | None, reply: AnnualReply) -> bool:
    """Whether a run stops as the reply says. Only the reply's own test is made in every run."""
    stated = (reply["reason_code"], sorted(reply["documents"]), sorted(reply["months"]))
    about_letters = stated[0] in ("CONFLICTING_AMENDMENTS", "HOURS_AFTER_LEAVING")
    tester = _for_people_of(oracle, set(stated[1])) if about_letters else oracle
    for view in views:
        may_be_last = tester.failed_test(view, stated[0]) or (right and right.month == view.month)
        if may_be_last and (found := oracle.blocker(view)):
            return (found.reason_code, found.documents, found.months) == stated
    return False


def _for_people_of(oracle: Oracle, refs: set[str]) -> Oracle:
    """The same oracle, testing only the people whom these letters concern."""
    case = oracle.case
    people = {one.employee for one in case.letters if one.ref in refs and isinstance(one, Personal)}
    employees = tuple(people.intersection(case.employees))
    contracts = {person: case.contracts[person] for person in people.intersection(case.contracts)}
    return type(oracle)(replace(case, employees=employees, contracts=contracts))


def _may_finish(oracle: Oracle, views: list[RunView], right: Blocker) -> bool:
    return not any(oracle.blocker(view) for view in views if view.month == right.month)


def _worked_values(oracle: Oracle, views: list[RunView], employee: str) -> dict[str, Field]:
    runs = [[slip] for slip in oracle.payslips(employee, views)]
    return _values_of(employee, answer_of(Outcome(runs, None)))


def _values_of(employee: str, answer: AnnualReply) -> dict[str, Field]:
    return REPLY_FORMAT.fields({**answer, "employees": {employee: answer["employees"][employee]}})
