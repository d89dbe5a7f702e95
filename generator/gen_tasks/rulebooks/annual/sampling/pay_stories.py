"""Stories about pay and deductions. A story adds the letters that bring one mechanism into play."""

from gen_tasks.rulebooks.annual.days import first_day, last_day
from gen_tasks.rulebooks.annual.facts import Contract, namesake_of
from gen_tasks.rulebooks.annual.letters import Election, LeavingNotice, NetBonus, Pool, Proposal
from gen_tasks.rulebooks.annual.sampling.draft import REGISTRAR, Draft, Person


def leaving(draft: Draft, person: Person) -> None:
    month = draft.runs[-1]
    if person.last_day < last_day(12):
        return
    person.last_day = max(first_day(month) + draft.draws.between(13, 18), person.contract.start_date + 7)
    signed = max(person.last_day - draft.draws.between(4, 30), person.contract.start_date + 1)
    stamp = draft.dated(REGISTRAR, signed, signed + draft.draws.below(4))
    draft.add(LeavingNotice(**stamp, employee=person.staff, last_day=person.last_day))


def leave(draft: Draft, person: Person) -> None:
    month = draft.run_month()
    draft.leave(person, month, draft.stamp(month, REGISTRAR))


def amendment(draft: Draft, person: Person) -> None:
    month = draft.run_month()
    draft.new_salary(person, month, draft.stamp(month, draft.signer(person)))


def overtaken(draft: Draft, person: Person) -> None:
    """A backdated amendment, signed after one that starts later."""
    month = draft.run_month()
    newer = draft.new_salary(person, month, draft.stamp(month, draft.signer(person), room=10))
    draft.new_salary(person, draft.month_before(person, month), draft.after(newer, draft.signer(person)))


def relative_rise(draft: Draft, person: Person) -> None:
    month = draft.run_month()
    earlier = draft.month_before(person, month)
    draft.new_salary(person, earlier, draft.stamp(draft.draws.between(earlier, month), draft.signer(person)))
    stamp, start = draft.stamp(month, draft.signer(person)), draft.free_start(person, month)
    if draft.draws.chance(65):
        draft.amend(person, stamp, start=start, rise_rate=draft.draws.between(15_000, 60_000, 2_500))
    else:
        draft.amend(person, stamp, start=start, rise_amount=draft.draws.between(60_00, 320_00, 2_50))


def proposal(draft: Draft, person: Person) -> None:
    month = draft.run_month()
    stamp, start = draft.stamp(month, draft.signer(person)), draft.free_start(person, month)
    salary = draft.salary_on(person, start)
    draft.add(
        Proposal(**person.before_leaving(stamp), employee=person.staff, monthly_salary=salary, start=start)
    )


def _leaders(draft: Draft, person: Person, most: int) -> list[Person]:
    """People whose salary this person's may rest on. All come earlier in one list, so no peg goes round."""
    everyone = [draft.colleagues[0], *draft.asked]
    earlier = everyone[: next(place for place, other in enumerate(everyone) if other is person)]
    places = sorted(draft.draws.shuffled(range(len(earlier)))[:most])
    return [earlier[place] for place in places]


def _raise_soon_after(draft: Draft, person: Person, day: int, month: int) -> None:
    start = day + draft.draws.between(3, 7)
    person.starts.append((start, start + 3))
    stamp = draft.stamp(draft.draws.between(month, min(month + 1, draft.runs[-1])), draft.signer(person))
    draft.amend(person, stamp, start=start, monthly_salary=draft.salary_on(person, start + 90))


def _early_start(draft: Draft, person: Person, month: int) -> int:
    start = first_day(month) + draft.draws.below(8)
    person.starts.append((start, start + 12))
    return start


def peg(draft: Draft, person: Person) -> None:
    """A chain of salaries, each pegged to the one before, and then a raise at its head."""
    month = draft.run_month()
    head, *followers = [*_leaders(draft, person, draft.level.chain), person]
    leader, leaders_salary, latest = head, head.contract.monthly_salary, 0
    for follower in followers:
        start = _early_start(draft, follower, month)
        salary = draft.salary_on(follower, start)
        percent = 100 * salary // leaders_salary
        stamp = draft.stamp(month, draft.signer(follower))
        draft.amend(follower, stamp, start=start, pegged_to=leader.staff, peg_rate=percent * 10_000)
        leader, leaders_salary, latest = follower, salary, max(latest, start)
    _raise_soon_after(draft, head, latest, month)


