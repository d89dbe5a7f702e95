"""A case under construction, and the means by which stories add people and letters to it."""

from dataclasses import dataclass, field
from typing import Any, TypedDict

from gen_tasks.core.draws import Draws
from gen_tasks.rulebooks.annual.days import MONTHS, first_day, last_day
from gen_tasks.rulebooks.annual.facts import Contract, LetterT
from gen_tasks.rulebooks.annual.letters import Amendment, Bonus, Leave, Letter
from gen_tasks.rulebooks.annual.sampling.levels import Level

# People stay abstract until they are rendered.
DIRECTOR, REGISTRAR, COURT = "director", "registrar", "court"


class Stamp(TypedDict):
    ref: str
    signer: str
    signed: int
    received: int


@dataclass
class Person:
    contract: Contract
    last_day: int = last_day(12)
    officers: list[str] = field(default_factory=list)  # the department's, from the top down
    starts: list[tuple[int, int]] = field(default_factory=list)  # stretches that amendments govern
    signed: set[int] = field(default_factory=set)  # the dates of amendments, which must not tie
    leave: list[tuple[int, int]] = field(default_factory=list)
    priorities: list[int] = field(default_factory=list)
    has_election: bool = False

    @property
    def staff(self) -> str:
        return self.contract.employee

    @property
    def first_month(self) -> int:
        return self.contract.first_month

    def before_leaving(self, stamp: Stamp) -> Stamp:
        """Nobody is given a raise, or chooses a pension, after they have left."""
        return {**stamp, "signed": min(stamp["signed"], self.last_day)}

    def days_in(self, month: int) -> tuple[int, int]:
        return max(first_day(month), self.contract.start_date), min(last_day(month), self.last_day)


class Draft:
    def __init__(self, draws: Draws, level: Level, runs: range) -> None:
        self.draws = draws
        self.level = level
        self.runs = runs
        self.cut_offs = [first_day(1)] + [first_day(month) + draws.between(23, 26) for month in MONTHS]
        self.asked: list[Person] = []
        self.colleagues: list[Person] = []
        self.letters: list[Letter] = []
        self._numbers: set[int] = set()
        self._officers = 0

    # Names

    def _fresh(self, low: int, high: int) -> int:
        while (number := self.draws.between(low, high)) in self._numbers:
            pass
        self._numbers.add(number)
        return number

    def ref(self) -> str:
        return f"D-{self._fresh(10_000, 99_999)}"

    def staff_number(self) -> str:
        """No two share their first digits, and the last two differ, so each has room for a namesake."""
        tens = self.draws.below(10)
        return f"E{self._fresh(100, 999)}{tens}{(tens + self.draws.between(1, 9)) % 10}"

    def officer(self) -> str:
        self._officers += 1
        return f"officer {self._officers}"

    def signer(self, person: Person) -> str:
        """Someone who can ordinarily sign for this person's salary and bonuses."""
        if not person.officers or self.draws.chance(15):
            return DIRECTOR
        return person.officers[-1] if self.draws.chance(60) else self.draws.pick(person.officers)

    # Dates

    def run_month(self) -> int:
        return self.draws.pick(self.runs)

    def late_month(self) -> int:
        return self.draws.pick(self.runs[-1 - len(self.runs) // 3 :])

    def recent_month(self, person: Person) -> int:
        """A run's month, or one shortly before the first."""
        return self.draws.between(max(person.first_month, self.runs[0] - 2), self.runs[-1])

    def month_before(self, person: Person, month: int) -> int:
        return max(person.first_month, month - self.draws.pick((1, 1, 2, 2, 3, 4)))

    def stamp(self, month: int, signer: str, room: int = 0) -> Stamp:
        """For a letter that this month's run is the first to know, with `room` days to spare."""
        latest = self.cut_offs[month] - room
        received = self.draws.between(min(latest, self.cut_offs[month - 1] + 1), latest)
        return self.dated(
            signer, received - self.draws.below(6), latest if self.draws.chance(5) else received
        )

    def dated(self, signer: str, signed: int, received: int) -> Stamp:
        return {"ref": self.ref(), "signer": signer, "signed": signed, "received": received}

    def after(self, letter: Letter, signer: str, to_come: int = 0) -> Stamp:
        """For a letter that follows another. The last of a series, with none `to_come`, is news to a run."""
        earliest = max(letter.received, letter.signed + 1)
        if not to_come:
            earliest = max(earliest, self.cut_offs[self.runs[0] - 1] + 1)
        spare = max(0, self.cut_offs[self.runs[-1]] - earliest - to_come)
        received = earliest + self.draws.between(0, min(spare // (to_come + 1), 70))
        return self.dated(signer, max(letter.signed + 1, received - self.draws.below(6)), received)

    def free_start(self, person: Person, month: int, days: int = 3) -> int:
        """A day within the month from which an amendment can govern for some days, if one can be found."""
        first, last = person.days_in(month)
        for _ in range(8):
            start = self.draws.between(first + 1, max(first + 1, last - 3))
            if all(
                start + days <= begins or start > ends for begins, ends in (*person.starts, *person.leave)
            ):
                break
        person.starts.append((start, start + days - 1))
        return start

    # Amounts

    def share(self, amount: int, low: int, high: int, step: int = 1_00) -> int:
        """From `low` to `high` per cent of an amount, in steps."""
        return max(step, amount * self.draws.between(10 * low, 10 * high) // 1000 // step * step)

    def salary_on(self, person: Person, day: int) -> int:
        """A new salary that is plausible by that day: they creep up over the year."""
        salary = person.contract.monthly_salary
        elapsed = day - max(first_day(1), person.contract.start_date)
        return self.share(salary + salary * elapsed // 1800, 103, 106, self.draws.pick((1, 50, 5_00)))

    # Letters

    def add(self, letter: LetterT) -> LetterT:
        self.letters.append(letter)
        return letter

    def amend(self, person: Person, stamp: Stamp, **terms: Any) -> Amendment:
        stamp = person.before_leaving(stamp)
        while stamp["signed"] in person.signed:
            stamp["signed"] -= 1
        person.signed.add(stamp["signed"])
        return self.add(Amendment(**stamp, employee=person.staff, **terms))

    def new_salary(self, person: Person, month: int, stamp: Stamp) -> Amendment:
        start = self.free_start(person, month)
        return self.amend(person, stamp, start=start, monthly_salary=self.salary_on(person, start))

    def bonus(self, person: Person, month: int, stamp: Stamp, low: int = 6, high: int = 30) -> Bonus:
        amount = self.share(person.contract.monthly_salary, low, high, self.draws.pick((5, 10_00)))
        return self.add(Bonus(**stamp, employee=person.staff, amount=amount, month=month))

    def leave(self, person: Person, month: int, stamp: Stamp, shortest: int = 3, longest: int = 7) -> Leave:
        first, last = person.days_in(month)
        days = min(self.draws.between(shortest, longest), (last - first + 1) // 2)
        begins = self.draws.between(first + 1, last - days + 1)
        person.leave.append((begins, begins + days - 1))
        return self.add(Leave(**stamp, employee=person.staff, first_day=begins, last_day=begins + days - 1))
