"""A6 to A8: what each month earned, from all that one run knows."""

from collections import defaultdict
from datetime import date

from .authority import Authority
from .case import ZERO, at_most_one, days_between, days_of, latest_signed
from .salaries import Salaries

_DAYS_A_WEEK = {"calendar": 7, "mon_fri": 5, "mon_sat": 6}


class Knowledge:
    """The letters of one run, and the earnings that follow from them."""

    def __init__(self, case, cut_off, break_tie):
        self.case = case
        self._authority = Authority(case, cut_off)
        self.salaries = Salaries(case, self._authority, break_tie)
        self._standing = defaultdict(list)
        for letter in filter(self._authority.stands, self._authority.letters.values()):
            terms = self._authority.terms(letter)
            for person in terms.get("members") or [terms.get("employee")]:
                self._standing[letter.kind, person].append((letter, terms))

    def standing(self, kind, person):
        """Each standing letter of a kind about a person, with its corrected terms."""
        return self._standing[kind, person]

    def effective(self, kind, person):
        """The corrected terms of a person's effective bonuses, pools or net bonuses."""
        return [
            terms
            for letter, terms in self.standing(kind, person)
            if self._authority.within_limit(letter, terms["amount"])
        ]

    def paid_directly(self, order):
        receipts = (
            letter.terms for letter in self._authority.letters.values() if letter.kind == "court_receipt"
        )
        return sum((terms["amount"] for terms in receipts if terms["target"] == order), ZERO)

    def last_day(self, person):
        days = {terms["last_day"] for _, terms in self.standing("leaving_notice", person)}
        return at_most_one(list(days), "last days of employment") or date.max

    def timesheet(self, person, month):
        sheets = self.standing("timesheet", person)
        return latest_signed([letter for letter, terms in sheets if terms["month"] == month])

    def earnings(self, person, month):
        return {
            "base_pay": self._base_pay(person, month),
            "overtime": self._overtime(person, month),
            "bonus": self._bonus(person, month),
        }

    def _counted(self, days):
        return [day for day in days if day.weekday() < _DAYS_A_WEEK[self.case.policy["day_count"]]]

    def _paid(self, person, days):
        first, last = self.case.contracts[person]["start_date"], self.last_day(person)
        leaves = [terms for _, terms in self.standing("unpaid_leave", person)]
        return [
            day
            for day in self._counted(days)
            if first <= day <= last and not any(t["first_day"] <= day <= t["last_day"] for t in leaves)
        ]

    def _base_pay(self, person, month):
        days = days_of(month)
        total = sum((self.salaries.on(person, day) for day in self._paid(person, days)), ZERO)
        return self.case.round(total / len(self._counted(days)))

    def _overtime(self, person, month):
        sheet = self.timesheet(person, month)
        total = ZERO
        for day, hours in sheet.terms["entries"] if sheet else []:
            hourly = self.case.round(
                self.salaries.on(person, day) / self.case.contracts[person]["monthly_hours"]
            )
            multiplier = self.case.policy["weekday_multiplier" if day.weekday() < 5 else "weekend_multiplier"]
            total += self.case.round(hours * hourly * multiplier)
        return total

    def _bonus(self, person, month):
        own = [terms["amount"] for terms in self.effective("bonus", person) if terms["month"] == month]
        pools = [terms for terms in self.effective("bonus_pool", person) if terms["month"] == month]
        return sum(own + [self._shares(pool)[person] for pool in pools], ZERO)

    def _shares(self, pool):
        period = days_between(pool["first_day"], pool["last_day"])
        days = {member: len(self._paid(member, period)) for member in pool["members"]}
        total = sum(days.values()) or 1  # with no paid day at all, the first named gets everything
        first, *others = pool["members"]
        shares = {other: self.case.round(pool["amount"] * days[other] / total) for other in others}
        return shares | {first: pool["amount"] - sum(shares.values())}
