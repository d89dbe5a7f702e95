"""The documents that have authority, each as JSON, a letter or a table."""

from collections.abc import Iterator, Mapping

from gen_tasks.core.draws import Draws
from gen_tasks.core.records import Json
from gen_tasks.rulebooks.monthly.case import Case
from gen_tasks.rulebooks.monthly.documents import write_documents
from gen_tasks.rulebooks.office.grammar import Grammar
from gen_tasks.rulebooks.office.people import Person
from gen_tasks.rulebooks.office.prose import write_amount, write_month

LABELS = {
    "payroll_month": "payroll month",
    "gross_pay": "gross pay",
    "allowed_deduction": "allowed deduction",
}


def write_forms(
    case: Case, person: Person, office: Mapping[str, str], grammar: Grammar, key: bytes
) -> Iterator[Json]:
    """The case's documents without ids. Each has its own stream, so that twins' keep the same form."""
    values = {**office, "name": person.name, "number": person.number, "job": person.job}
    for plain in write_documents(case, ""):
        kind = plain["kind"]
        draws = Draws(key, f"{person.number} {kind}")
        form = draws.pick(("json", "letter", "table"))
        if form == "json":
            facts = {name: value for name, value in plain.items() if name not in ("id", "kind")}
            yield {"kind": kind, "employee": person.name, "employee_number": person.number, **facts}
        else:
            own = _values(case, kind, form, grammar, Draws(key, f"{person.number} {kind} facts"))
            symbol = f"{'record' if kind == 'payroll' else kind}_{form}"
            yield {"kind": kind, "text": grammar.compose(symbol, draws, values | own)}


def _values(case: Case, kind: str, form: str, grammar: Grammar, draws: Draws) -> dict[str, str]:
    if kind == "contract":
        return {"amount": write_amount(case.contract_gross_pay or 0)}
    if kind == "amendment" and case.amendment:
        amount, month, approved = case.amendment
        return {
            "amount": write_amount(amount),
            "month": write_month(month),
            "approval": grammar.compose("approved" if approved else "unapproved", draws, {}),
            "status": "Approved" if approved else "Draft, awaiting approval",
        }
    lines = []
    for fact, label in LABELS.items():
        number = getattr(case, fact)
        if number is None and fact not in case.nulls:
            continue
        value = (
            "" if number is None else write_month(number) if fact == "payroll_month" else write_amount(number)
        )
        if form == "table":
            lines.append(f"| {label.capitalize()} | {value or '(blank)'} |")
        else:
            lines.append(
                grammar.compose(
                    f"stated_{fact}" if value else "blank", draws, {"label": label, "value": value}
                )
            )
    if form == "table":
        return {"facts": "\n".join(lines)}
    return {"facts": " ".join(lines) or "Nothing else has been entered."}
