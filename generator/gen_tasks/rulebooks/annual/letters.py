"""The letters of clause A1. A field has the name of the term that documents print.

Money is in cents, rates in millionths and hours in hundredths. An employee is a staff number.
"""

from dataclasses import dataclass
from typing import dataclass_transform

SALARY, BONUS = "salary", "bonus"


@dataclass_transform(frozen_default=True, kw_only_default=True)
class _Frozen:
    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True)(cls)


class Letter(_Frozen):
    ref: str
    signer: str
    signed: int
    received: int


class Personal(Letter):
    """A letter about one employee."""

    employee: str


class FollowUp(Letter):
    """A letter about another letter."""

    target: str


class Revocation(FollowUp):
    pass


class Correction(FollowUp):
    """Gives exactly one of its terms."""

    monthly_salary: int | None = None
    rise_rate: int | None = None
    start: int | None = None
    last_day: int | None = None
    amount: int | None = None
    limit: int | None = None

    @property
    def terms(self) -> dict[str, int]:
        names = Correction.__annotations__
        return {name: value for name in names if (value := getattr(self, name)) is not None}


class Delegation(Letter):
    holder: str
    subject: str
    limit: int
    first_day: int
    last_day: int | None = None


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


class Proposal(Personal):
    """A raise that is only suggested."""

    monthly_salary: int
    start: int


class Leave(Personal):
    first_day: int
    last_day: int


class LeavingNotice(Personal):
    last_day: int


ABSENCES = (Leave, LeavingNotice)  # the letters that the registrar may sign


class Timesheet(Personal):
    month: int
    hours: tuple[tuple[int, int], ...]  # (day, hours), by day


class Bonus(Personal):
    amount: int
    month: int


class NetBonus(Personal):
    amount: int
    month: int


class Pool(Letter):
    members: tuple[str, ...]
    amount: int
    month: int
    first_day: int
    last_day: int


class Election(Personal):
    first_month: int
    pension_rate: int
    health_amount: int
    dues_rate: int


class Order(Personal):
    total: int
    rate: int
    priority: int
    first_month: int


class Receipt(FollowUp):
    amount: int
