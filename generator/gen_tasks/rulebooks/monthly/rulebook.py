"""The monthly rulebook's parts, behind the interface that all rulebooks share."""

from collections.abc import Callable, Hashable, Mapping

from gen_tasks.core.money import format_money
from gen_tasks.core.records import Json, Task
from gen_tasks.rulebooks.base import Field, Limits, Rulebook, Step, Verdict
from gen_tasks.rulebooks.monthly import documents, working
from gen_tasks.rulebooks.monthly.case import Case, differences
from gen_tasks.rulebooks.monthly.constraints import compile_constraints
from gen_tasks.rulebooks.monthly.mistakes import MISTAKEN_ORACLES, MISTAKES
from gen_tasks.rulebooks.monthly.office import mistakes as office_mistakes  # noqa: F401 (registers them)
from gen_tasks.rulebooks.monthly.office.reading import employee_number, read_office
from gen_tasks.rulebooks.monthly.office.writing import OfficeRenderer
from gen_tasks.rulebooks.monthly.oracle import (
    BLOCKER_CLAUSES,
    CURRENCY,
    ORACLE,
    PAYSLIP_CLAUSES,
    RETRIEVABLE,
    Payslip,
)
from gen_tasks.rulebooks.monthly.sampler import Sampler
from gen_tasks.rulebooks.monthly.tags import tags
from gen_tasks.rulebooks.office.people import Pools
from gen_tasks.scenarios.source import read_yaml
from gen_tasks.scenarios.template import Variant

_REASONS = {
    "MISSING_GROSS_PAY": "The payroll record has no gross pay. Please provide the gross pay for this month.",
    "MISSING_PAYROLL_MONTH": "The payroll record has no payroll month. Please tell me which month it is for.",
    "NO_APPLICABLE_REFERENCE": (
        "No reference row covers the payroll month. Please correct the month, or supply a row that covers it."
    ),
    "CONFLICTING_GROSS_PAY": (
        "The contract and the payroll record disagree on gross pay, and no amendment resolves that. "
        "Please confirm the right amount, or provide an approved amendment for it."
    ),
}

# Name, clauses, and whether it is computed.
_PAYSLIP_FIELDS = (
    ("currency", ("R1",), False),
    ("gross_pay", ("R1",), False),
    ("employee_contribution", ("R2", "R3"), True),
    ("allowed_deduction", ("R4",), False),
    ("taxable_pay", ("R4",), True),
    ("income_tax", ("R2", "R5"), True),
    ("net_pay", ("R6",), True),
)


class Monthly(Rulebook[Case]):
    name = "monthly"
    decisions = ("calculate", "clarify", "retrieve")
    reasons = _REASONS
    mistakes = MISTAKES
    max_draws = 2000
    max_decision_share = 0.6
    grades_explanations = True

    def sampler(self, variant: Variant, level: int | None, split: str) -> Sampler:
        return Sampler(compile_constraints(variant), split)

    def pins_a_row(self, variant: Variant) -> bool:
        constraints = compile_constraints(variant)
        return constraints.pins("row") or constraints.pins("other_row")

    def renderer(self, texts: Mapping[str, str], pools: Pools | None) -> Callable[[Case, str, bytes], Task]:
        if pools is not None:
            return OfficeRenderer(texts, pools)
        wording = read_yaml(texts["prompts.yaml"], "prompts.yaml").data
        prompts: dict[str | None, str] = {None: wording["payslip"]}
        prompts |= {field: wording["retrieval"].replace("{field}", field) for field in RETRIEVABLE}

        def render(case: Case, task_id: str, key: bytes) -> Task:
            return {
                "id": task_id,
                "prompt": prompts[case.ask],
                "documents": documents.write_documents(case, task_id),
                "references": documents.write_references(case),
            }

        return render

    def read(self, task: Task) -> Case:
        rows, ask = documents.read_rows(task["references"]), documents.read_ask(task["prompt"])
        if number := employee_number(task["prompt"]):
            return read_office(task, number, rows, ask)
        return documents.read_case(task["documents"], rows, ask)

    def solve(self, case: Case, mistake: str | None = None) -> Json:
        return (ORACLE if mistake is None else MISTAKEN_ORACLES[mistake]).answer(case)

    def explain(self, case: Case) -> list[Step]:
        return working.explain(case)

    def programs(self, case: Case) -> list[str]:
        return working.programs(case)

    def tags(self, case: Case) -> list[str]:
        return tags(case)

    def rows(self, case: Case) -> list[tuple[int, ...]]:
        return [*case.rows]

    def differences(self, case: Case, other: Case) -> list[str]:
        return differences(case, other)

    def identity(self, case: Case) -> Hashable:
        return case[:-1]  # all but the lures

    def fields(self, answer: Json) -> dict[str, Field]:
        decision = answer["decision"]
        fields = {"decision": Field(decision, ("R8",) if decision == "retrieve" else ("R7",))}
        if decision == "calculate":
            for name, clauses, computed in _PAYSLIP_FIELDS:
                fields[name] = Field(answer[name], clauses, computed)
        elif decision == "clarify":
            code = answer["reason_code"]
            fields["reason_code"] = Field(code, BLOCKER_CLAUSES.get(code, ("R7",)))
        else:
            field = answer["field"]
            fields["field"] = Field(field, ("R8",))
            sources = RETRIEVABLE[field].clauses if field in RETRIEVABLE else ("R8",)
            fields["value"] = Field(_by_value(answer["value"]), sources, computed=True)
        return fields

    def limits(self, task: Task) -> Limits:
        documents = len(task["documents"])
        return Limits(turns=12 + documents, tool_calls=20 + 2 * documents, reply_characters=16_000)

    def blind_reply(self, decision: str) -> Json:
        if decision == "clarify":
            reply = ORACLE.clarification(["CONFLICTING_GROSS_PAY"])
            return reply | {"explanation": _REASONS["CONFLICTING_GROSS_PAY"]}
        payslip = Payslip(3000_00, 150_00, 0, 2850_00, 185_00, 2665_00)
        amounts = dict(zip(Payslip._fields, map(format_money, payslip), strict=True))
        return {"decision": "calculate", "currency": CURRENCY, **amounts, "clauses": [*PAYSLIP_CLAUSES]}

    def check_explanation(self, reason_code: str, text: str) -> Verdict:
        # Its patterns are slow to compile, and generation never needs them.
        from gen_tasks.rulebooks.monthly.explanation import check_explanation

        return check_explanation(reason_code, text)


def _by_value(number: str) -> str:
    """One spelling for 3500, 3500.0 and 3500.00."""
    whole, _, fraction = number.partition(".")
    return f"{whole.lstrip('0') or '0'}.{fraction.rstrip('0'):0<2}"


RULEBOOK = Monthly()
