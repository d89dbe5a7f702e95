"""Data errors: what a case must not contain, because the rules would then have no answer, or two."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from gen_tasks.core.errors import CaseError, clip
from gen_tasks.rulebooks.annual import letters as kinds
from gen_tasks.rulebooks.annual.days import last_day, month_of
from gen_tasks.rulebooks.annual.facts import Case
from gen_tasks.rulebooks.annual.letters import Amendment, Correction, Letter

MAX_CHAIN = 60

_REVISABLE = (
    *(kinds.Delegation, Amendment, kinds.Leave, kinds.LeavingNotice),
    *(kinds.Bonus, kinds.Pool, kinds.NetBonus),
)
_TARGETS: dict[type[Letter], tuple[type[Letter], ...]] = {
    kinds.Revocation: (*_REVISABLE, kinds.Revocation, Correction),
    Correction: _REVISABLE,
    kinds.Receipt: (kinds.Order,),
}


def check_case(case: Case) -> None:
    for fault in (*_record_faults(case), *_employee_faults(case), *_rank_faults(case)):
        raise CaseError(fault)
    for letter in case.letters:
        for fault in (*_term_faults(case, letter), *_link_faults(case, letter)):
            raise CaseError(f"document {clip(letter.ref)}: {fault}")
    _check_chains(
        "letters that name letters", ((one.ref, ref) for one in case.letters for ref, _ in _links(one))
    )
    amendments = (one for one in case.letters if isinstance(one, Amendment))
    _check_chains("salaries", ((one.employee, one.colleague) for one in amendments if one.colleague))
    delegations = (one for one in case.letters if isinstance(one, kinds.Delegation))
    _check_chains("delegations", ((one.holder, one.signer) for one in delegations))


def _record_faults(case: Case) -> Iterator[str]:
    for run, following in pairwise(case.runs):
        if following.month != run.month + 1 or following.cut_off <= run.cut_off:
            yield "the runs must be in consecutive months, with cut-offs in order"
    if any(row.last_month >= following.first_month for row, following in pairwise(case.rows)):
        yield "two reference rows cover the same month"
    for row in case.rows:
        if any(low >= high for (low, _), (high, _) in pairwise(row.brackets)):
            yield f"the brackets of {clip(row.reference)} are not in rising order"
    if len(set(case.employees)) < len(case.employees):
        yield "the payroll_run document names an employee twice"


def _employee_faults(case: Case) -> Iterator[str]:
    first_run = case.runs[0].month
    for employee, payslips in case.history.items():
        contract = case.contracts.get(employee)
        if contract is None or contract.start_date > last_day(first_run):
            yield f"{clip(employee)} has no contract that has begun by the first run"
            continue
        months = [payslip.month for payslip in payslips]
        if len(set(months)) < len(months) or not all(
            contract.first_month <= one < first_run for one in months
        ):
            yield f"{clip(employee)} has two payslips for a month, or one outside the earlier months"
        priorities = [order.priority for order in case.filed(kinds.Order, employee)]
        if len(set(priorities)) < len(priorities):
            yield f"two court orders on {clip(employee)} have the same priority"
        if any(len(case.filed(kind, employee)) > 1 for kind in (kinds.NetBonus, kinds.LeavingNotice)):
            yield f"{clip(employee)} has more than one net bonus or leaving notice"


def _rank_faults(case: Case) -> Iterator[str]:
    for employee in case.contracts:
        for one, other in pairwise(case.filed(Amendment, employee)):
            if one.signed == other.signed and None in (one.monthly_salary, other.monthly_salary):
                yield f"{one.ref} and {other.ref} were signed on the same day, so both must state figures"


def _term_faults(case: Case, letter: Letter) -> Iterator[str]:
    terms = vars(letter)
    if letter.received < letter.signed:
        yield "it was received before it was signed"
    people = [terms[name] for name in ("employee", "same_as", "pegged_to") if terms.get(name)]
    members = terms.get("members", ())
    if strangers := [person for person in (*people, *members) if person not in case.contracts]:
        yield f"nobody has the staff number {clip(strangers[0])}"
    elif isinstance(letter, kinds.Timesheet):
        if case.contracts[letter.employee].monthly_hours is None:
            yield "the employee's contract has no monthly_hours"
        if any(month_of(day) != letter.month for day, _ in letter.hours):
            yield "an entry is dated outside the timesheet's month"
    if len(set(members)) < len(members):
        yield "it names a member twice"
    if isinstance(letter, Amendment) and not _is_complete(letter):
        yield "an amendment gives its salary in exactly one way, and its start in exactly one way"


def _is_complete(amendment: Amendment) -> bool:
    salaries = (amendment.monthly_salary, amendment.rise_rate, amendment.rise_amount, amendment.same_as)
    starts = (amendment.start, amendment.start_after_leave, amendment.start_with)
    stated = [sum(way is not None for way in ways) for ways in ((*salaries, amendment.pegged_to), starts)]
    return stated == [1, 1] and (amendment.pegged_to is None) == (amendment.peg_rate is None)


def _links(letter: Letter) -> Iterator[tuple[str, tuple[type[Letter], ...]]]:
    """The letters that it names, each with the kinds that it may be."""
    if isinstance(letter, kinds.FollowUp):
        yield letter.target, _TARGETS[type(letter)]
    elif isinstance(letter, Amendment):
        if letter.start_after_leave:
            yield letter.start_after_leave, (kinds.Leave,)
        if letter.start_with:
            yield letter.start_with, (Amendment,)


def _link_faults(case: Case, letter: Letter) -> Iterator[str]:
    for ref, allowed in _links(letter):
        named = case.by_ref.get(ref)
        if named is None or not isinstance(named, allowed):
            yield f"it names {clip(ref)}, which is no letter of a kind that it can name"
        elif named.received > letter.received or named.signed >= letter.signed:
            yield f"it was signed or received too early to name {clip(ref)}"
        elif isinstance(letter, Correction):
            stated = [term for term in letter.terms if getattr(named, term, None) is not None]
            if not len(stated) == len(letter.terms) == 1:
                yield "a correction replaces exactly one term that its target states"


def _check_chains(what: str, links: Iterable[tuple[str, str]]) -> None:
    rests_on = defaultdict(list)
    for one, other in links:
        rests_on[one].append(other)
    depths: dict[str, int] = {}
    try:
        for node in TopologicalSorter(rests_on).static_order():
            depths[node] = max((depths[other] + 1 for other in rests_on.get(node, ())), default=0)
    except CycleError as error:
        raise CaseError(f"{what} rest on each other in a circle, through {clip(error.args[1][0])}") from None
    if max(depths.values(), default=0) > MAX_CHAIN:
        raise CaseError(f"a chain of {what} is over the limit of {MAX_CHAIN} links")
