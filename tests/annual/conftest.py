import pytest

from gen_tasks.suite.suite import Suite


@pytest.fixture(scope="session")
def mixed(tmp_path_factory):
    """One block of the default levels, 1 to 5."""
    return Suite(7, 100, rulebook="annual").write(tmp_path_factory.mktemp("annual") / "mixed")


@pytest.fixture(scope="session")
def office(tmp_path_factory):
    """The same tasks in office style."""
    return Suite(7, 100, rulebook="annual", style="office").write(
        tmp_path_factory.mktemp("annual") / "office"
    )
