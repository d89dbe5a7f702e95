"""How large a case is at each level, and how long its chains are."""

from typing import NamedTuple

_AUTHORITY = ("signing_limit", "sub_delegation", "lapsed_delegation", "changed_delegation")
_LINKED = (_AUTHORITY, ("peg", "match"))
_TEAM = (*_LINKED, ("namesake",), ("pool",), ("net_bonus",))

# Up to level 3, a task without a defect gets one of these in its harmless form. Otherwise the list of
# document kinds would reveal which tasks are traps. The mix follows each level's built-in blockers.
_TIES = ("tied_amendments", "tied_figures", "overruled_tie", "future_tie")
_LATE_HOURS = ("hours_after_leaving", "replaced_hours")
HARMLESS_DEFECTS = {
    1: ("late_timesheet", "tied_amendments", "hours_after_leaving", "row_gap"),
    2: ("lost_timesheet", "wrong_total", "tied_figures", "tied_amendments", "tied_figures"),
    3: (*_TIES, *_LATE_HOURS * 2, "late_timesheet", "lost_timesheet", "wrong_total", "row_gap"),
}


class Level(NamedTuple):
    number: int
    shapes: tuple[tuple[int, int], ...]  # (employees, runs)
    history: tuple[int, int]  # the fewest and most earlier payslips of an employee
    uses: int  # how many times a mechanism is applied
    least: int  # how many different mechanisms must change the answer
    core: tuple[tuple[str, ...], ...] = ()  # one mechanism of each group is always there
    officers: int = 0  # delegations from the director to the head of a department
    deputies: int = 1  # further delegations to the signer of a contested letter
    chain: int = 1  # pegs on pegs, and pairs of revocations on revocations

    @property
    def prose(self) -> bool:
        return self.officers > 0


LEVELS = {
    level.number: level
    for level in (
        Level(1, ((1, 1),), (0, 0), uses=2, least=2),
        Level(2, ((1, 1),), (2, 4), uses=4, least=4),
        Level(3, ((1, 1),), (8, 11), uses=9, least=6),
        Level(4, ((1, 3),), (2, 9), uses=18, least=8, core=_LINKED, officers=1),
        Level(5, ((3, 5),), (1, 7), uses=33, least=12, core=_TEAM, officers=2),
        Level(6, ((5, 6), (6, 5)), (1, 7), 62, 12, _TEAM, officers=2, deputies=2, chain=2),
        Level(7, ((6, 10), (10, 6)), (1, 6), 128, 12, _TEAM, officers=3, deputies=2, chain=3),
        Level(8, ((12, 10), (15, 8)), (1, 4), 232, 12, _TEAM, officers=3, deputies=3, chain=4),
        Level(9, ((24, 10), (30, 8)), (1, 4), 440, 12, _TEAM, officers=4, deputies=3, chain=5),
        Level(10, ((48, 10), (60, 8)), (1, 4), 800, 12, _TEAM, officers=4, deputies=4, chain=6),
    )
}
