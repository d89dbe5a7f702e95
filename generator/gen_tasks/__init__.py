"""Checked, reproducible benchmark suites for tool-using agents. `__all__` is the public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gen_tasks.adapters.stream import TaskStream as TaskStream
    from gen_tasks.bundle.merge import merge as merge
    from gen_tasks.bundle.reader import Bundle as Bundle
    from gen_tasks.bundle.validate import validate as validate
    from gen_tasks.core.errors import GenTasksError as GenTasksError
    from gen_tasks.core.records import Item as Item
    from gen_tasks.exports.dataset import export as export
    from gen_tasks.gym.episode import Episode as Episode
    from gen_tasks.gym.grader import grade_reply as grade_reply
    from gen_tasks.report.site import write_report as write_report
    from gen_tasks.results.info import RunInfo as RunInfo
    from gen_tasks.results.run import Run as Run
    from gen_tasks.results.stats import summarize as summarize
    from gen_tasks.rulebooks.monthly.importer import import_cases as import_cases
    from gen_tasks.runner.chat.agent import ModelAgent as ModelAgent
    from gen_tasks.runner.chat.agent import Prices as Prices
    from gen_tasks.runner.chat.endpoint import Endpoint as Endpoint
    from gen_tasks.runner.chat.judge import ModelJudge as ModelJudge
    from gen_tasks.runner.loop import RunOptions as RunOptions
    from gen_tasks.runner.loop import run_agent as run_agent
    from gen_tasks.runner.replies import grade_replies as grade_replies
    from gen_tasks.suite.audit import audit as audit
    from gen_tasks.suite.listing import list_mistakes as list_mistakes
    from gen_tasks.suite.listing import list_scenarios as list_scenarios
    from gen_tasks.suite.regenerate import regenerate as regenerate
    from gen_tasks.suite.split_set import write_splits as write_splits
    from gen_tasks.suite.suite import Suite as Suite

# Loaded on first use, so that generating a suite never pays for the runner or the report.
_MODULES = {
    "export": "exports.dataset",
    "TaskStream": "adapters.stream",
    "import_cases": "rulebooks.monthly.importer",
    "merge": "bundle.merge",
    "Bundle": "bundle.reader",
    "validate": "bundle.validate",
    "GenTasksError": "core.errors",
    "Episode": "gym.episode",
    "grade_reply": "gym.grader",
    "Item": "core.records",
    "write_report": "report.site",
    "ModelAgent": "runner.chat.agent",
    "Prices": "runner.chat.agent",
    "Endpoint": "runner.chat.endpoint",
    "ModelJudge": "runner.chat.judge",
    "RunInfo": "results.info",
    "RunOptions": "runner.loop",
    "run_agent": "runner.loop",
    "grade_replies": "runner.replies",
    "Run": "results.run",
    "summarize": "results.stats",
    "audit": "suite.audit",
    "list_mistakes": "suite.listing",
    "list_scenarios": "suite.listing",
    "regenerate": "suite.regenerate",
    "write_splits": "suite.split_set",
    "Suite": "suite.suite",
}

if not TYPE_CHECKING:
    __all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted(_MODULES)
