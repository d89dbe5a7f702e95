"""What holds of every task, whatever the seed."""

from dataclasses import replace
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from gen_tasks.rulebooks.annual.letters import Receipt
from gen_tasks.rulebooks.annual.mistakes import changes_answer
from gen_tasks.rulebooks.annual.oracle.payslip import LCR, PayslipRules
from gen_tasks.rulebooks.annual.oracle.replay import outcome
from gen_tasks.suite.suite import Suite
from gen_tasks.task_types.calculator import calculate
from tests.annual.folders import ANNUAL


def items(levels=(1, 2, 3, 4, 5)):
    def first(seed, level):
        return Suite(seed, 1, rulebook="annual", levels=[level])[0]

    return st.builds(first, st.integers(0, 10**9), st.sampled_from(levels))


def calculations(levels=(1, 2, 3, 4, 5)):
    return items(levels).filter(lambda item: item.answer["expected"]["decision"] == "calculate")


def decimals(lines):
    return {name: Decimal(amount) for name, amount in lines.items()}


def terms_of(task, kind):
    return [document["terms"] for document in task["documents"] if document["kind"] == kind]


@settings(max_examples=25)
@given(calculations())
def test_lines_add_up_and_totals_carry_over(item):
    for employee, entry in item.answer["expected"]["employees"].items():
        earlier = [
            terms["lines"] for terms in terms_of(item.task, "payslip") if terms["employee"] == employee
        ]
        year = [decimals(lines) for lines in (*earlier, *entry["payslips"].values())]
        for lines in year:
            earned = sum(lines[name] for name in ("base_pay", "overtime", "bonus", "back_pay", "gross_up"))
            assert lines["gross"] == earned
            assert lines["taxable_pay"] == earned - lines["pension"] - lines["health"] - lines["contribution"]
            assert (
                lines["net_pay"]
                == lines["taxable_pay"] - lines["dues"] - lines["tax"] - lines["garnished"]
                > 0
            )
            assert all(amount >= 0 for name, amount in lines.items() if name not in ("back_pay", "tax"))
        for name, total in decimals(entry["closing"]["ytd"]).items():
            assert total == sum(lines[name] for lines in year)


@settings(max_examples=12)
@given(calculations(levels=(4, 5)))
def test_balances_carry_from_run_to_run(item):
    case = ANNUAL.read(item.task)
    for slips in zip(*outcome(case).runs, strict=True):
        last = slips[-1]
        earned = sum(month.total for month in (*last.inputs.earlier, last.inputs.earnings))
        assert last.ytd.earnings + last.ytd.back_pay == earned + last.overpayment
        receipts = [letter for letter in case.letters if isinstance(letter, Receipt)]
        for order, _, left in last.by_order:
            taken = [dict(payslip.orders).get(order.ref, 0) for payslip in case.payslips]
            taken += [amount for slip in slips for one, amount, _ in slip.by_order if one == order]
            taken += [
                r.amount for r in receipts if r.target == order.ref and r.received <= case.runs[-1].cut_off
            ]
            assert left == max(0, order.total - sum(taken))


@settings(max_examples=20)
@given(items(), st.randoms(use_true_random=False))
def test_the_order_of_documents_rows_and_letters_changes_nothing(item, random):
    task = item.task | {
        name: random.sample(item.task[name], len(item.task[name])) for name in ("documents", "references")
    }
    case = ANNUAL.read(task)
    assert ANNUAL.solve(case) == item.answer["expected"]
    # Reading sorts by ref, so the oracle is also tried on another order.
    reordered = replace(case, letters=case.letters[::-1], payslips=case.payslips[::-1])
    assert ANNUAL.solve(reordered) == item.answer["expected"]


@settings(max_examples=20)
@given(calculations())
def test_the_calculator_gives_the_oracles_figures(item):
    programs = iter(ANNUAL.programs(ANNUAL.read(item.task)))
    employees = item.answer["expected"]["employees"]
    for month in next(iter(employees.values()))["payslips"]:
        for entry in employees.values():
            results, lines = decimals(calculate(next(programs))), decimals(entry["payslips"][month])
            assert {name: results[name] for name in lines} == lines
    assert next(programs, None) is None


@settings(max_examples=8)
@given(items())
def test_every_mistake_gives_a_well_formed_answer_and_the_quick_comparison_agrees(item):
    case = ANNUAL.read(item.task)
    for mistake in ANNUAL.mistakes:
        answer = ANNUAL.solve(case, mistake)
        assert ANNUAL.reply_format.schema.fault(answer) is None
        assert changes_answer(case, mistake) == (answer != item.answer["expected"]), mistake


def test_no_smaller_gross_up_reaches_the_promised_sum(mixed):
    cases = (ANNUAL.read(task) for task, answer in mixed if "mechanism:net_bonus" in answer["tags"])
    slips = [slip for case in cases for run in outcome(case).runs for slip in run if slip.lines.gross_up]
    assert len(slips) >= 15
    pay_with = PayslipRules().pay_with
    for slip in slips:
        goal = pay_with(slip.inputs, 0).lines.net_pay + slip.inputs.net_bonus
        scan = range(0, slip.lines.gross_up + LCR, LCR)
        assert next(g for g in scan if pay_with(slip.inputs, g).lines.net_pay >= goal) == slip.lines.gross_up
