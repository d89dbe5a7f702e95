"""Each named mistake against figures worked out from the rulebook's text, without the oracle."""

import pytest

from tests.annual.folders import ANNUAL

# Importing these registers their examples.
from tests.annual.mistakes import blockers, earnings, letters, office, withholding  # noqa: F401
from tests.annual.mistakes.examples import EXAMPLES, figure


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda one: f"{one.mistake}:{one.build.__name__}")
def test_the_right_figures_and_those_of_the_mistake(example):
    folder = example.build()
    case = ANNUAL.read(folder.task)
    right, wrong = ANNUAL.solve(case), ANNUAL.solve(case, example.mistake)
    found = {name: (figure(folder, right, name), figure(folder, wrong, name)) for name in example.figures}
    assert found == example.figures


def test_every_mistake_has_an_example_in_which_it_changes_a_figure():
    shown = {one.mistake for one in EXAMPLES if any(right != wrong for right, wrong in one.figures.values())}
    assert shown == set(ANNUAL.mistakes)
