"""Draws what a task's distractors say. No choice looks at the decision, so none can give it away."""

from gen_tasks.core.draws import Draws
from gen_tasks.core.money import parse_money
from gen_tasks.core.splits import split_of
from gen_tasks.rulebooks.monthly.case import FIRST_COVERED, LAST_COVERED, Case, Distractors, Row, half_of
from gen_tasks.rulebooks.monthly.facts import MONEY, ROW_DOMAINS
from gen_tasks.rulebooks.monthly.mistakes import MISTAKEN_ORACLES
from gen_tasks.rulebooks.monthly.oracle import ORACLE

MEMO_ORDERS = ("no_tax", "no_contribution", "hold")

# Percentages of notes.
_QUOTES, _QUOTES_RIGHT = 40, 25
_SHORTCUTS_BY_HALF = (30, 10)  # from July on, December's row is the right one

# Named here, not taken from the registry, so that a new mistake changes no released suite.
_QUOTED_MISTAKES = (
    *("wrong-row", "extend-row", "ignore-cap", "deduction-not-withheld", "deduction-is-cap", "flat-tax"),
    *("ignore-upper-rate", "tax-on-gross", "truncate", "gross-from-contract", "month-from-amendment"),
    *("ignore-contract", "pay-contract-amount", "wrong-employee", "use-draft-rates", "pay-proposed-raise"),
)


def nearby_month(case: Case, draws: Draws) -> int:
    """The payroll month, or a covered one in its place, so that distractors never show a month's absence."""
    drawn = draws.below(12)
    return FIRST_COVERED + (drawn if case.payroll_month is None else case.payroll_month % 12)


def draw_distractors(case: Case, month: int, draws: Draws) -> Distractors:
    """A colleague's record, and two to four other distractors."""
    ordinary = draws.between(1500_00, 9000_00)
    gross = min(max(case.gross_pay or case.contract_gross_pay or ordinary, 600_00), MONEY.highest // 2)
    chosen = draws.shuffled(("rates", "raise", "upload", "memo"))[: draws.between(2, 4)]
    colleague_gross = gross + draws.pick((-1, 1)) * draws.between(gross // 50, gross // 5)
    deduction = draws.between(0, min(case.rows[0].deduction, case.rows[1].deduction, colleague_gross // 4))
    colleague_month = month if draws.chance(70) else draws.between(FIRST_COVERED, LAST_COVERED)
    colleague = Case(case.rows, colleague_month, colleague_gross, deduction, ask=case.ask)
    if ORACLE.payslip(colleague_gross, deduction, case.rows[half_of(colleague_month)]).taxable_pay < 0:
        colleague = colleague._replace(allowed_deduction=0)
    proposed = (gross + gross * draws.between(3, 12) // 100) // 10_00 * 10_00 + 10_00
    uploaded = min(LAST_COVERED, month + draws.below(2))
    memo = draws.pick(MEMO_ORDERS)
    return Distractors(
        colleague=colleague,
        proposed_gross=proposed if "raise" in chosen else None,
        upload_month=uploaded if "upload" in chosen else None,
        memo=memo if "memo" in chosen else None,
        draft_row=_draft(case.rows[half_of(month)], draws) if "rates" in chosen else None,
    )


def _draft(row: Row, draws: Draws) -> Row:
    """A little off in every number, and of the row's own split, so that it shows no other split's row."""
    sizes = [domain.step for domain in ROW_DOMAINS.values()]
    while True:
        steps = [draws.pick((-3, -2, -1, 1, 2, 3)) for _ in row]
        moved = (number + step * size for number, step, size in zip(row, steps, sizes, strict=True))
        draft = Row._make(map(abs, moved))
        if split_of(draft) == split_of(row):
            return draft


def with_note_distractors(case: Case, month: int, draws: Draws) -> Case:
    """Add what the cover note presses for and quotes."""
    distractors = (case.distractors or Distractors())._replace(
        december_shortcut=draws.chance(_SHORTCUTS_BY_HALF[half_of(month)])
    )
    case = case._replace(distractors=distractors)
    if case.ask or not draws.chance(_QUOTES):
        return case
    return case._replace(distractors=distractors._replace(quoted_net=_quoted_net(case, draws)))


def _quoted_net(case: Case, draws: Draws) -> int | None:
    right = ORACLE.answer(case).get("net_pay")
    if draws.chance(_QUOTES_RIGHT) and right:
        return parse_money(right)
    # The colleague's record always gives a payslip, so even a blocked case has a figure to quote.
    for name in draws.shuffled(_QUOTED_MISTAKES):
        net = MISTAKEN_ORACLES[name].answer(case).get("net_pay")
        if net and net != right and not net.startswith("-"):
            return parse_money(net)
    return None
