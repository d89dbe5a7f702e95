"""Draws the cases of one monthly variant."""

from gen_tasks.core.draws import Draws
from gen_tasks.rulebooks.base import Redraw
from gen_tasks.rulebooks.monthly.case import RECORD_FIELDS, Amendment, Case, Row, half_of
from gen_tasks.rulebooks.monthly.constraints import Choices, Constraints
from gen_tasks.rulebooks.monthly.defects import defect
from gen_tasks.rulebooks.monthly.drawn_facts import DrawnFacts
from gen_tasks.rulebooks.monthly.facts import FACTS, MONEY, MONTH, TARGETS
from gen_tasks.rulebooks.monthly.oracle import ORACLE
from gen_tasks.rulebooks.monthly.rows import RowSampler
from gen_tasks.rulebooks.monthly.targets import is_tie, least_gross, next_tie
from gen_tasks.scenarios.values import ABSENT, ANY, HALF_CENT, NULL, Choice, bounds

_AMENDMENT_FACTS = ("amendment.gross_pay", "amendment.effective_month", "amendment.approved")
_GROSS = FACTS["gross_pay"]
_ANY = Choice(ANY)

# Percentages for a template that names no documents. They give calculations the same mix of documents
# as traps. Otherwise the kinds of document would reveal the decision.
_NO_DOCUMENT, _CONTRACT_ONLY = 30, 45


