import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from gen_tasks.results.run import Run
from gen_tasks.runner.chat import client
from tests.support.chat_server import ChatServer, solver


@pytest.fixture(autouse=True)
def no_ambient_key_and_short_waits(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.delenv("ANTHROPIC_API_KEY", raising=False)
    monkeypatch.setattr(client, "FIRST_BACKOFF", 0.001)
    monkeypatch.setattr(client, "QUOTA_SECONDS", 0)


@pytest.fixture
def waits(monkeypatch):
    """The client's waits, which are noted and not made."""
    waited = []
    monkeypatch.setattr(client, "time", SimpleNamespace(sleep=waited.append, monotonic=time.monotonic))
    return waited


@pytest.fixture
def serve():
    with ExitStack() as servers:
        yield lambda script: servers.enter_context(ChatServer(script))


@pytest.fixture
def solve(bundle):
    return solver(bundle.rulebook)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "run"


@pytest.fixture
def run_model(cli, bundle, out):
    """`gen-tasks run` on one task, once. Later options override these."""

    def invoke(server, *options):
        model = ("--model", "m", "--base-url", server.url)
        return cli("run", bundle.path, *model, "--out", out, "--tasks", 1, "--rollouts", 1, *options)

    return invoke


@pytest.fixture
def saved(out):
    return lambda: Run.open(out).rollouts
