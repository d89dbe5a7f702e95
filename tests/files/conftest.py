import pytest

from gen_tasks import Suite
from tests.files.support import EXPENSES


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def expenses(tmp_path_factory):
    return Suite(7, 300, rulebook=EXPENSES).write(tmp_path_factory.mktemp("expenses") / "bundle")
