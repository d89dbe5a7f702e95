import pytest

from gen_tasks.gym.episode import Episode
from gen_tasks.suite.suite import Suite


@pytest.fixture(scope="session")
def annual(tmp_path_factory):
    return Suite(7, 20, rulebook="annual").write(tmp_path_factory.mktemp("annual") / "bundle")


@pytest.fixture
def start(bundle):
    """Start an episode of a task, by default the first."""

    def make(item=None, tasks=bundle, **options):
        return Episode((item or tasks[0]).task, tasks.rulebook, tasks.rulebook_text, **options)

    return make
