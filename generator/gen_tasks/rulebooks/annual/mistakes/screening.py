"""Ruling mistakes out cheaply, since solving a large case once for every mistake takes ten seconds."""

from dataclasses import replace
from typing import Any

from gen_tasks.rulebooks.annual.answers import REPLY_FORMAT, AnnualReply, answer_of
from gen_tasks.rulebooks.annual.days import last_day
from gen_tasks.rulebooks.annual.facts import Case
from gen_tasks.rulebooks.annual.letters import Amendment, Personal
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
        return [name for name in MISTAKES if _gets_past(*oracle_and_views(case, name), right.blocker)]
    # Most mistakes fail on one employee whom the reply gets wrong. A salary that rests on others is slower.
    expected = answer_of(right)
    differing = [one for one in case.employees if _values_of(one, reply) != _values_of(one, expected)]
    linked = {one.employee for one in case.letters if isinstance(one, Amendment) and one.colleague}
    employee = min(differing or case.employees, key=linked.__contains__)
    values = _values_of(employee, reply)
    return [name for name in MISTAKES if _pays(*oracle_and_views(case, name), employee, values)]


def _may_stop(oracle: Oracle, views: list[RunView], right: Blocker | None, reply: AnnualReply) -> bool:
    """Whether the reply's own test fails as it says, in a run that the right blocker does not prevent."""
    code, stated = reply["reason_code"], (sorted(reply["documents"]), sorted(reply["months"]))
    named = [one for one in oracle.case.letters if isinstance(one, Personal) and one.ref in stated[0]]
    about_letters = code in ("CONFLICTING_AMENDMENTS", "HOURS_AFTER_LEAVING")
    tester = _for_people(oracle, {one.employee for one in named}) if about_letters else oracle
    for view in views:
        if code == "CONFLICTING_AMENDMENTS" and not _two_start_together(view, named):
            continue
        if (found := tester.failed_test(view, code)) and (found.documents, found.months) == stated:
            is_reached = not right or view.month <= right.month or _gets_past(oracle, views, right)
            return is_reached and oracle.blocker(view) == found
    return False


def _two_start_together(view: RunView, letters: list[Personal]) -> bool:
    """Whether two are amendments that stand, and have begun on one day. That needs no salary worked out."""
    standing = (view.corrected(one) for one in letters if isinstance(one, Amendment) and view.stands(one))
    starts = [start for start in map(view.start, standing) if start <= last_day(view.month)]
    return len(set(starts)) < len(starts)


def _for_people(oracle: Oracle, people: set[str]) -> Oracle:
    """The same oracle, testing only these people."""
    case = oracle.case
    employees = tuple(people.intersection(case.employees))
    contracts = {person: case.contracts[person] for person in people.intersection(case.contracts)}
    return type(oracle)(replace(case, employees=employees, contracts=contracts))


def _gets_past(oracle: Oracle, views: list[RunView], right: Blocker) -> bool:
    return not any(oracle.blocker(view) for view in views if view.month == right.month)


def _pays(oracle: Oracle, views: list[RunView], employee: str, values: dict[str, Field]) -> bool:
    """Whether one employee gets these values. It stops at the first payslip that differs."""
    for slip in oracle.payslips(employee, views):
        worked = _values_of(employee, answer_of(Outcome([[slip]], None)))
        is_last = slip.month == views[-1].month
        due = (name for name, field in worked.items() if is_last or "closing" not in field.section)
        if any(worked[name] != values.get(name) for name in due):
            return False
    return True


def _values_of(employee: str, answer: AnnualReply) -> dict[str, Field]:
    return REPLY_FORMAT.fields({**answer, "employees": {employee: answer["employees"][employee]}})
