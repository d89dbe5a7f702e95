"""Builds a case: people, then their letters, then limits that bind, then the history, then any defect."""

from gen_tasks.core.draws import Draws
from gen_tasks.core.errors import CaseError
from gen_tasks.core.money import RATE_UNIT
from gen_tasks.rulebooks.annual.days import first_day
from gen_tasks.rulebooks.annual.documents.checks import check_case
from gen_tasks.rulebooks.annual.facts import Case, Contract, Policy
from gen_tasks.rulebooks.annual.mistakes import changes_answer
from gen_tasks.rulebooks.annual.oracle.replay import outcome
from gen_tasks.rulebooks.annual.sampling import limits, pay_stories
from gen_tasks.rulebooks.annual.sampling.authority_stories import department
from gen_tasks.rulebooks.annual.sampling.casting import LEAD, Cast, Part, cast
from gen_tasks.rulebooks.annual.sampling.defects import DEFECTS, Defect, Spoil
from gen_tasks.rulebooks.annual.sampling.draft import Draft, Person
from gen_tasks.rulebooks.annual.sampling.given import Given
from gen_tasks.rulebooks.annual.sampling.levels import LEVELS
from gen_tasks.rulebooks.annual.sampling.mechanisms import MECHANISMS
from gen_tasks.rulebooks.annual.sampling.rehearsal import Rehearsal
from gen_tasks.rulebooks.annual.sampling.timesheets import keep_timesheets
from gen_tasks.rulebooks.base import Redraw
from gen_tasks.scenarios.template import Variant

_DEPARTMENT_SIZE = 5
# Added to a recovery limit that is not meant to bind.
_LOOSE_RECOVERY = 250_000


