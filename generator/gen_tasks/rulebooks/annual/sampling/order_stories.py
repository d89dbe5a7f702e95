"""Court orders, sized from the disposable pay that a rehearsal shows."""

from gen_tasks.core.money import RATE_UNIT
from gen_tasks.rulebooks.annual.letters import Order, Receipt
from gen_tasks.rulebooks.annual.sampling import limits
from gen_tasks.rulebooks.annual.sampling.draft import COURT, Person
from gen_tasks.rulebooks.annual.sampling.rehearsal import Rehearsal

# With these, orders leave enough of each further LCR for a net bonus to be reached.
_MOST_ORDERS = 4
_RATES = (60_000, 160_000, 5_000)


def _order(
    rehearsal: Rehearsal, person: Person, first: int, ends: int = 0, ahead: bool = False
) -> Order | None:
    """An order that is paid off in the month `ends`, or else outlasts the runs."""
    draft, draws = rehearsal.draft, rehearsal.draft.draws
    if len(person.priorities) == _MOST_ORDERS:
        return None
    # Priorities spread out from the middle, so there is always room for one ahead of the rest.
    priority = (
        min(person.priorities) - 1 if ahead else max(person.priorities, default=draws.between(3, 4)) + 1
    )
    person.priorities.append(priority)
    rate = draws.between(*_RATES)
    slips = [slip for slip in rehearsal.year(person) if first <= slip.month <= (ends or 12)]
    takes = [rate * max(0, slip.lines.disposable) // RATE_UNIT for slip in slips]
    total = sum(takes[:-1]) + draft.share(takes[-1], *((20, 80) if ends else (250, 900)), 5)
    stamp = draft.stamp(first, COURT, room=0 if ahead else 12)
    return draft.add(
        Order(**stamp, employee=person.staff, total=total, rate=rate, priority=priority, first_month=first)
    )


def order(rehearsal: Rehearsal, person: Person) -> None:
    _order(rehearsal, person, rehearsal.draft.recent_month(person))


def order_balance(rehearsal: Rehearsal, person: Person) -> None:
    draft = rehearsal.draft
    ends = draft.run_month()
    if ends > person.first_month + 1 and draft.draws.chance(20):
        ends -= 1  # perhaps before the first run, which must then list it as paid off
    _order(rehearsal, person, draft.month_before(person, ends), ends)


def direct_payment(rehearsal: Rehearsal, person: Person) -> None:
    draft = rehearsal.draft
    if debt := _order(rehearsal, person, rehearsal.draft.recent_month(person)):
        draft.add(
            Receipt(**draft.after(debt, COURT), target=debt.ref, amount=draft.share(debt.total, 10, 45))
        )


def floor(rehearsal: Rehearsal, person: Person) -> None:
    if not person.priorities:
        order(rehearsal, person)
    limits.floor(rehearsal, person)


def priority(rehearsal: Rehearsal, person: Person) -> None:
    """The newer of two orders ranks first, and the floor leaves too little for both."""
    draft = rehearsal.draft
    month = draft.late_month()
    _order(rehearsal, person, draft.month_before(person, month))
    _order(rehearsal, person, month, ahead=True)
    limits.floor(rehearsal, person)
