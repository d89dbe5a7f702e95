"""Court orders, sized from the disposable pay that the dry run shows."""

from gen_tasks.core.money import RATE_UNIT
from gen_tasks.rulebooks.annual.letters import Order, Receipt
from gen_tasks.rulebooks.annual.sampling.draft import COURT, Employee
from gen_tasks.rulebooks.annual.sampling.dry_run import DryRun

# With no more orders than this, enough of each extra LCR is left to reach a net bonus.
_MOST_ORDERS = 4


def _order(dry_run: DryRun, person: Employee, first: int, ends: int = 0, ahead: bool = False) -> Order | None:
    """An order that is paid off in the month `ends`, or else outlasts the runs."""
    draft, draws, used = dry_run.draft, dry_run.draft.draws, person.priorities
    if len(used) == _MOST_ORDERS:
        return None
    # Priorities spread out from the middle, so there is always room for one ahead of the rest.
    used.append(min(used) - 1 if ahead else max(used, default=draws.between(3, 4)) + 1)
    rate = draws.between(60_000, 160_000, 5_000)
    slips = [slip for slip in dry_run.year(person) if first <= slip.month <= (ends or 12)]
    takes = [rate * max(0, slip.lines.disposable) // RATE_UNIT for slip in slips]
    total = sum(takes[:-1]) + draft.share(takes[-1], *((20, 80) if ends else (250, 900)), 5)
    header = draft.header(first, COURT, room=0 if ahead else 12)
    debt = Order(
        **header, employee=person.staff, total=total, rate=rate, priority=used[-1], first_month=first
    )
    return draft.add(debt)


def order(dry_run: DryRun, person: Employee) -> None:
    _order(dry_run, person, person.recent_month())


def order_balance(dry_run: DryRun, person: Employee) -> None:
    ends = dry_run.draft.run_month()
    if ends > person.first_month + 1 and person.draws.chance(20):
        ends -= 1  # perhaps before the first run, which must then list it as paid off
    _order(dry_run, person, person.month_before(ends), ends)


def direct_payment(dry_run: DryRun, person: Employee) -> None:
    draft = dry_run.draft
    if debt := _order(dry_run, person, person.recent_month()):
        header = draft.after(debt, COURT)
        draft.add(Receipt(**header, target=debt.ref, amount=draft.share(debt.total, 10, 45)))


def floor(dry_run: DryRun, person: Employee) -> None:
    """Raise the protected floor until it holds back part of an order."""
    if not person.priorities:
        order(dry_run, person)
    dry_run.update()
    garnished = [slip.lines for slip in dry_run.slips(*dry_run.draft.runs) if slip.lines.garnished]
    if garnished:
        lowest = min(garnished, key=lambda lines: lines.net_pay)
        protected = lowest.net_pay + dry_run.draft.share(lowest.garnished, 20, 75)
        dry_run.set_rows(protected_floor=protected // 1_00 * 1_00)


def priority(dry_run: DryRun, person: Employee) -> None:
    """The newer of two orders ranks first, and the floor leaves too little for both."""
    month = dry_run.draft.late_month()
    _order(dry_run, person, person.month_before(month))
    _order(dry_run, person, month, ahead=True)
    floor(dry_run, person)
