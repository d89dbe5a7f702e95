"""The reference rows. Every limit starts loose, and a mechanism then moves its own to where it binds.

A limit is set from the payslip that is nearest to it, late in the runs, so that it decides few others.
"""

from collections.abc import Callable
from typing import Any

from gen_tasks.core.money import RATE_UNIT
from gen_tasks.core.splits import split_of
from gen_tasks.rulebooks.annual.days import MONTHS
from gen_tasks.rulebooks.annual.facts import UNLIMITED, Row
from gen_tasks.rulebooks.annual.oracle.payslip import Slip
from gen_tasks.rulebooks.annual.sampling.draft import Draft, Person
from gen_tasks.rulebooks.annual.sampling.rehearsal import Rehearsal

_RATE_STEP = 2_500


def open_rows(draft: Draft, second_from: int) -> tuple[Row, Row]:
    """Two rows with tax bands that suit the salaries, and as yet no limits."""
    draws, share = draft.draws, draft.share
    salaries = [person.contract.monthly_salary for person in draft.asked]
    typical = sum(salaries) // len(salaries)
    thresholds = (0, share(typical, 20, 40, 5_00), share(typical, 50, 95, 5_00))
    rates = [draws.between(low, low + 60_000, 5_000) for low in (80_000, 170_000, 270_000)]
    first = Row(
        reference="row-1",
        first_month=1,
        last_month=second_from - 1,
        contribution_rate=draws.between(40_000, 95_000, _RATE_STEP),
        contribution_ceiling=UNLIMITED,
        pension_year_cap=UNLIMITED,
        health_year_cap=UNLIMITED,
        dues_month_cap=UNLIMITED,
        allowance=share(min(salaries), 12, 24),
        taper_start=UNLIMITED,
        taper_rate=draws.between(150_000, 500_000, 50_000),
        protected_floor=0,
        brackets=tuple(zip(thresholds, rates, strict=True)),
    )
    nudges = (-5_000, -_RATE_STEP, _RATE_STEP, 5_000)
    second = first._replace(
        reference="row-2",
        first_month=second_from,
        last_month=12,
        contribution_rate=first.contribution_rate + draws.pick(nudges),
        allowance=share(first.allowance, 97, 106),
        brackets=tuple((threshold, rate + draws.pick(nudges)) for threshold, rate in first.brackets),
    )
    return first, second


