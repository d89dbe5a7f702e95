"""The reference rows. Every limit starts loose, and a mechanism then moves its own to where it binds.

A limit is set from the payslip nearest to it, late in the runs, so that it binds in few other payslips.
"""

from typing import Any

from gen_tasks.core.money import RATE_UNIT
from gen_tasks.core.splits import split_of
from gen_tasks.rulebooks.annual.days import MONTHS
from gen_tasks.rulebooks.annual.facts import UNLIMITED, Row
from gen_tasks.rulebooks.annual.oracle.payslip import WorkedSlip
from gen_tasks.rulebooks.annual.sampling.draft import Draft, Employee
from gen_tasks.rulebooks.annual.sampling.dry_run import DryRun

_RATE_STEP = 2_500


def open_rows(draft: Draft, second_from: int) -> tuple[Row, Row]:
    """Two rows with tax bands that suit the salaries, and as yet no limits."""
    draws, share = draft.draws, draft.share
    salaries = [person.salary for person in draft.asked]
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


def loosen(dry_run: DryRun) -> None:
    """Put each limit a little out of reach, so that its value does not reveal whether it binds."""
    share, slips = dry_run.draft.share, dry_run.slips(*MONTHS)
    peak = max(max(slip.lines.gross, slip.inputs.earnings.spans[-1][1]) for slip in slips)
    lowest = min(slip.lines.disposable for slip in slips if slip.month in dry_run.draft.runs)
    months = max(len(slip.inputs.earlier) + 1 for slip in slips)

    def yearly(line: str, percent_of_pay: int) -> int:
        reached = max(getattr(slip.ytd, line) for slip in slips) or months * peak * percent_of_pay // 100
        return share(12 * reached if months == 1 else reached, 106, 160)

    dry_run.set_rows(
        contribution_ceiling=yearly("contribution_base", 100),
        pension_year_cap=yearly("pension", 4),
        health_year_cap=yearly("health", 2),
        dues_month_cap=share(max(slip.lines.dues for slip in slips) or peak // 120, 105, 160, 50),
        taper_start=share(peak, 95, 130, 10_00),
        protected_floor=share(max(0, lowest), 35, 70),
    )
    _lower_budget(dry_run, min(share(max(90_000, *map(_claimed, slips)), 110, 190, 5_000), RATE_UNIT // 2))


def _claimed(slip: WorkedSlip) -> int:
    """The deductions as a rate of gross pay."""
    lines = slip.lines
    return RATE_UNIT * (lines.pension + lines.health + lines.dues) // max(1, lines.gross)


def _lower_budget(dry_run: DryRun, rate: int) -> None:
    policy = dry_run.case.policy
    dry_run.update(policy=policy._replace(deduction_budget_rate=min(rate, policy.deduction_budget_rate)))


def in_split(row: Row, split: str) -> Row:
    """Raise the allowance by the few LCR that put the row in this split."""
    while split_of(row.numbers) != split:
        row = row._replace(allowance=row.allowance + 1_00)
    return row


def _limit_yearly(dry_run: DryRun, line: str, limit: str) -> None:
    """Set a limit that the line's total reaches during a run, or that a new row puts below it."""
    draft, (first, second) = dry_run.draft, dry_run.case.rows
    if draft.runs[-1] - 2 <= second.first_month <= draft.runs[-1] and draft.draws.chance(50):
        slips = dry_run.slips(second.first_month)
        if reached := max((getattr(slip.inputs.prior, line) for slip in slips), default=0):
            lowered: dict[str, Any] = {limit: draft.share(reached, 90, 98)}
            dry_run.update(rows=(first, second._replace(**lowered)))
            return
    slip = max(dry_run.slips(draft.late_month()), key=lambda slip: getattr(slip.ytd, line))
    total = getattr(slip.inputs.prior, line) + draft.share(getattr(slip.lines, line), 20, 80)
    dry_run.set_rows(**{limit: total // 1_00 * 1_00})


def year_cap(dry_run: DryRun, _: Employee) -> None:
    line = dry_run.draft.draws.pick(("pension", "health"))
    _limit_yearly(dry_run, line, f"{line}_year_cap")


def ceiling(dry_run: DryRun, _: Employee) -> None:
    _limit_yearly(dry_run, "contribution_base", "contribution_ceiling")


def dues_cap(dry_run: DryRun, _: Employee) -> None:
    highest = max(slip.lines.dues for slip in dry_run.slips(*dry_run.draft.runs))
    dry_run.set_rows(dues_month_cap=dry_run.draft.share(highest, 80, 95, 50))


def budget(dry_run: DryRun, _: Employee) -> None:
    highest = max(map(_claimed, dry_run.slips(*dry_run.draft.runs)))
    _lower_budget(dry_run, dry_run.draft.share(highest, 70, 94, 5_000))


def taper(dry_run: DryRun, _: Employee) -> None:
    slips = dry_run.slips(dry_run.draft.late_month())
    highest_mean = max(slip.ytd.taxable_pay // (len(slip.inputs.earlier) + 1) for slip in slips)
    dry_run.set_rows(taper_start=dry_run.draft.share(highest_mean, 72, 94, 10_00))


def refund(dry_run: DryRun, _: Employee) -> None:
    """Cut the second row's rates, which begin in a run, until someone has paid too much tax."""
    first, second = dry_run.case.rows
    slips = dry_run.slips(second.first_month)
    paid = max(RATE_UNIT * slip.inputs.prior.tax // max(1, slip.ytd.tax) for slip in slips)
    factor = dry_run.draft.share(paid, 90, 98, 1)
    brackets = tuple(
        (threshold, max(1, rate * factor // RATE_UNIT // _RATE_STEP) * _RATE_STEP)
        for threshold, rate in second.brackets
    )
    dry_run.update(rows=(first, second._replace(brackets=brackets)))
