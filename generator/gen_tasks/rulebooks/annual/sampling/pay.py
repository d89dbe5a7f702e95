"""Mechanisms of pay and deductions. Each function adds the letters that bring one into play."""

from gen_tasks.rulebooks.annual.days import first_day, last_day
from gen_tasks.rulebooks.annual.facts import Contract, namesake_of
from gen_tasks.rulebooks.annual.letters import Election, LeavingNotice, NetBonus, Pool, Proposal
from gen_tasks.rulebooks.annual.sampling.draft import REGISTRAR, Draft, Employee


def leaving(draft: Draft, person: Employee) -> None:
    month = draft.runs[-1]
    if person.last_day < last_day(12):
        return
    person.last_day = max(first_day(month) + draft.draws.between(13, 18), person.contract.start_date + 7)
    signed = max(person.last_day - draft.draws.between(4, 30), person.contract.start_date + 1)
    header = draft.dated(REGISTRAR, signed, signed + draft.draws.below(4))
    draft.add(LeavingNotice(**header, employee=person.staff, last_day=person.last_day))


def leave(draft: Draft, person: Employee) -> None:
    month = draft.run_month()
    person.leave(month, draft.header(month, REGISTRAR))


def amendment(draft: Draft, person: Employee) -> None:
    month = draft.run_month()
    person.new_salary(month, person.approval(month))


def overtaken(draft: Draft, person: Employee) -> None:
    """A backdated amendment, signed after one that starts later."""
    month = draft.run_month()
    newer = person.new_salary(month, person.approval(month, room=10))
    person.new_salary(person.month_before(month), draft.after(newer, person.signer()))


def relative_rise(draft: Draft, person: Employee) -> None:
    month = draft.run_month()
    earlier = person.month_before(month)
    person.new_salary(earlier, person.approval(draft.draws.between(earlier, month)))
    header, start = person.approval(month), person.free_start(month)
    if draft.draws.chance(65):
        person.amend(header, start=start, rise_rate=draft.draws.between(15_000, 60_000, 2_500))
    else:
        person.amend(header, start=start, rise_amount=draft.draws.between(60_00, 320_00, 2_50))


def proposal(draft: Draft, person: Employee) -> None:
    month = draft.run_month()
    header, start = person.before_leaving(person.approval(month)), person.free_start(month)
    draft.add(Proposal(**header, employee=person.staff, monthly_salary=person.salary_on(start), start=start))


def _leaders(draft: Draft, person: Employee, most: int) -> list[Employee]:
    """People whom this person's salary may follow. All come earlier in one list, so pegs form no circle."""
    everyone = [draft.colleagues[0], *draft.asked]
    earlier = range(everyone.index(person))
    return [everyone[place] for place in sorted(draft.draws.shuffled(earlier)[:most])]


def _raise_soon_after(draft: Draft, person: Employee, day: int, month: int) -> None:
    start = day + draft.draws.between(3, 7)
    person.starts.append((start, start + 3))
    header = person.approval(draft.draws.between(month, min(month + 1, draft.runs[-1])))
    person.amend(header, start=start, monthly_salary=person.salary_on(start + 90))


def _early_start(person: Employee, month: int) -> int:
    start = first_day(month) + person.draws.below(8)
    person.starts.append((start, start + 12))
    return start


def peg(draft: Draft, person: Employee) -> None:
    """A chain of salaries, each pegged to the one before, and then a raise at its head."""
    month = draft.run_month()
    head, *followers = *_leaders(draft, person, draft.level.chain), person
    leader, leaders_salary, latest = head, head.salary, 0
    for follower in followers:
        start = _early_start(follower, month)
        salary = follower.salary_on(start)
        percent = 100 * salary // leaders_salary
        follower.amend(
            follower.approval(month), start=start, pegged_to=leader.staff, peg_rate=percent * 10_000
        )
        leader, leaders_salary, latest = follower, salary, max(latest, start)
    _raise_soon_after(draft, head, latest, month)