class Sampler:
    def __init__(self, constraints: Constraints, split: str) -> None:
        self.ask, self.given, self.solve, self.twin = constraints
        self.rows = RowSampler(constraints, split)
        twin_fact = self.twin[0] if self.twin else ""
        named = {*self.given, twin_fact}
        self.has_amendment = "amendment" in self.given or not named.isdisjoint(_AMENDMENT_FACTS)
        self.has_contract = self.has_amendment or twin_fact == "amendment" or "contract_gross_pay" in named
        # A contract that matches one twin's gross pay would conflict with the other's.
        may_be_missing = any(choice.form in (ABSENT, NULL) for choice in self.given.get("gross_pay", ()))
        restores_gross = may_be_missing and self.twin == ("gross_pay", (_ANY,))
        moves_gross = twin_fact == "gross_pay" and not restores_gross
        self.adds_documents = not (self.has_contract or self.ask or moves_gross)

    def __call__(self, draws: Draws) -> tuple[Case, ...]:
        drawn = DrawnFacts(draws)
        month = drawn.draw("payroll_month", self.given.get("payroll_month"))
        row, other_row = self.rows.draw(drawn)
        rows = (other_row, row) if half_of(month) else (row, other_row)
        self._deduction(drawn, min(row.deduction, other_row.deduction))
        self._gross(drawn, row)
        self._documents(drawn)
        case = self._case(drawn, rows)
        if self.twin is None:
            return (case,)
        drawn.change(*self.twin)
        return case, self._case(drawn, rows)

    def _deduction(self, drawn: DrawnFacts, cap: int) -> None:
        choices = self.given.get("allowed_deduction")
        ordinary = drawn.draws.between(min(1, cap), cap)
        drawn.draw("allowed_deduction", choices, ordinary)
        if choices is None:
            roll = drawn.draws.below(100)
            if roll < 12 or self.ask:
                drawn.gaps["allowed_deduction"] = ABSENT
            elif roll < 15:
                drawn.gaps["allowed_deduction"] = NULL
            elif roll < 20:
                drawn.facts["allowed_deduction"] = 0

    def _gross(self, drawn: DrawnFacts, row: Row) -> None:
        choices = self.given.get("gross_pay")
        if self.solve:
            drawn.facts["gross_pay"] = self._solved_gross(drawn, row, choices)
            return
        drawn.draw("gross_pay", choices)
        if self.ask and choices is None:
            drawn.gaps["gross_pay"] = ABSENT

    def _solved_gross(self, drawn: DrawnFacts, row: Row, choices: Choices | None) -> int:
        draws, deduction = drawn.draws, drawn.stated("allowed_deduction") or 0
        low, high = 0, MONEY.highest
        given = drawn.choose("gross_pay", choices) if choices else _ANY
        if given.form not in (ANY, ABSENT, NULL):
            low, high, _ = bounds(given, _GROSS, drawn.facts, draws)
        ties = []
        for amount, targets in self.solve.items():
            target = draws.pick(targets)
            if target.form == HALF_CENT:
                ties.append(amount)
                continue
            least, most, _ = bounds(target, TARGETS[amount], drawn.facts, draws)
            low = max(low, least_gross(amount, least, deduction, row))
            high = min(high, least_gross(amount, most + 1, deduction, row) - 1)
        if low > high:
            raise Redraw(f"no gross pay meets the target for {' and '.join(self.solve)}")
        # Where nothing bounds gross pay, it stays ordinary.
        start = _GROSS.low if low == 0 and high == MONEY.highest else low
        gross = draws.between(start, max(_GROSS.high, 2 * low) if high == MONEY.highest else high)
        if ties:
            gross = next_tie(ties[0], gross, deduction, row)
            if not (low <= gross <= high and all(is_tie(tie, gross, deduction, row) for tie in ties)):
                raise Redraw("no half-cent tie lies within the other constraints")
        return gross

    def _documents(self, drawn: DrawnFacts) -> None:
        facts, gaps, given = drawn.facts, drawn.gaps, self.given
        gross, month = facts["gross_pay"], facts["payroll_month"]
        # By default, both documents agree with the record.
        facts["contract_gross_pay"] = facts["amendment.gross_pay"] = gross
        facts["amendment.effective_month"] = max(MONTH.lowest, month - drawn.draws.below(6))
        facts["amendment"] = facts["amendment.approved"] = 1
        if self.has_contract:
            for fact in ("contract_gross_pay", "amendment", *_AMENDMENT_FACTS):
                if fact in given:
                    drawn.draw(fact, given[fact])
            if not self.has_amendment:
                gaps["amendment"] = ABSENT
            return
        roll = drawn.draws.below(100) if self.adds_documents else 0
        if roll < _NO_DOCUMENT:
            gaps["contract_gross_pay"] = gaps["amendment"] = ABSENT
        elif roll < _NO_DOCUMENT + _CONTRACT_ONLY:
            gaps["amendment"] = ABSENT
        else:
            _propose_change(drawn, gross, month)

    def _case(self, drawn: DrawnFacts, rows: tuple[Row, Row]) -> Case:
        facts, gaps = drawn.facts, drawn.gaps
        amendment = None
        if "amendment" not in gaps:
            amount, month = facts["amendment.gross_pay"], facts["amendment.effective_month"]
            amendment = Amendment(amount, month, bool(facts["amendment.approved"]))
        case = Case(
            rows,
            None if "payroll_month" in gaps else facts["payroll_month"],
            None if "gross_pay" in gaps else facts["gross_pay"],
            None if "allowed_deduction" in gaps else facts["allowed_deduction"],
            None if "contract_gross_pay" in gaps else facts["contract_gross_pay"],
            amendment,
            self.ask,
            tuple(name for name in RECORD_FIELDS if gaps.get(name) == NULL) if NULL in gaps.values() else (),
        )
        if cause := defect(case):
            raise Redraw(cause)
        deduction = case.allowed_deduction or 0
        if (deduction > rows[0].deduction or deduction > rows[1].deduction) and ORACLE.row(case) is None:
            raise Redraw("with no applicable row, allowed_deduction is over the smaller deduction cap")
        return case


def _propose_change(drawn: DrawnFacts, gross: int, month: int) -> None:
    """Make the amendment an unapproved or future raise, so that the record is right not to pay it."""
    draws, facts = drawn.draws, drawn.facts
    facts["amendment.gross_pay"] = min(MONEY.highest, gross + draws.between(1, 1 + gross // 8))
    if draws.chance(50):
        facts["amendment.approved"] = 0
    else:
        facts["amendment.effective_month"] = min(MONTH.highest, month + draws.between(1, 6))
