"""How an example of a named mistake is written, and what the examples share.

An example builds a small folder. Each `@example` above it names a mistake and gives figures as
`name=(right, with the mistake)`. Work both out from the rulebook's text and the mistake's summary. Never copy
one from the program, which would then be compared with itself.

Unless an example changes it, Ana's January is 31 days at 100. Gross pay is 3100, the contribution 155 (5%),
taxable pay 2945, tax 194.50 (10% of what exceeds the allowance of 1000) and net pay 2750.50. The rate of tax
is 30% from 2000 above the allowance. 1 January is a Thursday, and each cut-off is on the 25th.
"""

from collections.abc import Callable
from typing import NamedTuple

from tests.annual.folders import ANA, REGISTRAR, ROW, Folder


class Example(NamedTuple):
    mistake: str
    build: Callable[[], Folder]
    figures: dict[str, tuple[str, str]]


EXAMPLES: list[Example] = []


def example(mistake, **figures):
    def register(build):
        EXAMPLES.append(Example(mistake, build, figures))
        return build

    return register


def figure(folder, reply, name):
    """Part of a reply, as the examples write it. A payslip line has one amount for each run."""
    if name == "decision":
        return decision(folder, reply)
    if reply["decision"] != "calculate":
        return "none"
    payslips, closing = (reply["employees"][ANA][part] for part in ("payslips", "closing"))
    if name == "order_balances":  # in the order of filing
        return " ".join(balance for _, balance in sorted(closing[name].items()))
    if name in closing:
        return closing[name]
    return " ".join(lines[name] for _, lines in sorted(payslips.items()))


def decision(folder, reply):
    """Either "calculate", or a reason code with its months and documents, each by its kind and date."""
    if reply["decision"] == "calculate":
        return "calculate"
    by_ref = {document["ref"]: document for document in folder.documents}
    blamed = (by_ref[ref] for ref in reply["documents"])
    documents = [f"{one['kind']} {one.get('signed') or one['terms']['month']}" for one in blamed]
    return f"{reply['reason_code']}: {', '.join(sorted(reply['months']) + sorted(documents))}"


def add_anna(folder, number):
    """A colleague whose name looks like Ana's."""
    folder.record(
        "contract", name="Anna Ash", staff_number=number, start_date="2020-01-01", monthly_salary="3720.00"
    )


def leave(folder, first_day, last_day, employee=ANA):
    days = {"first_day": f"2026-{first_day}", "last_day": f"2026-{last_day}"}
    return folder.letter("unpaid_leave", "01-02", by=REGISTRAR, employee=employee, **days)


def leaving(folder, last_day):
    folder.letter("leaving_notice", "01-02", by=REGISTRAR, employee=ANA, last_day=f"2026-{last_day}")


def timesheet(folder, signed, hours):
    """For the month in which it is signed. `hours` maps days of that month to whole hours."""
    month = f"2026-{signed[:2]}"
    entries = {f"{month}-{day:02d}": f"{count}.00" for day, count in hours.items()}
    folder.letter("timesheet", signed, by=REGISTRAR, employee=ANA, month=month, hours=entries)


def elect(folder, pension="0.00", health="0.00", dues="0.00", signed="01-03", first_month="2026-01"):
    terms = {"pension_rate": pension, "health_amount": health, "dues_rate": dues, "first_month": first_month}
    folder.letter("election", signed, by="Ana Ash", employee=ANA, **terms)


def pay_january(folder, **ytd):
    """File the payslip of Ana's usual January."""
    pay = dict.fromkeys(("base_pay", "gross", "contribution_base"), "3100.00")
    folder.payslip(
        "2026-01", ytd, **pay, contribution="155.00", taxable_pay="2945.00", tax="194.50", net_pay="2750.50"
    )


def set_rows(folder, *rows):
    """Each row is its first month, its last month and its contribution rate."""
    folder.rows = [
        ROW | {"reference": f"row-{number}", "months": [first, last], "contribution_rate": rate}
        for number, (first, last, rate) in enumerate(rows, 1)
    ]
    run_sheet = next(one for one in folder.documents if one["kind"] == "payroll_run")
    run_sheet["terms"]["references"] = [row["reference"] for row in folder.rows]