def match(draft: Draft, person: Employee) -> None:
    month = draft.run_month()
    leader = min(_leaders(draft, person, 8), key=lambda other: abs(other.salary - person.salary - 300_00))
    start = _early_start(person, month)
    person.amend(person.approval(month), start=start, same_as=leader.staff)
    _raise_soon_after(draft, leader, start, month)


def namesake(draft: Draft, person: Employee) -> None:
    """A colleague with a similar name and number, who has letters of their own."""
    salary = draft.share(person.salary, 88, 112, 5_00)
    started = first_day(1) - draft.draws.between(30, 2500)
    contract = Contract(draft.ref(), namesake_of(person.staff), started, salary)
    other = Employee(draft, contract, person.officers)
    draft.colleagues.append(other)
    for add in draft.draws.shuffled((amendment, bonus, leave))[:2]:
        add(draft, other)


def bonus(draft: Draft, person: Employee) -> None:
    month = draft.run_month()
    person.bonus(month, person.approval(month))


def pool(draft: Draft, person: Employee) -> None:
    """A pool over a period in which one member took leave, perhaps reported late."""
    draws, month = draft.draws, draft.run_month()
    others = [other for other in (*draft.asked, draft.colleagues[0]) if other is not person]
    members = draws.shuffled([person, *draws.shuffled(others)[: draws.between(2, 2 + draft.level.chain)]])
    absent = draws.pick(members)
    begins = absent.month_before(month)
    absent.leave(begins, draft.header(draws.between(begins, draft.runs[-1]), REGISTRAR))
    header, staff = person.approval(month), tuple(member.staff for member in members)
    amount = draws.between(1500_00, 7000_00, 50_00)
    first, last = first_day(begins), last_day(max(begins, month - 1))
    draft.add(Pool(**header, members=staff, amount=amount, month=month, first_day=first, last_day=last))


def net_bonus(draft: Draft, person: Employee) -> None:
    month = draft.run_month()
    header = person.approval(min(month + draft.draws.below(2), draft.runs[-1]))
    amount = draft.draws.between(300_00, 1500_00, 25_00)
    draft.add(NetBonus(**header, employee=person.staff, amount=amount, month=month))


def _elect(draft: Draft, person: Employee, month: int, weight: int = 1) -> None:
    header = person.before_leaving(draft.header(month, person.staff))
    terms = {
        "pension_rate": draft.draws.between(30_000, 65_000, 2_500) + (weight - 1) * 70_000,
        "health_amount": draft.share(person.salary, 2 * weight, 3 * weight, 5),
        "dues_rate": draft.draws.between(5_000, 15_000, 500),
    }
    draft.add(Election(**header, employee=person.staff, first_month=month, **terms))
    person.has_election = True


def deductions(draft: Draft, person: Employee) -> None:
    if not person.has_election:
        _elect(draft, person, person.first_month)


def new_election(draft: Draft, person: Employee) -> None:
    deductions(draft, person)
    _elect(draft, person, max(person.first_month + 1, person.recent_month()))
    if last_day(draft.runs[-1]) < person.last_day and draft.draws.chance(30):
        header = draft.header(draft.runs[-1], person.staff)
        terms = {"pension_rate": 70_000, "dues_rate": draft.draws.between(5_000, 15_000, 500)}
        terms["health_amount"] = draft.share(person.salary, 2, 3, 5)
        draft.add(Election(**header, employee=person.staff, first_month=draft.runs[-1] + 1, **terms))


def heavy_election(draft: Draft, person: Employee) -> None:
    """Claims far above anyone else's, so that a budget can bind on them alone."""
    if person.first_month < draft.runs[-1]:
        deductions(draft, person)
    _elect(draft, person, draft.late_month(), weight=2)


def settled_event(draft: Draft, person: Employee, month: int) -> None:
    """A leave, raise or bonus that an earlier payslip has already paid correctly."""
    if draft.draws.chance(30):
        person.leave(month, draft.header(month, REGISTRAR))
    else:
        add = person.new_salary if draft.draws.chance(40) else person.bonus
        add(month, person.approval(month))
