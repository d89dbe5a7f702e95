"""What can be measured of a case: its tags, and how it differs from another."""

from collections.abc import Hashable, Iterator

from gen_tasks.rulebooks.annual.days import format_month
from gen_tasks.rulebooks.annual.facts import Case, lookalike_of
from gen_tasks.rulebooks.annual.mistakes import changes_answer
from gen_tasks.rulebooks.annual.oracle.replay import outcome
from gen_tasks.rulebooks.annual.sampling.mechanisms import MECHANISMS

# A policy choice is tagged only if another choice would change the answer.
_POLICY_MISTAKES = {
    "day_count": "wrong-day-count",
    "rounding": "wrong-rounding",
    "deduction_order": "reverse-deduction-order",
    "bonus_bears_contribution": "wrong-bonus-contribution",
    "tax_refund": "wrong-refund",
}


def tags(case: Case) -> list[str]:
    found = [f"month:{format_month(case.runs[-1].month)}"]
    if blocker := outcome(case).blocker:
        return [*found, f"blocker:{blocker.reason_code}"]
    found += [f"mechanism:{name}" for name, one in MECHANISMS.items() if changes_answer(case, one.mistake)]
    for name, mistake in _POLICY_MISTAKES.items():
        if changes_answer(case, mistake):
            choice = getattr(case.policy, name)
            found.append(f"{name}:{'-'.join(choice) if isinstance(choice, tuple) else str(choice).lower()}")
    return found


def _facts(case: Case) -> Iterator[tuple[str, Hashable]]:
    """The documents and rows, without what depends on the style: officers' names and distractors."""
    lookalikes = set(map(lookalike_of, case.employees))
    yield f"payroll_run {case.ref}", (case.employees, case.runs)
    yield f"policy {case.policy.ref}", case.policy
    contracts = (one for one in case.contracts.values() if one.employee not in lookalikes)
    yield from ((f"contract {contract.ref}", contract) for contract in contracts)
    yield from ((f"payslip {payslip.ref}", payslip) for payslip in case.payslips)
    yield from ((f"row {row.reference}", row) for row in case.rows)
    for letter in case.letters:
        terms = {name: value for name, value in vars(letter).items() if name not in ("signer", "holder")}
        if terms.get("employee") not in lookalikes:
            yield f"letter {letter.ref}", (type(letter).__name__, *terms.items())


def differences(case: Case, other: Case) -> list[str]:
    """The documents and rows that only one of the two has, or that they have in different forms."""
    ours, theirs = dict(_facts(case)), dict(_facts(other))
    return sorted(name for name in ours | theirs if ours.get(name) != theirs.get(name))


def identity(case: Case) -> Hashable:
    return tuple(sorted(_facts(case), key=lambda fact: fact[0]))