class Sampler:
    def __init__(self, variant: Variant, level: int, split: str) -> None:
        self.level = LEVELS[level]
        self.split = split
        self.given = Given(variant, level, split)

    def __call__(self, draws: Draws) -> tuple[Case, ...]:
        given, level = self.given, self.level
        names = (given.word(draws, "defect", ""), given.word(draws, "second_defect", ""))
        defects = [DEFECTS[name] for name in names if name]
        filler = given.word(draws, "filler", "true") == "true"
        forms = [bool(defects) and given.word(draws, "blocks", "true") == "true"]
        forms += [] if given.twin_blocks is None else [given.twin_blocks]
        if filler and level.decoys and not defects:
            defects = [DEFECTS[draws.pick(level.decoys)]]

        employees, runs = draws.pick(level.shapes)
        last = given.number(draws, "month", least=level.history[0] + runs)
        draft = Draft(draws, level, range(last - runs + 1, last + 1))
        needed = [name for defect in defects for name in defect.needs]
        parts = cast(draws, level, employees, [*given.mechanisms, *needed], filler)
        self._hire(draft, employees, parts.parts)
        _tell_stories(draft, parts.parts, filler)
        spoils = [defect.prepare(draft, draft.asked[LEAD]) for defect in defects]
        sound = self._finish(draft, parts.parts)

        cases = tuple(_spoilt(sound, defects, spoils, blocks) for blocks in forms)
        self._verify(next((case for case in cases if not outcome(case).blocker), sound), parts)
        return cases

    def _hire(self, draft: Draft, employees: int, parts: list[Part]) -> None:
        draws = draft.draws
        departments = [department(draft) for _ in range(-(-employees // _DEPARTMENT_SIZE))]
        on_timesheets = {
            part.employee for part in parts if part.mechanism in ("overtime", "replaced_timesheet")
        }
        for place in range(employees):
            hourly = place in on_timesheets or place == employees - 1
            contract = Contract(
                ref=draft.ref(),
                employee=draft.staff_number(),
                start_date=_start_date(draft, joins=Part("joining", place) in parts),
                monthly_salary=self.given.number(draws, "salary"),
                monthly_hours=draws.pick((151_67, 160_00, 162_50, 165_00, 168_00, 173_33))
                if hourly
                else None,
            )
            draft.asked.append(Person(contract, officers=departments[place % len(departments)]))
        if self.level.prose:
            salary = draft.share(draft.asked[0].contract.monthly_salary, 104, 118, 5_00)
            contract = Contract(
                draft.ref(), draft.staff_number(), first_day(1) - draws.between(30, 3000), salary
            )
            draft.colleagues.append(Person(contract, officers=departments[0]))

    def _policy(self, draft: Draft, recovers: bool) -> Policy:
        draws, given = draft.draws, self.given
        procedure = draws.pick(given.procedures)
        recovery_rate = given.number(draws, "policy.recovery_limit_rate")
        if not recovers and not given.pins("policy.recovery_limit_rate"):
            recovery_rate += _LOOSE_RECOVERY
        return Policy(
            ref=draft.ref(),
            day_count=procedure.day_count,
            rounding=procedure.rounding,
            weekday_multiplier=draws.pick((1_250_000, 1_350_000, 1_500_000, 1_500_000)),
            weekend_multiplier=draws.pick((1_750_000, 1_800_000, 2_000_000, 2_500_000)),
            recovery_limit_rate=recovery_rate,
            deduction_budget_rate=RATE_UNIT,  # until the rehearsal shows what is claimed
            deduction_order=procedure.deduction_order,
            bonus_bears_contribution=given.word(draws, "policy.bonus_bears_contribution") == "true",
            tax_refund=given.word(draws, "policy.tax_refund"),
        )

    def _finish(self, draft: Draft, parts: list[Part]) -> Case:
        planned = {part.mechanism for part in parts}
        second_from = draft.late_month() if "refund" in planned else draft.draws.between(3, 11)
        policy = self._policy(draft, recovers="recovery" in planned)
        rehearsal = Rehearsal(draft, policy, limits.open_rows(draft, second_from))
        limits.loosen(rehearsal)
        for part in parts:
            if tuning := MECHANISMS[part.mechanism].tuning:
                tuning(rehearsal, draft.asked[part.employee])
        limits.own_rows(rehearsal, self.split)
        return rehearsal.finished_case()

    def _verify(self, case: Case, parts: Cast) -> None:
        result = outcome(case)
        if result.blocker:
            raise Redraw(f"the stories happened to give {result.blocker.reason_code}")
        paid = [payslip.lines for payslip in case.payslips] + [
            slip.lines for run in result.runs for slip in run
        ]
        if any(lines.net_pay <= 0 for lines in paid):
            raise Redraw("a payslip has no net pay")
        for name in parts.required:
            if not changes_answer(case, MECHANISMS[name].off_switch):
                raise Redraw(f"the mechanism {name} does not change the answer")
        planned = {part.mechanism for part in parts.parts}
        telling = sum(changes_answer(case, MECHANISMS[name].off_switch) for name in planned)
        if telling < min(self.level.least, len(planned)):
            raise Redraw("too few mechanisms change the answer")


def _start_date(draft: Draft, joins: bool) -> int:
    """Early enough for the level's history. Where that is short, the employee joined this year."""
    draws, (fewest, most), first_run = draft.draws, draft.level.history, draft.runs[0]
    month = 1
    if joins or first_run - 1 > most or draws.chance(20):
        month = first_run - draws.between(fewest, min(most, first_run - 1))
    if joins:
        return first_day(month) + draws.between(3, 11)
    return first_day(month) - (draws.between(30, 3000) if month == 1 else 0)


def _tell_stories(draft: Draft, parts: list[Part], filler: bool) -> None:
    for part in parts:
        if story := MECHANISMS[part.mechanism].story:
            story(draft, draft.asked[part.employee])
    for place, person in enumerate(draft.asked):
        if filler and draft.level.number >= 3:
            if draft.draws.chance(70):
                pay_stories.deductions(draft, person)
            for month in range(person.first_month, draft.runs[0]):
                if draft.draws.chance(75 if len(draft.runs) == 1 else 30):
                    pay_stories.past(draft, person, month)
        if person.contract.monthly_hours:
            overtime, replaced = (Part(name, place) in parts for name in ("overtime", "replaced_timesheet"))
            keep_timesheets(draft, person, overtime, replaced)


def _spoilt(case: Case, defects: list[Defect], spoils: list[Spoil], blocks: bool) -> Case:
    """The case with its defects, of which a second always blocks."""
    forms = (blocks, True)
    for spoil, form in zip(spoils, forms, strict=False):
        case = spoil(case, form)
    try:
        check_case(case)
    except CaseError as error:
        raise Redraw("two stories got in each other's way") from error
    planted = [defect.reason_code for defect, form in zip(defects, forms, strict=False) if form]
    blocker = outcome(case).blocker
    if (blocker.reason_code not in planted) if blocker else planted:
        raise Redraw("other letters happened to make or unmake a blocker")
    return case
