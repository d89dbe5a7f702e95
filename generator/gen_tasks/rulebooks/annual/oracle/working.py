"""The worked solution: what each run makes of the letters, and then its sums."""

from collections.abc import Iterator

from gen_tasks.core.money import format_money as money
from gen_tasks.rulebooks.annual import letters as kinds
from gen_tasks.rulebooks.annual.days import format_day, format_month
from gen_tasks.rulebooks.annual.facts import Case
from gen_tasks.rulebooks.annual.letters import BONUS, Amendment, Letter, Proposal, Revocation, Timesheet
from gen_tasks.rulebooks.annual.oracle.arithmetic import Sum, sums_by_run
from gen_tasks.rulebooks.annual.oracle.blockers import REASONS
from gen_tasks.rulebooks.annual.oracle.earnings import RunView
from gen_tasks.rulebooks.annual.oracle.payslip import LCR, PayslipRules, WorkedSlip
from gen_tasks.rulebooks.annual.oracle.replay import outcome, views_of
from gen_tasks.rulebooks.base import Step


def programs(case: Case) -> list[str]:
    """One for each payslip. A clarification needs none."""
    slips, blocker = outcome(case)
    runs = [] if blocker else sums_by_run(case, slips)
    return ["\n".join(f"{one.name} = {one.expression}" for one in sums) for run in runs for _, sums in run]


def explain(case: Case) -> list[Step]:
    runs, blocker = outcome(case)
    if blocker:
        found = ", ".join(blocker.documents or blocker.months)
        cause = REASONS[blocker.reason_code].partition(". ")[0]
        stop = f"The run for {format_month(blocker.month)} stops at {blocker.reason_code}."
        return [Step("A15", f"{stop} {cause}: {found}.")]
    people = ", ".join(f"{staff} is {name}" for staff, name in sorted(case.names.items()))
    steps = [Step("A1", f"By the contracts, {people}.")] if people else []
    steps.append(Step("A15", "Nothing blocks."))
    said: dict[str, Step | None] = {}
    for view, payslips in zip(views_of(case), sums_by_run(case, runs), strict=True):
        month, cut_off = format_month(view.month), format_day(view.cut_off)
        steps.append(Step("A1", f"The run for {month} has its cut-off on {cut_off}."))
        steps += _changed_verdicts(view, said)
        for slip, sums in payslips:
            steps += [_step(slip, one) for one in sums if one.expression != "0"]
    return steps


def _step(slip: WorkedSlip, one: Sum) -> Step:
    text = f"{one.name} = {one.expression}"
    if one.value is not None and money(one.value) != one.expression:
        text += f" = {money(one.value)}"
    if one.name == "gross_up":
        pay_with = PayslipRules().pay_with
        without, short = (pay_with(slip.inputs, g).lines.net_pay for g in (0, slip.lines.gross_up - LCR))
        goal = f"{money(without)} + {money(slip.inputs.net_bonus)}"
        text += f", the least that lifts net pay to {goal}. One LCR less gives {money(short)}"
    return Step(one.clause, f"{slip.inputs.employee} {format_month(slip.month)}: {text}")


def _changed_verdicts(view: RunView, said: dict[str, Step | None]) -> Iterator[Step]:
    """A line for each letter that this run treats differently from the run before."""
    for letter in sorted(view.case.letters, key=lambda letter: (letter.signed, letter.ref)):
        step = _verdict(letter, view) if letter.signed <= view.cut_off else None
        if step != said.get(letter.ref):
            yield step or Step("A3", f"{letter.ref} now has effect as written.")
            said[letter.ref] = step


def _verdict(letter: Letter, view: RunView) -> Step | None:
    """None for a letter that simply does what it says."""
    ref = letter.ref
    if letter.received > view.cut_off:
        return Step("A3", f"{ref} is not known: it was received on {format_day(letter.received)}.")
    if isinstance(letter, Proposal):
        return Step("A1", f"{ref} only suggests a salary, and does nothing.")
    if not view.admits(letter):
        return Step("A3", f"{ref} is not admitted: {letter.signer} had no power to sign it.")
    if revocations := view.standing(Revocation, ref):
        return Step("A3", f"{ref} is revoked by {revocations[0].ref}.")
    read = view.corrected(letter)
    if isinstance(read, Amendment):
        return _amendment_verdict(read, view, "" if read == letter else ", as corrected,")
    if isinstance(read, (kinds.Bonus, kinds.Pool, kinds.NetBonus)) and not view.within_limit(read):
        return _over_limit(read, read.amount, view.limit_for(read, BONUS))
    if isinstance(read, Timesheet):
        latest = view.timesheets(read.employee)[read.month].ref
        return None if latest == ref else Step("A7", f"{ref} is replaced by {latest}.")
    changed = [term for term, value in vars(read).items() if value != getattr(letter, term)]
    return Step("A3", f"{ref} is read with its {' and '.join(changed)} corrected.") if changed else None


def _amendment_verdict(amendment: Amendment, view: RunView, aside: str) -> Step:
    rulings = view.timeline(amendment.employee).rulings
    ruling = next(ruling for ruling in rulings if ruling.amendment.ref == amendment.ref)
    if not ruling.effective:
        return _over_limit(amendment, ruling.salary, ruling.limit)
    salary, start = money(ruling.salary), format_day(ruling.start)
    text = f"{amendment.ref}{aside} gives {amendment.employee} {salary} from {start}"
    if amendment.pegged_to:
        text += f", and then follows {amendment.pegged_to}"
    return Step("A5", f"{text}.")


def _over_limit(letter: Letter, figure: int, limit: int) -> Step:
    held = f"the limit of {letter.signer} on {format_day(letter.signed)} was {money(limit)}"
    return Step("A4", f"{letter.ref} is not effective: it is for {money(figure)}, and {held}.")
