"""The letters of clause A1. A field has the name of the term that documents print.

Money is in cents, rates in millionths and hours in hundredths. An employee is a staff number.
"""

from dataclasses import dataclass

SALARY, BONUS = "salary", "bonus"


@dataclass(frozen=True, kw_only=True)
class Letter:
    ref: str
    signer: str
    signed: int
    received: int


@dataclass(frozen=True, kw_only=True)
class Personal(Letter):
    """A letter about one employee."""

    employee: str


@dataclass(frozen=True, kw_only=True)
class Sequel(Letter):
    """A letter about another letter."""

    target: str


@dataclass(frozen=True, kw_only=True)
class Revocation(Sequel):
    pass


@dataclass(frozen=True, kw_only=True)
class Correction(Sequel):
    """Gives exactly one of its terms."""

    monthly_salary: int | None = None
    rise_rate: int | None = None
    start: int | None = None
    last_day: int | None = None
    amount: int | None = None
    limit: int | None = None

    @property
    def terms(self) -> dict[str, int]:
        return {
            name: value for name in Correction.__annotations__ if (value := getattr(self, name)) is not None
        }


@dataclass(frozen=True, kw_only=True)
class Delegation(Letter):
    holder: str
    subject: str
    limit: int
    first_day: int
    last_day: int | None = None


@dataclass(frozen=True, kw_only=True)
class Amendment(Personal):
    """Gives its salary in exactly one way, and its start in exactly one way."""

    monthly_salary: int | None = None
    rise_rate: int | None = None
    rise_amount: int | None = None
    same_as: str | None = None
    pegged_to: str | None = None
    peg_rate: int | None = None
    start: int | None = None
    start_after_leave: str | None = None
    start_with: str | None = None

    @property
    def colleague(self) -> str | None:
        return self.same_as or self.pegged_to


@dataclass(frozen=True, kw_only=True)
class Proposal(Personal):
    """A raise that is only suggested."""

    monthly_salary: int
    start: int


@dataclass(frozen=True, kw_only=True)
class Leave(Personal):
    first_day: int
    last_day: int


@dataclass(frozen=True, kw_only=True)
class LeavingNotice(Personal):
    last_day: int


ABSENCES = (Leave, LeavingNotice)  # the letters that the registrar may sign


@dataclass(frozen=True, kw_only=True)
class Timesheet(Personal):
    month: int
    hours: tuple[tuple[int, int], ...]  # (day, hours), by day


@dataclass(frozen=True, kw_only=True)
class Bonus(Personal):
    amount: int
    month: int


@dataclass(frozen=True, kw_only=True)
class NetBonus(Personal):
    amount: int
    month: int


@dataclass(frozen=True, kw_only=True)
class Pool(Letter):
    members: tuple[str, ...]
    amount: int
    month: int
    first_day: int
    last_day: int


@dataclass(frozen=True, kw_only=True)
class Election(Personal):
    first_month: int
    pension_rate: int
    health_amount: int
    dues_rate: int


@dataclass(frozen=True, kw_only=True)
class Order(Personal):
    total: int
    rate: int
    priority: int
    first_month: int


@dataclass(frozen=True, kw_only=True)
class Receipt(Sequel):
    amount: int
