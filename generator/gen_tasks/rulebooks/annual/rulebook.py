"""The annual rulebook's parts, behind the interface that all rulebooks share."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace

from gen_tasks.core.records import Json, Task
from gen_tasks.rulebooks.annual import answers, measures
from gen_tasks.rulebooks.annual.days import format_month
from gen_tasks.rulebooks.annual.documents.reading import read_case, read_run
from gen_tasks.rulebooks.annual.documents.writing import PlainWriter
from gen_tasks.rulebooks.annual.facts import Case
from gen_tasks.rulebooks.annual.mistakes import MISTAKES
from gen_tasks.rulebooks.annual.office.reading import read_distractors
from gen_tasks.rulebooks.annual.office.writing import OfficeWriter
from gen_tasks.rulebooks.annual.oracle import working
from gen_tasks.rulebooks.annual.oracle.blockers import REASONS
from gen_tasks.rulebooks.annual.oracle.replay import outcome
from gen_tasks.rulebooks.annual.sampling.levels import LEVELS
from gen_tasks.rulebooks.annual.sampling.sampler import Sampler
from gen_tasks.rulebooks.base import Field, Limits, Rulebook, Step
from gen_tasks.rulebooks.office.people import Pools
from gen_tasks.scenarios.template import Variant

_ADVICE = {code: reason.advice for code, reason in REASONS.items()}


class Annual(Rulebook[Case]):
    name = "annual"
    decisions = ("calculate", "clarify")
    reasons = _ADVICE
    mistakes = MISTAKES
    levels = tuple(LEVELS)
    default_levels = (1, 2, 3, 4, 5)
    max_draws = 200
    searchable = True

    def sampler(self, variant: Variant, level: int | None, split: str) -> Sampler:
        assert level is not None
        return Sampler(variant, level, split)

    def renderer(self, texts: Mapping[str, str], pools: Pools | None) -> Callable[[Case, str, bytes], Task]:
        return PlainWriter(texts) if pools is None else OfficeWriter(texts, pools)

    def read(self, task: Task) -> Case:
        case = read_case(task)
        return replace(case, distractors=read_distractors(task, case))

    def solve(self, case: Case, mistake: str | None = None) -> Json:
        return answers.answer_of(outcome(case, mistake))

    def explain(self, case: Case) -> list[Step]:
        return working.explain(case)

    def programs(self, case: Case) -> list[str]:
        return working.programs(case)

    def tags(self, case: Case) -> list[str]:
        return measures.tags(case)

    def rows(self, case: Case) -> list[tuple[int, ...]]:
        return [row.numbers for row in case.rows]

    def differences(self, case: Case, other: Case) -> list[str]:
        return measures.differences(case, other)

    def identity(self, case: Case) -> Hashable:
        return measures.identity(case)

    def fields(self, answer: Json) -> dict[str, Field]:
        return answers.fields_of(answer)

    def limits(self, task: Task) -> Limits:
        """Enough to read every document twice, one call a turn, and to work each payslip out in steps."""
        documents = task["documents"]
        runs = [read_run(document) for document in documents if document["kind"] == "payroll_run"]
        payslips = sum(len(run["employees"]) * len(run["runs"]) for run in runs)
        turns = 20 + 2 * len(documents) + 20 * payslips
        return Limits(turns=turns, tool_calls=2 * turns, reply_characters=16_000 + 1_500 * payslips)

    def blind_reply(self, decision: str) -> Json:
        if decision == "clarify":
            return answers.clarification("MISSING_TIMESHEET", [], [format_month(12)])
        return answers.blank_calculation()


RULEBOOK = Annual()
