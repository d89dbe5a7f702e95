"""The ladder: how large a case is at each level, and how long its chains are."""

from typing import NamedTuple

_AUTHORITY = ("signing_limit", "sub_delegation", "lapsed_delegation", "changed_delegation")
_LINKED = (_AUTHORITY, ("peg", "match"))
_TEAM = (*_LINKED, ("namesake",), ("pool",), ("net_bonus",))

# In about the proportions of each level's built-in blockers. From level 4 up, kinds no longer show them.
_TIES = ("tied_amendments", "tied_figures", "overruled_tie", "future_tie")
_DECOYS = {
    1: ("late_timesheet", "tied_amendments", "hours_after_leaving", "row_gap"),
    2: ("lost_timesheet", "wrong_total", "tied_figures", "tied_amendments", "tied_figures"),
    3: (
        *_TIES,
        *("hours_after_leaving", "replaced_hours") * 2,
        "late_timesheet",
        "lost_timesheet",
        "wrong_total",
        "row_gap",
    ),
}


class Level(NamedTuple):
    number: int
    shapes: tuple[tuple[int, int], ...]  # (employees, runs)
    history: tuple[int, int]  # the fewest and most earlier payslips of an employee
    stories: int  # how many times a mechanism is applied
    least: int  # how many different ones must change the answer
    core: tuple[tuple[str, ...], ...] = ()  # one mechanism of each group is always there
    trunk: int = 0  # delegations from the director to the head of a department
    branch: int = 1  # further delegations to the signer of a contested letter
    chain: int = 1  # pegs on pegs, and pairs of revocations on revocations

    @property
    def prose(self) -> bool:
        return self.trunk > 0

    @property
    def decoys(self) -> tuple[str, ...]:
        """Defects, one of which a plain calculation gets in its harmless form, lest kinds give traps away."""
        return _DECOYS.get(self.number, ())


LEVELS = {
    level.number: level
    for level in (
        Level(1, ((1, 1),), (0, 0), stories=2, least=2),
        Level(2, ((1, 1),), (2, 4), stories=4, least=4),
        Level(3, ((1, 1),), (8, 11), stories=9, least=6),
        Level(4, ((1, 3),), (2, 9), stories=18, least=8, core=_LINKED, trunk=1),
        Level(5, ((3, 5),), (1, 7), stories=33, least=12, core=_TEAM, trunk=2),
        Level(6, ((5, 6), (6, 5)), (1, 7), stories=62, least=12, core=_TEAM, trunk=2, branch=2, chain=2),
        Level(7, ((6, 10), (10, 6)), (1, 6), stories=128, least=12, core=_TEAM, trunk=3, branch=2, chain=3),
        Level(8, ((12, 10), (15, 8)), (1, 4), stories=232, least=12, core=_TEAM, trunk=3, branch=3, chain=4),
        Level(9, ((24, 10), (30, 8)), (1, 4), stories=440, least=12, core=_TEAM, trunk=4, branch=3, chain=5),
        Level(10, ((48, 10), (60, 8)), (1, 4), stories=800, least=12, core=_TEAM, trunk=4, branch=4, chain=6),
    )
}
