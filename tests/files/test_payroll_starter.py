"""The payroll starter, against the monthly oracle, which shares no code with it."""

import pytest

from gen_tasks import Suite
from tests.files.support import PAYROLL

MONTHS = {"first-half": ["2026-01", "2026-06"], "second-half": ["2026-07", "2026-12"]}


def figures(reply):
    return {key: value for key, value in reply.items() if key not in ("currency", "clauses")}


@pytest.mark.parametrize("count", [500, pytest.param(10_000, marks=pytest.mark.slow)])
def test_it_gives_the_monthly_figures_and_reason_codes(count):
    starter, compared = Suite(rulebook=PAYROLL).rulebook, 0
    for task, answer in Suite(11, 2 * count):
        if answer["expected"]["decision"] != "retrieve" and compared < count:
            flat = {
                **task,
                "documents": [document | document.get("record", {}) for document in task["documents"]],
            }
            assert starter.solve(starter.read(flat)) == figures(answer["expected"])
            compared += 1
    assert compared == count


def as_monthly(task):
    record, *others = task["documents"]
    values = {key: value for key, value in record.items() if key not in ("id", "kind")}
    documents = [{"id": record["id"], "kind": "payroll", "record": values}, *others]
    rows = [row | {"months": MONTHS[row["reference"]]} for row in task["references"]]
    return task | {"documents": documents, "references": rows}


def test_its_derived_tasks_expose_the_monthly_mistakes():
    monthly, exposed = Suite().rulebook, set()
    for task, answer in Suite(7, 300, rulebook=PAYROLL):
        case = monthly.read(as_monthly(task))
        assert figures(monthly.solve(case)) == answer["expected"]
        exposed |= {
            name for name in monthly.mistakes if figures(monthly.solve(case, name)) != answer["expected"]
        }
    named = {name for name, mistake in monthly.mistakes.items() if not mistake.office_only}
    # That one changes only the citations, and these replies have none.
    assert (len(named), named - exposed) == (24, {"cite-idle-amendment"})
