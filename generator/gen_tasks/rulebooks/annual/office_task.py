"""An annual case in office style: its people, and the figures of its distractors."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gen_tasks.core.draws import Draws
from gen_tasks.core.money import format_rate
from gen_tasks.core.records import Json, Task
from gen_tasks.rulebooks.annual.days import first_day, format_day
from gen_tasks.rulebooks.annual.documents.naming import Staff
from gen_tasks.rulebooks.annual.documents.office_forms import Forms
from gen_tasks.rulebooks.annual.documents.prose import Wordings
from gen_tasks.rulebooks.annual.documents.writing import assemble, papers_of
from gen_tasks.rulebooks.annual.facts import Case, Contract, Row, lookalike_of, namesake_of
from gen_tasks.rulebooks.annual.letters import Amendment, Bonus, Leave, LeavingNotice, Timesheet
from gen_tasks.rulebooks.annual.mistakes import outcome_with
from gen_tasks.rulebooks.annual.mistakes.with_distractors import VOCABULARY
from gen_tasks.rulebooks.office.distractors import Distractors
from gen_tasks.rulebooks.office.grammar import Grammar
from gen_tasks.rulebooks.office.people import Pools, draw_others
from gen_tasks.rulebooks.office.writing import (
    DrawnDistractors,
    NoteSubject,
    OfficeTask,
    Values,
    quoted_figure,
)

# Percentages of notes.
_QUOTES_RIGHT, _SHORTCUTS = 30, 20
_QUOTED_MISTAKES = (
    *("wrong-row", "month-alone-tax", "no-back-pay", "contract-salary", "month-end-salary"),
    *("wrong-day-count", "ignore-leave", "ignore-overtime", "ignore-bonus", "ignore-election"),
    *("ignore-orders", "ignore-ceiling", "ignore-revocation", "ignore-authority", "wrong-employee"),
    *("use-draft-rates", "pay-proposed-raise"),
)


class AnnualOfficeTask(OfficeTask):
    vocabulary = VOCABULARY

    def __init__(self, grammar: Grammar, wordings: Wordings, pools: Pools, case: Case, key: bytes) -> None:
        super().__init__(grammar, key)
        self.refs, draws = _spare_refs(case, Draws(key, "refs")), self.distractor_draws
        employees, count = draws.shuffled(case.employees), 1 + len(case.employees) // 4
        alone = [employee for employee in employees if namesake_of(employee) not in case.contracts][:count]
        kinds = self.choose_kinds(3)
        contracts = [_lookalike(case.contracts[employee], next(self.refs), draws) for employee in alone]
        letters = [_letter_for(contract, case, next(self.refs), draws) for contract in contracts]
        everyone = case.contracts | {contract.employee: contract for contract in contracts}
        self.case = replace(case, contracts=everyone, letters=(*case.letters, *letters))
        self.staff = staff = Staff(self.case, pools, self.draws)
        asked = [staff.people[employee] for employee in case.employees]
        self.values = {
            "employer": self.draws.pick(pools["employers"]),
            "sender": staff.stranger().name,
            "colleague": draw_others(pools, 1, asked, self.draws)[0].first_name,
            "manager": staff.stranger().name,
            "director": staff.names[case.director],
            "registrar": staff.names[case.registrar],
        }
        self.forms = Forms(wordings, grammar, staff, self.values["employer"], case.prose)
        # Nobody proposes a raise for a leaver. If there is no other employee, it is for a colleague.
        people = dict.fromkeys((*employees, *reversed(everyone)))
        staying = [person for person in people if not case.filed(LeavingNotice, person)][:count]
        self.distractors = DrawnDistractors(
            _draft_table(draws.pick(case.rows), draws) if "rate_table" in kinds else {},
            [self._raise(person, draws) for person in staying] if "email" in kinds else [],
            _upload(case, key) if "upload_log" in kinds else {},
            draws.pick(list(VOCABULARY.memo_orders)) if "memo" in kinds else None,
        )

    def _about(self, employee: str) -> Values:
        return {"name": self.staff.names[employee], "number": employee}

    def _raise(self, employee: str, draws: Draws) -> Values:
        stated = [amendment.monthly_salary or 0 for amendment in self.case.filed(Amendment, employee)]
        highest = max([self.case.contracts[employee].monthly_salary, *stated])
        salary = highest * draws.between(104, 112) // 100 // 50_00 * 50_00 + 50_00
        return self._about(employee) | {"amount": self.amount(salary)}

    def note_subject(self, distractors: Distractors, draws: Draws) -> NoteSubject:
        case = replace(self.case, distractors=distractors)
        employee = draws.pick(case.employees)

        def net_pay(mistake: str | None) -> int:
            result = outcome_with(case, mistake)
            return 0 if result.blocker else result.runs[-1][case.employees.index(employee)].lines.net_pay

        def quotable(mistake: str | None) -> int | None:
            return figure if (figure := net_pay(mistake)) > 0 or mistake is None else None

        def quote() -> int:
            # A blocked case has no figure of its own, so the colleague has worked past the blocker.
            if not net_pay(None):
                return abs(net_pay("ignore-blockers"))
            return quoted_figure(quotable, _QUOTED_MISTAKES, _QUOTES_RIGHT, draws) or net_pay(None)

        far_end = "January" if case.runs[-1].month >= case.rows[-1].first_month else "December"
        return NoteSubject(self._about(employee) | {"row_month": far_end}, _SHORTCUTS, quote)

    def assemble(self, task_id: str, note: str, distractors: list[Json]) -> Task:
        papers = papers_of(self.case, self.staff.names)
        documents = [self.forms.write(paper, Draws(self.key, paper.heading["ref"])) for paper in papers]
        documents += [{"kind": one["kind"], "ref": next(self.refs)} | one for one in distractors]
        return assemble(self.case, task_id, note, documents)


def _spare_refs(case: Case, draws: Draws) -> Iterator[str]:
    used = {case.ref, case.policy.ref, *case.by_ref}
    used.update(contract.ref for contract in case.contracts.values())
    used.update(payslip.ref for payslip in case.payslips)
    while True:
        if (ref := f"D-{draws.between(10_000, 99_999)}") not in used:
            used.add(ref)
            yield ref


def _lookalike(contract: Contract, ref: str, draws: Draws) -> Contract:
    salary = contract.monthly_salary + draws.pick((-1, 1)) * draws.between(60_00, 600_00, 5_00)
    started = first_day(1) - draws.between(30, 3000)
    return Contract(ref, lookalike_of(contract.employee), started, salary, contract.monthly_hours)


def _letter_for(colleague: Contract, case: Case, ref: str, draws: Draws) -> Amendment | Bonus:
    """A sound letter, known to a run, that concerns only the colleague."""
    month, cut_off = draws.pick(case.runs)
    received = cut_off - draws.below(20)
    signed = received - draws.below(6)
    common: dict[str, Any] = {"ref": ref, "signer": case.director, "signed": signed, "received": received}
    if draws.chance(50):
        return Bonus(
            **common, employee=colleague.employee, amount=draws.between(200_00, 1500_00, 10_00), month=month
        )
    salary = colleague.monthly_salary + draws.between(100_00, 700_00, 5_00)
    start = first_day(month) + draws.between(1, 12)
    return Amendment(**common, employee=colleague.employee, monthly_salary=salary, start=start)


def _draft_table(row: Row, draws: Draws) -> Values:
    rates = {"contribution_rate": row.contribution_rate}
    rates |= {f"rate of bracket {number}": rate for number, (_, rate) in enumerate(row.brackets, 1)}
    return {item: format_rate(abs(rate + draws.pick((-2, -1, 1, 2)) * 7_500)) for item, rate in rates.items()}


def _upload(case: Case, key: bytes) -> Values:
    """A recent letter, logged as uploaded after the last cut-off. Twins nearly always pick the same."""
    since = first_day(case.runs[0].month)
    recent = [
        letter
        for letter in case.letters
        if isinstance(letter, (Amendment, Bonus, Leave, Timesheet)) and letter.signed >= since
    ]
    if not recent:
        return {}
    letter = min(recent, key=lambda letter: Draws(key, f"upload {letter.ref}").word())
    return {"ref": letter.ref, "day": format_day(case.runs[-1].cut_off + Draws(key, "upload").between(4, 12))}
