"""What a rulebook gives the rest of the project. Nothing outside rulebooks/ holds payroll logic."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from typing import Generic, NamedTuple, TypeVar

from gen_tasks.core import schema
from gen_tasks.core.draws import Draws
from gen_tasks.core.records import Json, Task
from gen_tasks.rulebooks.office.people import Pools
from gen_tasks.scenarios.template import Variant

CaseT = TypeVar("CaseT")


class Redraw(Exception):
    """This draw is of no use. Its one argument is the cause, counted for the user if no draw succeeds."""


class Mistake(NamedTuple):
    summary: str
    office_only: bool = False
    levels: tuple[int, ...] = ()  # where a suite can be expected to expose it; empty: everywhere


class Field(NamedTuple):
    """One value of an answer."""

    value: str  # canonical, so that equal values are equal strings
    clauses: tuple[str, ...]
    computed: bool = False  # counts toward the partial credit of a wrong reply


class Step(NamedTuple):
    """One line of a worked solution."""

    clause: str
    text: str


class Limits(NamedTuple):
    """What one episode may use."""

    turns: int
    tool_calls: int
    reply_characters: int


class Verdict(NamedTuple):
    """The three criteria for the explanation of a clarification."""

    names_blocker: bool
    asks_for_resolution: bool
    claims_no_result: bool


class Rulebook(ABC, Generic[CaseT]):
    """A case is the rulebook's own type for the facts of one task; other code only passes it around.

    Every answer has a `decision`. A `clarify` answer has a `reason_code`. An answer with `clauses` is
    graded on its citations.
    """

    name: str
    decisions: tuple[str, ...]
    reasons: Mapping[str, str]  # reason code -> what blocks, and what would resolve it
    mistakes: Mapping[str, Mistake]
    levels: tuple[int, ...] = ()
    default_levels: tuple[int, ...] = ()
    max_draws: int  # redraws of one case before its template is called impossible
    max_decision_share: float = 0.9  # of a whole suite, for the audit
    searchable: bool = False  # its tasks also get `search_documents`
    grades_explanations: bool = False

    # Making tasks

    @abstractmethod
    def sampler(
        self, variant: Variant, level: int | None, split: str
    ) -> Callable[[Draws], tuple[CaseT, ...]]:
        """Compile a variant into a function that draws its case, and then its twin if it has one.

        A fault of the template raises `place.error(...)`; an unlucky draw raises `Redraw`. The caller
        verifies `expect` and `exposes`. Rows must belong to `split`.
        """

    def pins_a_row(self, variant: Variant) -> bool:
        """Whether the variant fixes a whole reference row, which no split can then own."""
        return False

    @abstractmethod
    def renderer(self, texts: Mapping[str, str], pools: Pools | None) -> Callable[[CaseT, str, bytes], Task]:
        """A function of a case, its task's id, and a key for `Draws` that twins share.

        `texts` are the recipe's text files by name. `pools` is given in office style only.
        """

    def effort(self, level: int | None) -> int:
        """Roughly how many monthly tasks cost as much to make as one of these. It sizes workers' jobs."""
        return 1 if level is None else 20 << level

    # Solving them

    @abstractmethod
    def read(self, task: Task) -> CaseT:
        """The case, from what an agent can see alone. A data error raises `CaseError`."""

    @abstractmethod
    def solve(self, case: CaseT, mistake: str | None = None) -> Json:
        """The right answer, or the one that a named mistake gives. Never raises on a valid case."""

    @abstractmethod
    def explain(self, case: CaseT) -> list[Step]:
        """The worked solution, by clause."""

    @abstractmethod
    def programs(self, case: CaseT) -> list[str]:
        """Calculator programs that do the solution's arithmetic, for the `oracle` agent to run."""

    # Checking suites

    @abstractmethod
    def tags(self, case: CaseT) -> list[str]:
        """Labels measured from the case."""

    @abstractmethod
    def rows(self, case: CaseT) -> list[tuple[int, ...]]:
        """The numbers of each reference row, as `split_of` takes them."""

    @abstractmethod
    def differences(self, case: CaseT, other: CaseT) -> list[str]:
        """The facts in which two cases differ. Twins have exactly one."""

    def identity(self, case: CaseT) -> Hashable:
        """Equal for two cases exactly when they are the same task, whatever their ids and style."""
        return repr(case)

    # Grading replies

    def reply_fault(self, reply: Json) -> str | None:
        """Why a reply's JSON object is malformed, or None."""
        fault = schema.fault(f"{self.name}-reply", reply)
        return None if fault is None else str(fault)

    @abstractmethod
    def fields(self, answer: Json) -> dict[str, Field]:
        """The values of a well-formed answer by name, in the order in which they are worked out.

        `clauses` and `explanation` are left out.
        """

    @abstractmethod
    def limits(self, task: Task) -> Limits: ...

    @abstractmethod
    def blind_reply(self, decision: str) -> Json:
        """One fixed, well-formed `calculate` or `clarify` reply, for agents that never read the case."""

    def check_explanation(self, reason_code: str, text: str) -> Verdict:
        """The offline check, which only a rulebook with `grades_explanations` has."""
        raise NotImplementedError

    def model_explanation(self, reason_code: str) -> str:
        """An explanation that scripted agents can give."""
        return self.reasons[reason_code]
