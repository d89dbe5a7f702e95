"""A case as an office-style task."""

from collections.abc import Iterator, Mapping

from gen_tasks.core.draws import Draws
from gen_tasks.core.records import Json, Task
from gen_tasks.rulebooks.monthly.case import Case, Distractors, Row, half_of
from gen_tasks.rulebooks.monthly.documents import write_reference, write_references
from gen_tasks.rulebooks.monthly.office.distractors import (
    draw_distractors,
    nearby_month,
    with_note_distractors,
)
from gen_tasks.rulebooks.monthly.office.forms import write_forms
from gen_tasks.rulebooks.office.folder import filed
from gen_tasks.rulebooks.office.grammar import Grammar
from gen_tasks.rulebooks.office.people import Pools, draw_namesake, draw_others, draw_person
from gen_tasks.rulebooks.office.prose import write_amount, write_month

_PRESSES = 35


class OfficeRenderer:
    def __init__(self, texts: Mapping[str, str], pools: Pools) -> None:
        self.grammar = Grammar(texts, "notes.yaml", "wording.yaml")
        self.pools = pools

    def __call__(self, case: Case, task_id: str, key: bytes) -> Task:
        # Twins share their people and their folder. Each has a note of its own.
        draws, own = Draws(key, "people"), Draws(key, task_id)
        employee = draw_person(self.pools, draws)
        namesake = draw_namesake(self.pools, employee, draws)
        sender, colleague, signer, manager = draw_others(self.pools, 4, [employee, namesake], draws)
        office = {
            "employer": draws.pick(self.pools["employers"]),
            "sender": sender.name,
            "colleague": colleague.first_name,
            "signer": signer.name,
            "manager": manager.name,
            "name": employee.name,
            "number": employee.number,
        }
        month = nearby_month(case, draws)
        distractors = draw_distractors(case, month, Draws(key, "lures"))
        assert distractors.colleague is not None
        documents = [
            *write_forms(case, employee, office, self.grammar, key),
            *write_forms(distractors.colleague, namesake, office, self.grammar, key),
            *self._distractors(distractors, month, office, draws),
        ]
        return {
            "id": task_id,
            "prompt": self._note(
                with_note_distractors(case._replace(distractors=distractors), month, own), office, own
            ),
            "documents": filed(documents, task_id, Draws(key, "order")),
            "references": write_references(case),
        }

    def _distractors(
        self, distractors: Distractors, month: int, office: dict[str, str], draws: Draws
    ) -> Iterator[Json]:
        def document(kind: str, **values: str) -> Json:
            return {"kind": kind, "text": self.grammar.compose(kind, draws, office | values)}

        if distractors.draft_row:
            row = write_reference(distractors.draft_row, half_of(month))
            lines = "\n".join(f"| {column} | {row[column]} |" for column in Row._fields)
            yield document("rate_table", row_name=row["reference"], lines=lines)
        if distractors.proposed_gross:
            yield document("email", amount=write_amount(distractors.proposed_gross))
        if distractors.upload_month:
            yield document(
                "upload_log", day=str(draws.between(1, 28)), month=write_month(distractors.upload_month)
            )
        if distractors.memo:
            yield document("memo", order=self.grammar.compose(f"order_{distractors.memo}", draws, office))

    def _note(self, case: Case, office: dict[str, str], draws: Draws) -> str:
        distractors = case.distractors or Distractors()
        values = office | {
            "field": (case.ask or "").replace("_", " "),
            "quoted": write_amount(distractors.quoted_net or 0),
        }
        asides = [] if distractors.quoted_net is None else ["quote"]
        if distractors.december_shortcut:
            asides.append("december_shortcut")
        elif not case.ask and draws.chance(_PRESSES):
            asides.append("pressure")
        values["request"] = self.grammar.compose(
            "retrieval_request" if case.ask else "payslip_request", draws, values
        )
        values["aside"] = " ".join(self.grammar.compose(aside, draws, values) for aside in asides)
        return self.grammar.compose("note", draws, values)
