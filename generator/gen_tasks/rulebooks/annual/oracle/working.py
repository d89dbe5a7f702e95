"""The worked solution: what each run makes of the letters, and then its sums."""

from collections.abc import Iterator

from gen_tasks.core.money import format_money as money
from gen_tasks.rulebooks.annual.days import format_day, format_month
from gen_tasks.rulebooks.annual.facts import Case, Run
from gen_tasks.rulebooks.annual.letters import (
    BONUS,
    Amendment,
    Bonus,
    Letter,
    NetBonus,
    Pool,
    Proposal,
    Revocation,
    Timesheet,
)
from gen_tasks.rulebooks.annual.oracle.arithmetic import Sum, sums_by_run
from gen_tasks.rulebooks.annual.oracle.blockers import REASONS
from gen_tasks.rulebooks.annual.oracle.earnings import Desk
from gen_tasks.rulebooks.annual.oracle.payslip import LCR, Slip, pay_with
from gen_tasks.rulebooks.annual.oracle.replay import desks_of, outcome
from gen_tasks.rulebooks.base import Step


def programs(case: Case) -> list[str]:
    """One for each payslip. A clarification needs none."""
    result = outcome(case)
    runs = [] if result.blocker else sums_by_run(case, result.runs)
    return ["\n".join(f"{one.name} = {one.expression}" for one in sums) for run in runs for _, sums in run]


def explain(case: Case) -> list[Step]:
    result = outcome(case)
    if blocker := result.blocker:
        found = ", ".join(blocker.documents or blocker.months)
        cause = REASONS[blocker.reason_code].advice.partition(". ")[0]
        stop = f"The run for {format_month(blocker.month)} stops at {blocker.reason_code}."
        return [Step("A15", f"{stop} {cause}: {found}.")]
    people = ", ".join(f"{staff} is {name}" for staff, name in sorted(case.names.items()))
    steps = [Step("A1", f"By the contracts, {people}.")] if people else []
    steps.append(Step("A15", "Nothing blocks."))
    said: dict[str, Step | None] = {}
    for run, desk, payslips in zip(case.runs, desks_of(case), sums_by_run(case, result.runs), strict=True):
        steps.append(
            Step("A1", f"The run for {format_month(run.month)} has its cut-off on {format_day(run.cut_off)}.")
        )
        steps += _news(case, run, desk, said)
        for slip, sums in payslips:
            steps += [_step(slip, one) for one in sums if one.expression != "0"]
    return steps


def _step(slip: Slip, one: Sum) -> Step:
    text = f"{one.name} = {one.expression}"
    if one.value is not None and money(one.value) != one.expression:
        text += f" = {money(one.value)}"
    if one.name == "gross_up":
        without, short = (
            pay_with(slip.inputs, sum_).lines.net_pay for sum_ in (0, slip.lines.gross_up - LCR)
        )
        goal = f"{money(without)} + {money(slip.inputs.net_bonus)}"
        text += f", the least that lifts net pay to {goal}. One LCR less gives {money(short)}"
    return Step(one.clause, f"{slip.inputs.employee} {format_month(slip.month)}: {text}")


def _news(case: Case, run: Run, desk: Desk, said: dict[str, Step | None]) -> Iterator[Step]:
    """A line for each letter of which this run thinks otherwise than the one before."""
    for letter in sorted(case.letters, key=lambda letter: (letter.signed, letter.ref)):
        step = _verdict(letter, desk) if letter.signed <= run.cut_off else None
        if step != said.get(letter.ref):
            yield step or Step("A3", f"{letter.ref} now has effect as written.")
            said[letter.ref] = step


def _verdict(letter: Letter, desk: Desk) -> Step | None:
    """None for a letter that simply does what it says."""
    authority, ref = desk.authority, letter.ref
    if letter.received > authority.cut_off:
        return Step("A3", f"{ref} is not known: it was received on {format_day(letter.received)}.")
    if isinstance(letter, Proposal):
        return Step("A1", f"{ref} only suggests a salary, and does nothing.")
    if not authority.admits(letter):
        return Step("A3", f"{ref} is not admitted: {letter.signer} had no power to sign it.")
    if revocations := authority.standing(Revocation, ref):
        return Step("A3", f"{ref} is revoked by {revocations[0].ref}.")
    read = authority.corrected(letter)
    if isinstance(read, Amendment):
        return _amendment_verdict(read, desk, "" if read == letter else ", as corrected,")
    if isinstance(read, (Bonus, Pool, NetBonus)) and not desk.within_limit(read):
        return _over_limit(read, read.amount, authority.limit_for(read, BONUS))
    if (
        isinstance(read, Timesheet)
        and (latest := desk.person(read.employee).timesheets[read.month]).ref != ref
    ):
        return Step("A7", f"{ref} is replaced by {latest.ref}.")
    changed = [term for term, value in vars(read).items() if value != getattr(letter, term)]
    return Step("A3", f"{ref} is read with its {' and '.join(changed)} corrected.") if changed else None


def _amendment_verdict(amendment: Amendment, desk: Desk, aside: str) -> Step:
    rulings = desk.salaries.of(amendment.employee).rulings
    ruling = next(ruling for ruling in rulings if ruling.amendment.ref == amendment.ref)
    if not ruling.effective:
        return _over_limit(amendment, ruling.salary, ruling.limit)
    salary, start = money(ruling.salary), format_day(ruling.start)
    text = f"{amendment.ref}{aside} gives {amendment.employee} {salary} from {start}"
    if amendment.pegged_to:
        text += f", and then follows {amendment.pegged_to}"
    return Step("A5", f"{text}.")


def _over_limit(letter: Letter, figure: int, limit: int) -> Step:
    return Step(
        "A4",
        f"{letter.ref} is not effective: it is for {money(figure)}, "
        f"and the limit of {letter.signer} on {format_day(letter.signed)} was {money(limit)}.",
    )
