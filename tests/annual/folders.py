"""Small annual tasks written out document by document, for tests whose answers are worked out on paper."""

from gen_tasks.rulebooks import get_rulebook
from gen_tasks.rulebooks.annual.facts import Lines

ANNUAL = get_rulebook("annual")
ANA, BEN = "E10012", "E20034"
DIRECTOR, REGISTRAR = "Dee Rector", "Reggie Strar"


POLICY = {
    "day_count": "calendar",
    "rounding": "half_up",
    "weekday_multiplier": "1.50",
    "weekend_multiplier": "2.00",
    "recovery_limit_rate": "0.10",
    "deduction_budget_rate": "0.50",
    "deduction_order": ["pension", "health", "dues"],
    "bonus_bears_contribution": True,
    "tax_refund": "pay_now",
}
ROW = {
    "reference": "row-1",
    "months": ["2026-01", "2026-12"],
    "contribution_rate": "0.05",
    "contribution_ceiling": "90000.00",
    "pension_year_cap": "9000.00",
    "health_year_cap": "9000.00",
    "dues_month_cap": "900.00",
    "allowance": "1000.00",
    "taper_start": "90000.00",
    "taper_rate": "0.50",
    "brackets": [{"from": "0.00", "rate": "0.10"}, {"from": "2000.00", "rate": "0.30"}],
    "protected_floor": "500.00",
}


class Folder:
    """Ana is asked about and earns 3100.00. Ben is her colleague, on 4000.00. Cut-offs are on the 25th."""

    def __init__(self, months=(1,), policy=(), row=(), **contract):
        self.documents = []
        self.rows = [ROW | dict(row)]
        runs = [{"month": f"2026-{month:02d}", "cut_off": f"2026-{month:02d}-25"} for month in months]
        people = {"director": DIRECTOR, "registrar": REGISTRAR}
        self.record("payroll_run", employees=[ANA], runs=runs, references=["row-1"], **people)
        self.record("policy", **POLICY | dict(policy))
        ana = {"start_date": "2020-01-01", "monthly_salary": "3100.00"} | contract
        self.record("contract", name="Ana Ash", staff_number=ANA, **ana)
        self.record(
            "contract", name="Ben Oak", staff_number=BEN, start_date="2020-01-01", monthly_salary="4000.00"
        )

    def record(self, kind, heading=(), **terms):
        ref = f"D-{len(self.documents) + 10_000}"
        self.documents.append(
            {"id": f"{'0' * 16}-{kind}-{ref}", "kind": kind, "ref": ref, **dict(heading), "terms": terms}
        )
        return ref

    def letter(self, kind, signed, received=None, by=DIRECTOR, **terms):
        """Dates are MM-DD."""
        heading = {"signed_by": by, "signed": f"2026-{signed}", "received": f"2026-{received or signed}"}
        return self.record(kind, heading, **terms)

    def salary(self, signed, received=None, by=DIRECTOR, employee=ANA, **terms):
        return self.letter("amendment", signed, received, by, employee=employee, **terms)

    def bonus(self, signed, amount, by=DIRECTOR, month="2026-01", received=None):
        return self.letter("bonus", signed, received, by, employee=ANA, amount=amount, month=month)

    def delegate(self, holder, limit, by=DIRECTOR, subject="bonus", **terms):
        terms = {"holder": holder, "subject": subject, "limit": limit, "first_day": "2026-01-01", **terms}
        return self.letter("delegation", "01-01", by=by, **terms)

    def order(self, total, rate, priority, signed="01-02"):
        terms = {"total": total, "rate": rate, "priority": priority, "first_month": "2026-01"}
        return self.letter("court_order", signed, by="Clerk", employee=ANA, **terms)

    def payslip(self, month, ytd=(), **lines):
        lines = dict.fromkeys(Lines._fields, "0.00") | lines
        totals = ("gross", "pension", "health", "contribution_base", "taxable_pay", "tax", "net_pay")
        ytd = {name: lines[name] for name in totals} | dict(ytd)
        return self.record(
            "payslip", employee=ANA, month=month, cut_off=f"{month}-25", lines=lines, orders={}, ytd=ytd
        )

    @property
    def task(self):
        return {"id": "0" * 16, "prompt": "Pay.", "documents": self.documents, "references": self.rows}

    def answer(self):
        return ANNUAL.solve(ANNUAL.read(self.task))

    def paid(self, line):
        """One line of Ana's payslip in each run."""
        return [lines[line] for lines in self.answer()["employees"][ANA]["payslips"].values()]

    def closing(self):
        return self.answer()["employees"][ANA]["closing"]
