"""A monthly case in office style: its people, and the figures of its distractors."""

from collections import Counter

from gen_tasks.core.draws import Draws
from gen_tasks.core.money import parse_money
from gen_tasks.core.records import Json, Task
from gen_tasks.core.splits import split_of
from gen_tasks.rulebooks.monthly.case import FIRST_COVERED, LAST_COVERED, ROW_NAMES, Case, Row, half_of
from gen_tasks.rulebooks.monthly.documents import write_reference, write_references
from gen_tasks.rulebooks.monthly.facts import MONEY, ROW_DOMAINS
from gen_tasks.rulebooks.monthly.mistakes import MISTAKEN_ORACLES
from gen_tasks.rulebooks.monthly.office_forms import VOCABULARY, write_forms
from gen_tasks.rulebooks.monthly.oracle import ORACLE
from gen_tasks.rulebooks.office.distractors import Distractors
from gen_tasks.rulebooks.office.grammar import Grammar
from gen_tasks.rulebooks.office.people import Pools, draw_namesake, draw_others, draw_person
from gen_tasks.rulebooks.office.prose import write_month
from gen_tasks.rulebooks.office.writing import DrawnDistractors, NoteSubject, OfficeTask, quoted_figure

_RIGHT_PERCENT = 25
_SHORTCUT_PERCENTS = (30, 10)  # by half-year. From July, December's row is right.
_QUOTED_MISTAKES = (
    *("wrong-row", "extend-row", "ignore-cap", "deduction-not-withheld", "deduction-is-cap", "flat-tax"),
    *("ignore-upper-rate", "tax-on-gross", "truncate", "gross-from-contract", "month-from-amendment"),
    *("ignore-contract", "pay-contract-amount", "wrong-employee", "use-draft-rates", "pay-proposed-raise"),
)


class MonthlyOfficeTask(OfficeTask):
    vocabulary = VOCABULARY

    def __init__(self, grammar: Grammar, pools: Pools, case: Case, key: bytes) -> None:
        super().__init__(grammar, key)
        self.employee = draw_person(pools, self.draws)
        self.namesake = draw_namesake(pools, self.employee, self.draws)
        sender, colleague, signer, manager = draw_others(pools, 4, [self.employee, self.namesake], self.draws)
        employer, any_month = self.draws.pick(pools["employers"]), self.draws.below(12)
        # Distractors always name a month of 2026. Otherwise they would reveal a missing or bad month.
        self.month = FIRST_COVERED + (any_month if case.payroll_month is None else case.payroll_month % 12)
        self.values = {
            "employer": employer,
            "sender": sender.name,
            "colleague": colleague.first_name,
            "signer": signer.name,
            "manager": manager.name,
            "name": self.employee.name,
            "number": self.employee.number,
            "row_name": ROW_NAMES[half_of(self.month)],
        }
        draws = self.distractor_draws
        ordinary = draws.between(1500_00, 9000_00)
        gross = min(max(case.gross_pay or case.contract_gross_pay or ordinary, 600_00), MONEY.highest // 2)
        kinds = self.choose_kinds(2)
        self.case, self.colleague = case, _colleague(case, gross, self.month, draws)
        proposed = (gross + gross * draws.between(3, 12) // 100) // 10_00 * 10_00 + 10_00
        uploaded = min(LAST_COVERED, self.month + draws.below(2))
        memo = draws.pick(list(VOCABULARY.memo_orders))
        self.distractors = DrawnDistractors(
            _draft_table(case.rows[half_of(self.month)], draws) if "rate_table" in kinds else {},
            [{"amount": self.amount(proposed)}] if "email" in kinds else [],
            {"month": write_month(uploaded)} if "upload_log" in kinds else {},
            memo if "memo" in kinds else None,
        )

    def note_subject(self, distractors: Distractors, draws: Draws) -> NoteSubject:
        case = self.case._replace(colleague=self.colleague, distractors=distractors)

        # The colleague's record always gives a payslip, so even a blocked case has a figure to quote.
        def net_pay(mistake: str | None) -> int | None:
            net = (MISTAKEN_ORACLES[mistake] if mistake else ORACLE).answer(case).get("net_pay", "-")
            return None if net.startswith("-") else parse_money(net)

        return NoteSubject(
            {"field": (case.ask or "").replace("_", " ")},
            _SHORTCUT_PERCENTS[half_of(self.month)],
            None if case.ask else lambda: quoted_figure(net_pay, _QUOTED_MISTAKES, _RIGHT_PERCENT, draws),
            "retrieval_request" if case.ask else "payslip_request",
        )

    def assemble(self, task_id: str, note: str, distractors: list[Json]) -> Task:
        own = write_forms(self.case, self.employee, self.values, self.grammar, self.key)
        others = write_forms(self.colleague, self.namesake, self.values, self.grammar, self.key)
        # Neither their order nor their ids show which documents count.
        shuffled = Draws(self.key, "order").shuffled([*own, *others, *distractors])
        kinds, seen, documents = [document["kind"] for document in shuffled], Counter[str](), []
        for kind, document in zip(kinds, shuffled, strict=True):
            seen[kind] += 1
            suffix = f"-{seen[kind]}" if kinds.count(kind) > 1 else ""
            documents.append({"id": f"{task_id}-{kind}{suffix}", **document})
        return Task(id=task_id, prompt=note, documents=documents, references=write_references(self.case))


def _colleague(case: Case, gross: int, month: int, draws: Draws) -> Case:
    gross += draws.pick((-1, 1)) * draws.between(gross // 50, gross // 5)
    deduction = draws.between(0, min(case.rows[0].deduction, case.rows[1].deduction, gross // 4))
    month = month if draws.chance(70) else draws.between(FIRST_COVERED, LAST_COVERED)
    affordable = ORACLE.payslip(gross, deduction, case.rows[half_of(month)]).taxable_pay >= 0
    return Case(case.rows, month, gross, deduction if affordable else 0, ask=case.ask)


def _draft_table(row: Row, draws: Draws) -> dict[str, str]:
    """The row with every number changed a little. It stays in its split, so no other split's row leaks."""
    sizes = [domain.step for domain in ROW_DOMAINS.values()]
    while True:
        steps = [draws.pick((-3, -2, -1, 1, 2, 3)) for _ in row]
        moved = (number + step * size for number, step, size in zip(row, steps, sizes, strict=True))
        draft = Row._make(map(abs, moved))
        if split_of(draft) == split_of(row):
            return {item: value for item, value in write_reference(draft, 0).items() if item in Row._fields}
