"""A9 to A14: one employee's payslip in one run."""

from decimal import Decimal
from itertools import pairwise

from .case import ZERO, Unsettled, at_most_one, latest_signed

EARNINGS = ("base_pay", "overtime", "bonus")
YTD = ("gross", "pension", "health", "contribution_base", "taxable_pay", "tax")
LINES = (
    *EARNINGS,
    *("back_pay", "gross_up", "gross", "pension", "health", "dues", "contribution_base", "contribution"),
    *("taxable_pay", "tax", "garnished", "net_pay"),
)


class Payday:
    """`paid` holds the employee's payslips so far, by month."""

    def __init__(self, knowledge, employee, month, paid):
        self._knowledge = knowledge
        self._employee = employee
        self._month = month
        case = knowledge.case
        self._round, self._policy, self._row = case.round, case.policy, case.row(month)
        self._earlier = {earlier: paid[earlier] for earlier in case.earlier_months(employee, month)}
        self._prior = {line: sum((slip[line] for slip in self._earlier.values()), ZERO) for line in LINES}
        self._election = self._election_in_force()
        self._orders = self._active_orders()

    def payslip(self):
        """The lines, with what each order took and the closing figures."""
        earned = self._knowledge.earnings(self._employee, self._month)
        earned |= self._back_pay(earned)
        slip = self._withhold(earned, ZERO)
        promised = self._net_bonus()
        if promised is not None:
            wanted = slip["net_pay"] + promised
            while slip["net_pay"] < wanted:
                # One more LCR of gross adds at most one of net, give or take the cents of rounding,
                # so no smaller step than this can be enough.
                step = max(1, int(wanted - slip["net_pay"]) - 1)
                slip = self._withhold(earned, slip["gross_up"] + step)
        return slip | {"ytd": {line: self._prior[line] + slip[line] for line in YTD}}

    def _back_pay(self, earned):
        due = sum(sum(self._knowledge.earnings(self._employee, month).values()) for month in self._earlier)
        owed = due - sum(self._prior[line] for line in (*EARNINGS, "back_pay"))
        most = self._round(self._policy["recovery_limit_rate"] * (earned["base_pay"] + earned["overtime"]))
        back_pay = owed if owed >= 0 else -min(-owed, most)
        return {"back_pay": back_pay, "overpayment": back_pay - owed}

    def _net_bonus(self):
        terms = at_most_one(self._knowledge.effective("net_bonus", self._employee), "net bonuses")
        due = terms and terms["month"] <= self._month and self._prior["gross_up"] == 0
        return terms["amount"] if due else None

    def _withhold(self, earned, gross_up):
        slip = earned | {"gross_up": gross_up}
        slip["gross"] = sum(slip[line] for line in (*EARNINGS, "back_pay", "gross_up"))
        for step in (self._deductions, self._contribution, self._tax, self._court_orders):
            slip |= step(slip)
        return slip

    def _left_of(self, cap, line):
        return max(ZERO, self._row[cap] - self._prior[line])

    def _election_in_force(self):
        elections = [letter for letter, _ in self._knowledge.standing("election", self._employee)]
        begun = [letter for letter in elections if letter.terms["first_month"] <= self._month]
        if not begun:
            return dict.fromkeys(("pension_rate", "health_amount", "dues_rate"), ZERO)
        latest = max(letter.terms["first_month"] for letter in begun)
        return latest_signed([letter for letter in begun if letter.terms["first_month"] == latest]).terms

    def _deductions(self, slip):
        election = self._election
        pensionable = slip["base_pay"] + slip["overtime"] + slip["back_pay"]
        claims = {
            "pension": min(
                self._round(election["pension_rate"] * pensionable),
                self._left_of("pension_year_cap", "pension"),
            ),
            "health": min(election["health_amount"], self._left_of("health_year_cap", "health")),
            "dues": min(self._round(election["dues_rate"] * slip["gross"]), self._row["dues_month_cap"]),
        }
        budget = self._round(self._policy["deduction_budget_rate"] * slip["gross"])
        taken = {}
        for line in self._policy["deduction_order"]:
            taken[line] = min(claims[line], budget - sum(taken.values()))
        return taken

    def _contribution(self, slip):
        exempt = ZERO if self._policy["bonus_bears_contribution"] else slip["bonus"] + slip["gross_up"]
        pay = max(ZERO, slip["gross"] - exempt - slip["pension"])
        base = min(pay, self._left_of("contribution_ceiling", "contribution_base"))
        return {"contribution_base": base, "contribution": self._round(self._row["contribution_rate"] * base)}

    def _tax(self, slip):
        row, months = self._row, len(self._earlier) + 1
        taxable = slip["gross"] - slip["pension"] - slip["health"] - slip["contribution"]
        to_date = self._prior["taxable_pay"] + taxable
        taper = self._round(row["taper_rate"] * max(ZERO, to_date - months * row["taper_start"]))
        taxed = max(ZERO, to_date - max(ZERO, months * row["allowance"] - taper))
        edges = [months * bracket["from"] for bracket in row["brackets"]] + [Decimal("Infinity")]
        parts = (
            bracket["rate"] * max(ZERO, min(taxed, top) - bottom)
            for bracket, (bottom, top) in zip(row["brackets"], pairwise(edges), strict=True)
        )
        due = self._round(sum(parts)) - self._prior["tax"]
        tax = {"pay_now": due, "carry": max(ZERO, due)}[self._policy["tax_refund"]]
        return {"taxable_pay": taxable, "tax": tax, "refund_carried": tax - due}

    def _active_orders(self):
        """The ref, rate and balance of each, in the order of taking."""
        by_priority = {}
        for letter, terms in self._knowledge.standing("court_order", self._employee):
            if terms["first_month"] > self._month:
                continue
            if terms["priority"] in by_priority:
                raise Unsettled(f"{letter.ref} has the priority of another order")
            taken = sum(slip["orders"].get(letter.ref, ZERO) for slip in self._earlier.values())
            balance = max(ZERO, terms["total"] - taken - self._knowledge.paid_directly(letter.ref))
            by_priority[terms["priority"]] = (letter.ref, terms["rate"], balance)
        return [by_priority[priority] for priority in sorted(by_priority)]

    def _court_orders(self, slip):
        disposable = slip["taxable_pay"] - slip["dues"] - slip["tax"]
        available = max(ZERO, disposable - self._row["protected_floor"])
        taken, balances = {}, {}
        for ref, rate, balance in self._orders:
            taken[ref] = min(self._round(rate * max(ZERO, disposable)), balance, available)
            balances[ref] = balance - taken[ref]
            available -= taken[ref]
        garnished = sum(taken.values(), ZERO)
        return {
            "orders": taken,
            "order_balances": balances,
            "garnished": garnished,
            "net_pay": disposable - garnished,
        }
