"""A case under construction, with helpers that add people and letters to it."""

from typing import Any, TypedDict

from gen_tasks.core.draws import Draws
from gen_tasks.rulebooks.annual.days import MONTHS, first_day, last_day
from gen_tasks.rulebooks.annual.facts import Contract, LetterT
from gen_tasks.rulebooks.annual.letters import Amendment, Bonus, Correction, Leave, Letter, Revocation
from gen_tasks.rulebooks.annual.sampling.levels import Level

# These stand for names, which are drawn only when the case is rendered.
DIRECTOR, REGISTRAR, COURT = "director", "registrar", "court"


class Header(TypedDict):
    ref: str
    signer: str
    signed: int
    received: int


class Draft:
    def __init__(self, draws: Draws, level: Level, runs: range) -> None:
        self.draws = draws
        self.level = level
        self.runs = runs
        self.cut_offs = [first_day(1)] + [first_day(month) + draws.between(23, 26) for month in MONTHS]
        self.asked: list[Employee] = []
        self.colleagues: list[Employee] = []
        self.letters: list[Letter] = []
        self._numbers: set[int] = set()
        self._officers = 0

    def share(self, amount: int, low: int, high: int, step: int = 1_00) -> int:
        """From `low` to `high` per cent of an amount, in steps."""
        return max(step, amount * self.draws.between(10 * low, 10 * high) // 1000 // step * step)

    # Names

    def _fresh(self, low: int, high: int) -> int:
        while (number := self.draws.between(low, high)) in self._numbers:
            pass
        self._numbers.add(number)
        return number

    def ref(self) -> str:
        return f"D-{self._fresh(10_000, 99_999)}"

    def staff_number(self) -> str:
        """The first digits are unique and the last two differ, so swapping those gives a free number."""
        tens = self.draws.below(10)
        return f"E{self._fresh(100, 999)}{tens}{(tens + self.draws.between(1, 9)) % 10}"

    def officer(self) -> str:
        self._officers += 1
        return f"officer {self._officers}"

    # Dates

    def run_month(self) -> int:
        return self.draws.pick(self.runs)

    def late_month(self) -> int:
        return self.draws.pick(self.runs[-1 - len(self.runs) // 3 :])

    def header(self, month: int, signer: str, room: int = 0) -> Header:
        """For a letter that this month's run is the first to know, with `room` days to spare."""
        latest = self.cut_offs[month] - room
        received = self.draws.between(min(latest, self.cut_offs[month - 1] + 1), latest)
        signed = received - self.draws.below(6)
        return self.dated(signer, signed, latest if self.draws.chance(5) else received)

    def dated(self, signer: str, signed: int, received: int) -> Header:
        return {"ref": self.ref(), "signer": signer, "signed": signed, "received": received}

    def after(self, letter: Letter, signer: str, to_come: int = 0) -> Header:
        """For a letter that follows another. With none `to_come`, it arrives after the last payslip."""
        earliest = max(letter.received, letter.signed + 1)
        if not to_come:
            earliest = max(earliest, self.cut_offs[self.runs[0] - 1] + 1)
        spare = max(0, self.cut_offs[self.runs[-1]] - earliest - to_come)
        received = earliest + self.draws.between(0, min(spare // (to_come + 1), 70))
        return self.dated(signer, max(letter.signed + 1, received - self.draws.below(6)), received)

    # Letters

    def add(self, letter: LetterT) -> LetterT:
        self.letters.append(letter)
        return letter

    def revise(self, letter: Letter, header: Header, **term: int) -> Letter:
        """Correct one term of a letter, or revoke the letter if no term is given."""
        return self.add((Correction if term else Revocation)(**header, target=letter.ref, **term))


class Employee:
    """A member of staff, with the dates that their new letters must not clash with."""

    def __init__(self, draft: Draft, contract: Contract, officers: list[str]) -> None:
        self.draft, self.draws, self.contract = draft, draft.draws, contract
        self.staff, self.salary = contract.employee, contract.monthly_salary
        self.first_month, self.last_day = contract.first_month, last_day(12)
        self.officers = officers  # the department's, from the top down
        self.starts: list[tuple[int, int]] = []  # periods that amendments already govern
        self.signed: set[int] = set()  # the dates of amendments, which must not tie
        self.leaves: list[tuple[int, int]] = []
        self.priorities: list[int] = []
        self.has_election = False

    def before_leaving(self, header: Header) -> Header:
        """Nobody is given a raise, or chooses a pension, after they have left."""
        return {**header, "signed": min(header["signed"], self.last_day)}

    def days_in(self, month: int) -> tuple[int, int]:
        return max(first_day(month), self.contract.start_date), min(last_day(month), self.last_day)

    def signer(self) -> str:
        """Someone who can ordinarily sign for this person's salary and bonuses."""
        if not self.officers or self.draws.chance(15):
            return DIRECTOR
        return self.officers[-1] if self.draws.chance(60) else self.draws.pick(self.officers)

    def approval(self, month: int, room: int = 0) -> Header:
        """A `Draft.header` that such a person signs."""
        return self.draft.header(month, self.signer(), room)

    def recent_month(self) -> int:
        """A run's month, or one shortly before the first."""
        return self.draws.between(max(self.first_month, self.draft.runs[0] - 2), self.draft.runs[-1])

    def month_before(self, month: int) -> int:
        return max(self.first_month, month - self.draws.pick((1, 1, 2, 2, 3, 4)))

    def free_start(self, month: int) -> int:
        """A day within the month from which an amendment can govern for three days, if one can be found."""
        first, last = self.days_in(month)
        for _ in range(8):
            start = self.draws.between(first + 1, max(first + 1, last - 3))
            if all(start + 3 <= begins or start > ends for begins, ends in (*self.starts, *self.leaves)):
                break
        self.starts.append((start, start + 2))
        return start

    def salary_on(self, day: int) -> int:
        """A plausible new salary for that day. Salaries rise slowly over the year."""
        elapsed = day - max(first_day(1), self.contract.start_date)
        salary = self.salary + self.salary * elapsed // 1800
        return self.draft.share(salary, 103, 106, self.draws.pick((1, 50, 5_00)))

    def amend(self, header: Header, **terms: Any) -> Amendment:
        header = self.before_leaving(header)
        while header["signed"] in self.signed:
            header["signed"] -= 1
        self.signed.add(header["signed"])
        return self.draft.add(Amendment(**header, employee=self.staff, **terms))

    def new_salary(self, month: int, header: Header) -> Amendment:
        start = self.free_start(month)
        return self.amend(header, start=start, monthly_salary=self.salary_on(start))

    def bonus(self, month: int, header: Header, low: int = 6, high: int = 30) -> Bonus:
        amount = self.draft.share(self.salary, low, high, self.draws.pick((5, 10_00)))
        return self.draft.add(Bonus(**header, employee=self.staff, amount=amount, month=month))

    def leave(self, month: int, header: Header, low: int = 3, high: int = 7) -> Leave:
        first, last = self.days_in(month)
        days = min(self.draws.between(low, high), (last - first + 1) // 2)
        begins = self.draws.between(first + 1, last - days + 1)
        self.leaves.append((begins, ends := begins + days - 1))
        return self.draft.add(Leave(**header, employee=self.staff, first_day=begins, last_day=ends))
