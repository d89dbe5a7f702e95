"""A case as an office-style task."""

from collections.abc import Iterator, Mapping

from gen_tasks.core.draws import Draws
from gen_tasks.core.money import format_rate
from gen_tasks.core.records import Task
from gen_tasks.rulebooks.annual.days import format_day
from gen_tasks.rulebooks.annual.documents.prose import WORDINGS_FILE, Wordings
from gen_tasks.rulebooks.annual.documents.writing import assemble, papers_of
from gen_tasks.rulebooks.annual.facts import Case, Distractors
from gen_tasks.rulebooks.annual.office.distractors import spare_refs, with_distractors, with_note_distractors
from gen_tasks.rulebooks.annual.office.forms import Forms
from gen_tasks.rulebooks.annual.office.people import Staff
from gen_tasks.rulebooks.office.grammar import Grammar
from gen_tasks.rulebooks.office.people import Pools, draw_others
from gen_tasks.rulebooks.office.prose import write_amount

_PRESSES = 35


class OfficeWriter:
    def __init__(self, texts: Mapping[str, str], pools: Pools) -> None:
        self.grammar = Grammar(texts, "notes.yaml", "wording.yaml")
        self.wordings = Wordings(texts[WORDINGS_FILE])
        self.pools = pools

    def __call__(self, case: Case, task_id: str, key: bytes) -> Task:
        # Twins share their people and their folder. Each has a note of its own.
        draws, own = Draws(key, "people"), Draws(key, task_id)
        refs = spare_refs(case, Draws(key, "refs"))
        case = with_distractors(case, refs, key)
        staff = Staff(case, self.pools, draws)
        asked = [staff.people[employee] for employee in case.employees]
        office = {
            "employer": draws.pick(self.pools["employers"]),
            "sender": staff.stranger().name,
            "colleague": draw_others(self.pools, 1, asked, draws)[0].first_name,
            "manager": staff.stranger().name,
            "director": staff.names[case.director],
            "registrar": staff.names[case.registrar],
        }
        forms = Forms(self.wordings, self.grammar, staff, office["employer"], case.prose)
        documents = [
            forms.write(paper, Draws(key, paper.heading["ref"])) for paper in papers_of(case, staff.names)
        ]
        for kind, values in self._distractors(case.distractors, staff, draws):
            text = self.grammar.compose(kind, draws, office | values)
            documents.append({"kind": kind, "ref": next(refs), "text": text})
        return assemble(case, task_id, self._note(case, staff, office, own), documents)

    def _distractors(
        self, distractors: Distractors, staff: Staff, draws: Draws
    ) -> Iterator[tuple[str, dict[str, str]]]:
        if distractors.draft_rates:
            items = (
                "contribution_rate",
                *(f"rate of bracket {n}" for n in range(1, len(distractors.draft_rates))),
            )
            rates = zip(items, map(format_rate, distractors.draft_rates), strict=True)
            yield "rate_table", {"lines": "\n".join(f"| {item} | {rate} |" for item, rate in rates)}
        for employee, salary in distractors.raises:
            yield "email", _about(staff, employee) | {"amount": write_amount(salary)}
        if distractors.upload:
            yield "upload_log", {"ref": distractors.upload.ref, "day": format_day(distractors.upload.day)}
        if distractors.memo:
            yield (
                "memo",
                {"order": self.grammar.compose(f"no_{distractors.memo.replace(' ', '_')}", draws, {})},
            )

    def _note(self, case: Case, staff: Staff, office: dict[str, str], draws: Draws) -> str:
        employee = draws.pick(case.employees)
        distractors = with_note_distractors(case, employee, draws)
        values = office | _about(staff, employee)
        asides = []
        if distractors.quote:
            values["quoted"] = write_amount(distractors.quote.net_pay)
            asides.append("quote")
        if distractors.shortcut:
            values["row_month"] = distractors.shortcut
            asides.append("shortcut")
        elif draws.chance(_PRESSES):
            asides.append("pressure")
        values["aside"] = " ".join(self.grammar.compose(aside, draws, values) for aside in asides)
        return self.grammar.compose("note", draws, values)


def _about(staff: Staff, employee: str) -> dict[str, str]:
    return {"name": staff.names[employee], "number": employee}
