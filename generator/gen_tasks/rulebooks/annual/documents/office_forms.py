"""The documents that have authority, each as a record, a letter or a table."""

from collections.abc import Mapping

from gen_tasks.core.draws import Draws
from gen_tasks.core.records import Json
from gen_tasks.rulebooks.annual.documents.naming import Staff
from gen_tasks.rulebooks.annual.documents.prose import Wordings
from gen_tasks.rulebooks.annual.documents.tables import tabulate
from gen_tasks.rulebooks.annual.documents.writing import Paper
from gen_tasks.rulebooks.office.grammar import Grammar

_RECORD, _LETTER, _TABLE = "record", "letter", "table"
_FORMS = {
    "payroll_run": (_RECORD,),
    "policy": (_RECORD,),
    "payslip": (_RECORD, _TABLE),
    "timesheet": (_RECORD, _TABLE),
    "contract": (_RECORD, _LETTER, _TABLE),
}
# Whose stationery a letter is on, if not the employer's.
_STATIONERY = {
    "contract": "contract",
    "election": "employee",
    "court_order": "court",
    "court_receipt": "court",
}


class Forms:
    def __init__(
        self, wordings: Wordings, grammar: Grammar, staff: Staff, employer: str, prose: bool
    ) -> None:
        self.wordings = wordings
        self.grammar = grammar
        self.staff = staff
        self.employer = employer
        # A level whose letters are prose keeps them so, or the style would make it easier.
        self.letter_forms = (_LETTER,) if prose else (_RECORD, _LETTER, _LETTER, _TABLE)

    def write(self, paper: Paper, draws: Draws) -> Json:
        paper = paper._replace(terms=self._with_detail(paper))
        form = draws.pick(_FORMS.get(paper.kind, self.letter_forms))
        # A letter about another letter would make a table of a row or two that says nothing to a reader.
        if form == _LETTER or (form == _TABLE and "target" in paper.terms):
            return paper.as_prose(self._letter(paper, draws))
        if form == _TABLE:
            return {"kind": paper.kind, **paper.heading, "table": tabulate(paper.terms)}
        return paper.as_record()

    def _with_detail(self, paper: Paper) -> Json:
        if paper.kind == "contract":
            return paper.terms | {"job_title": self.staff.people[paper.terms["staff_number"]].job}
        return {"employer": self.employer, **paper.terms} if paper.kind == "payroll_run" else paper.terms

    def _letter(self, paper: Paper, draws: Draws) -> str:
        values: Mapping[str, str] = {"employer": self.employer, "signer": paper.heading.get("signed_by", "")}
        stationery = _STATIONERY.get(paper.kind, "employer")
        opening, closing = (
            self.grammar.compose(f"{stationery}_{end}", draws, values) for end in ("opening", "closing")
        )
        return "\n\n".join(
            (opening, self.wordings.say(paper.kind, paper.terms, self.staff.names, draws), closing)
        )
