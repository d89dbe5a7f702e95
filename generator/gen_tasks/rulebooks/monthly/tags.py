"""Labels measured from a case, for filtering and for the audit's mix."""

from gen_tasks.rulebooks.monthly.case import Case
from gen_tasks.rulebooks.monthly.oracle import ORACLE


def tags(case: Case) -> list[str]:
    if case.ask:
        return [f"field:{case.ask}"]
    row, gross = ORACLE.row(case), case.gross_pay
    blockers = ORACLE.blockers(case, row)
    if blockers or row is None or gross is None:
        found = [f"blocker:{code}" for code in blockers]
    else:
        deduction = case.allowed_deduction
        taxable = gross - ORACLE.contribution(gross, row) - (deduction or 0)
        bracket = "upper" if taxable > row.upper else "middle" if taxable > row.free else "zero"
        cap = "binding" if gross > row.cap else "open"
        deducted = "none" if not deduction else "at-cap" if deduction == row.deduction else "some"
        found = [f"bracket:{bracket}", f"cap:{cap}", f"deduction:{deducted}"]
    differs = ORACLE.contract_differs(case)
    if case.contract_gross_pay is not None and gross is not None:
        found.append("contract:differs" if differs else "contract:matches")
    if case.amendment:
        resolves = differs and ORACLE.amendment_qualifies(case)
        found.append("amendment:resolves" if resolves else "amendment:fails" if differs else "amendment:idle")
    return found
