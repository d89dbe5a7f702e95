import pytest

from gen_tasks.suite.suite import Suite
from tests.adapters.parity import SUITES


@pytest.fixture(scope="session", params=SUITES)
def small_bundle(request, tmp_path_factory):
    """Eight tasks of each rulebook and style."""
    return Suite(**SUITES[request.param]).write(tmp_path_factory.mktemp(request.param) / "bundle")


@pytest.fixture(scope="session")
def heldout(tmp_path_factory):
    suite = Suite(7, 20, split="heldout", secret="a secret of the tests alone")
    return suite.write(tmp_path_factory.mktemp("heldout") / "bundle")
