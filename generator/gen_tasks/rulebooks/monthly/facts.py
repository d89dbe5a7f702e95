"""The facts that a monthly template can constrain, in the order in which they are drawn."""

from gen_tasks.core.errors import CaseError, clip
from gen_tasks.core.money import RATE_UNIT, parse_money, parse_rate
from gen_tasks.rulebooks.monthly.case import FIRST_COVERED, LAST_COVERED, parse_month
from gen_tasks.scenarios.values import ABSENT, HALF_CENT, NULL, Domain, Scale

_TRUTHS = {"true": 1, "yes": 1, "false": 0, "no": 0}


def _parse_count(text: str) -> int:
    if not text.isdecimal():
        raise CaseError(f"add or subtract a whole number of months, not {clip(text)}")
    return int(text)


def _parse_truth(text: str) -> int:
    if text.lower() not in _TRUTHS:
        raise CaseError(f"expected true or false, not {clip(text)}")
    return _TRUTHS[text.lower()]


MONEY = Scale("an amount such as 4500.10", parse_money, parse_money, 0, 10**14 - 1)
RATE = Scale("a rate such as 0.05", parse_rate, parse_rate, 0, RATE_UNIT)
MONTH = Scale("a month such as 2026-07", parse_month, _parse_count, 2000 * 12, 2099 * 12 + 11)
TRUTH = Scale("true or false", _parse_truth, _parse_truth, 0, 1)

# Wide enough that no constant guesses a retrieval, and that a hundred million tasks hardly repeat a row.
ROW_DOMAINS = {
    "rate": Domain(RATE, 30_000, 97_500, 2_500),
    "cap": Domain(MONEY, 3000_00, 7000_00, 50_00),
    "deduction": Domain(MONEY, 200_00, 500_00, 5_00),
    "free": Domain(MONEY, 800_00, 1500_00, 10_00),
    "upper": Domain(MONEY, 2500_00, 4500_00, 25_00),
    "middle_rate": Domain(RATE, 60_000, 160_000, 5_000),
    "upper_rate": Domain(RATE, 170_000, 350_000, 5_000),
}

FACTS = {
    "payroll_month": Domain(MONTH, FIRST_COVERED, LAST_COVERED, words=(ABSENT, NULL)),
    **{f"{row}.{name}": domain for row in ("row", "other_row") for name, domain in ROW_DOMAINS.items()},
    "allowed_deduction": Domain(MONEY, 1, 200_00, words=(ABSENT, NULL)),
    "gross_pay": Domain(MONEY, 600_00, 9000_00, words=(ABSENT, NULL)),
    "contract_gross_pay": Domain(MONEY, 600_00, 9000_00, words=(ABSENT,)),
    "amendment": Domain(TRUTH, 1, 1, words=(ABSENT,)),
    "amendment.gross_pay": Domain(MONEY, 600_00, 9000_00),
    "amendment.effective_month": Domain(MONTH, FIRST_COVERED - 12, LAST_COVERED),
    "amendment.approved": Domain(TRUTH, 0, 1),
}

TARGETS = {
    "employee_contribution": Domain(MONEY, 20_00, 600_00, words=(HALF_CENT,)),
    "taxable_pay": Domain(MONEY, 300_00, 9000_00),
    "income_tax": Domain(MONEY, 0, 1800_00, words=(HALF_CENT,)),
    "net_pay": Domain(MONEY, 300_00, 7500_00),
}