def match(draft: Draft, person: Person) -> None:
    month, own = draft.run_month(), person.contract.monthly_salary
    leader = min(
        _leaders(draft, person, 8), key=lambda other: abs(other.contract.monthly_salary - own - 300_00)
    )
    start = _early_start(draft, person, month)
    draft.amend(person, draft.stamp(month, draft.signer(person)), start=start, same_as=leader.staff)
    _raise_soon_after(draft, leader, start, month)


def namesake(draft: Draft, person: Person) -> None:
    """A colleague with a similar name and number, who has letters of their own."""
    salary = draft.share(person.contract.monthly_salary, 88, 112, 5_00)
    started = first_day(1) - draft.draws.between(30, 2500)
    other = Person(
        Contract(draft.ref(), namesake_of(person.staff), started, salary), officers=person.officers
    )
    draft.colleagues.append(other)
    for story in draft.draws.shuffled((amendment, bonus, leave))[:2]:
        story(draft, other)


def bonus(draft: Draft, person: Person) -> None:
    month = draft.run_month()
    draft.bonus(person, month, draft.stamp(month, draft.signer(person)))


def pool(draft: Draft, person: Person) -> None:
    """A pool over a period in which one member took leave, perhaps reported late."""
    draws, month = draft.draws, draft.run_month()
    others = [other for other in (*draft.asked, draft.colleagues[0]) if other is not person]
    members = draws.shuffled([person, *draws.shuffled(others)[: draws.between(2, 2 + draft.level.chain)]])
    absent = draws.pick(members)
    begins = draft.month_before(absent, month)
    draft.leave(absent, begins, draft.stamp(draws.between(begins, draft.runs[-1]), REGISTRAR))
    draft.add(
        Pool(
            **draft.stamp(month, draft.signer(person)),
            members=tuple(member.staff for member in members),
            amount=draws.between(1500_00, 7000_00, 50_00),
            month=month,
            first_day=first_day(begins),
            last_day=last_day(max(begins, month - 1)),
        )
    )


def net_bonus(draft: Draft, person: Person) -> None:
    month = draft.run_month()
    stamp = draft.stamp(min(month + draft.draws.below(2), draft.runs[-1]), draft.signer(person))
    amount = draft.draws.between(300_00, 1500_00, 25_00)
    draft.add(NetBonus(**stamp, employee=person.staff, amount=amount, month=month))


def _elect(draft: Draft, person: Person, month: int, weight: int = 1) -> None:
    draws = draft.draws
    draft.add(
        Election(
            **person.before_leaving(draft.stamp(month, person.staff)),
            employee=person.staff,
            first_month=month,
            pension_rate=draws.between(30_000, 65_000, 2_500) + (weight - 1) * 70_000,
            health_amount=draft.share(person.contract.monthly_salary, 2 * weight, 3 * weight, 5),
            dues_rate=draws.between(5_000, 15_000, 500),
        )
    )


def deductions(draft: Draft, person: Person) -> None:
    if not person.has_election:
        person.has_election = True
        _elect(draft, person, person.first_month)


def new_election(draft: Draft, person: Person) -> None:
    deductions(draft, person)
    _elect(draft, person, max(person.first_month + 1, draft.recent_month(person)))
    if last_day(draft.runs[-1]) < person.last_day and draft.draws.chance(30):
        stamp = draft.stamp(draft.runs[-1], person.staff)
        rates = {"pension_rate": 70_000, "dues_rate": draft.draws.between(5_000, 15_000, 500)}
        health = draft.share(person.contract.monthly_salary, 2, 3, 5)
        draft.add(
            Election(
                **stamp, employee=person.staff, first_month=draft.runs[-1] + 1, health_amount=health, **rates
            )
        )


def heavy_election(draft: Draft, person: Person) -> None:
    """Claims far above anyone else's, so that a budget can bind on them alone."""
    if person.first_month < draft.runs[-1]:
        deductions(draft, person)
    person.has_election = True
    _elect(draft, person, draft.late_month(), weight=2)


def past(draft: Draft, person: Person, month: int) -> None:
    """Something that an earlier payslip has already dealt with rightly."""
    if draft.draws.chance(30):
        draft.leave(person, month, draft.stamp(month, REGISTRAR))
    else:
        add = draft.new_salary if draft.draws.chance(40) else draft.bonus
        add(person, month, draft.stamp(month, draft.signer(person)))