def loosen(rehearsal: Rehearsal) -> None:
    """Put each limit a little out of reach, so that neither its size nor its form shows whether it binds."""
    draft, share = rehearsal.draft, rehearsal.draft.share
    slips = rehearsal.slips(MONTHS)
    peak = max(max(slip.lines.gross, slip.inputs.earnings.spans[-1][1]) for slip in slips)
    months = max(len(slip.inputs.earlier) + 1 for slip in slips)

    def yearly(line: str, percent_of_pay: int) -> int:
        reached = max(getattr(slip.ytd, line) for slip in slips) or months * peak * percent_of_pay // 100
        return share(12 * reached if months == 1 else reached, 106, 160)

    rehearsal.set_rows(
        contribution_ceiling=yearly("contribution_base", 100),
        pension_year_cap=yearly("pension", 4),
        health_year_cap=yearly("health", 2),
        dues_month_cap=share(max(slip.lines.dues for slip in slips) or peak // 120, 105, 160, 50),
        taper_start=share(peak, 95, 130, 10_00),
        protected_floor=share(
            max(0, min(slip.lines.disposable for slip in rehearsal.slips(draft.runs))), 35, 70
        ),
    )
    rate = share(max(90_000, *map(_claimed, slips)), 110, 190, 5_000)
    rehearsal.policy = rehearsal.policy._replace(deduction_budget_rate=min(rate, RATE_UNIT // 2))


def _claimed(slip: Slip) -> int:
    """The deductions as a rate of gross pay."""
    lines = slip.lines
    return RATE_UNIT * (lines.pension + lines.health + lines.dues) // max(1, lines.gross)


def own_rows(rehearsal: Rehearsal, split: str) -> None:
    """Raise each allowance by the few LCR that give its row to this split."""
    rows = []
    for row in rehearsal.rows:
        while split_of(row.numbers) != split:
            row = row._replace(allowance=row.allowance + 1_00)
        rows.append(row)
    rehearsal.rows = tuple(rows)


def _highest(rehearsal: Rehearsal, measure: Callable[[Slip], int]) -> Slip:
    month = rehearsal.draft.late_month()
    return max(rehearsal.slips(range(month, month + 1)), key=measure)


def _limit_yearly(rehearsal: Rehearsal, line: str, limit: str) -> None:
    """Set a limit that the line's total reaches during a run, or that a new row puts below it."""
    draft, (first, second) = rehearsal.draft, rehearsal.rows
    if draft.runs[-1] - 2 <= second.first_month <= draft.runs[-1] and draft.draws.chance(50):
        slips = rehearsal.slips(range(second.first_month, second.first_month + 1))
        if reached := max((getattr(slip.inputs.prior, line) for slip in slips), default=0):
            lowered: dict[str, Any] = {limit: draft.share(reached, 90, 98)}
            rehearsal.rows = (first, second._replace(**lowered))
            rehearsal.forget()
            return
    slip = _highest(rehearsal, lambda slip: getattr(slip.ytd, line))
    total = getattr(slip.inputs.prior, line) + draft.share(getattr(slip.lines, line), 20, 80)
    rehearsal.set_rows(**{limit: total // 1_00 * 1_00})


def year_cap(rehearsal: Rehearsal, _: Person) -> None:
    line = rehearsal.draft.draws.pick(("pension", "health"))
    _limit_yearly(rehearsal, line, f"{line}_year_cap")


def ceiling(rehearsal: Rehearsal, _: Person) -> None:
    _limit_yearly(rehearsal, "contribution_base", "contribution_ceiling")


def dues_cap(rehearsal: Rehearsal, _: Person) -> None:
    highest = max(slip.lines.dues for slip in rehearsal.slips(rehearsal.draft.runs))
    rehearsal.set_rows(dues_month_cap=rehearsal.draft.share(highest, 80, 95, 50))


def budget(rehearsal: Rehearsal, _: Person) -> None:
    highest = max(map(_claimed, rehearsal.slips(rehearsal.draft.runs)))
    rate = min(rehearsal.policy.deduction_budget_rate, rehearsal.draft.share(highest, 70, 94, 5_000))
    rehearsal.policy = rehearsal.policy._replace(deduction_budget_rate=rate)
    rehearsal.forget()


def taper(rehearsal: Rehearsal, _: Person) -> None:
    def average(slip: Slip) -> int:
        return slip.ytd.taxable_pay // (len(slip.inputs.earlier) + 1)

    rehearsal.set_rows(
        taper_start=rehearsal.draft.share(average(_highest(rehearsal, average)), 72, 94, 10_00)
    )


def refund(rehearsal: Rehearsal, _: Person) -> None:
    """Cut the second row's rates, which begin in a run, until someone has paid too much tax."""
    first, second = rehearsal.rows
    slips = rehearsal.slips(range(second.first_month, second.first_month + 1))
    paid = max(RATE_UNIT * slip.inputs.prior.tax // max(1, slip.ytd.tax) for slip in slips)
    factor = rehearsal.draft.share(paid, 90, 98, 1)
    brackets = tuple(
        (threshold, max(1, rate * factor // RATE_UNIT // _RATE_STEP) * _RATE_STEP)
        for threshold, rate in second.brackets
    )
    rehearsal.rows = (first, second._replace(brackets=brackets))
    rehearsal.forget()


def floor(rehearsal: Rehearsal, _: Person) -> None:
    rehearsal.forget()  # the orders are new
    garnished = [slip.lines for slip in rehearsal.slips(rehearsal.draft.runs) if slip.lines.garnished]
    if garnished:
        lowest = min(garnished, key=lambda lines: lines.net_pay)
        protected = lowest.net_pay + rehearsal.draft.share(lowest.garnished, 20, 75)
        rehearsal.set_rows(protected_floor=protected // 1_00 * 1_00)
