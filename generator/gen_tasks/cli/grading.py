"""What `tool`, `grade` and `run` share."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gen_tasks.bundle.reader import Bundle
from gen_tasks.cli.console import printable, say
from gen_tasks.cli.options import F
from gen_tasks.core.errors import GenTasksError, UsageError, many

if TYPE_CHECKING:
    from gen_tasks.results.run import Run
    from gen_tasks.rulebooks import AnyRulebook
    from gen_tasks.rulebooks.reply_format import Judge

# JSON escapes the other control characters itself.
_STEERS_TERMINAL = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def print_json_text(text: str) -> None:
    click.echo(_STEERS_TERMINAL.sub(lambda match: f"\\u{ord(match[0]):04x}", text))


def open_bundle(path: Path) -> Bundle:
    from gen_tasks.results.files import BUNDLE, INFO

    if (path / INFO).is_file():
        raise GenTasksError(f"{path} is a run, not a bundle. Its bundle is {path / BUNDLE}")
    return Bundle(path)


class _Say(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def runner_notes() -> Iterator[None]:
    """Show what the runner logs."""
    log, handler = logging.getLogger("gen_tasks.runner"), _Say()
    level = log.level
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)


def judge_options(command: F) -> F:
    options = (
        click.option("--judge-model", metavar="M", help="Mark explanations with this model, not offline."),
        click.option("--judge-base-url", metavar="URL", help="The judge's endpoint."),
        click.option("--judge-api-key-env", metavar="VAR", help="Holds its key.  [default: OPENAI_API_KEY]"),
    )
    for option in reversed(options):
        command = option(command)
    return command


@contextmanager
def opened_judge(
    rulebook: "AnyRulebook",
    judge_model: str | None,
    judge_base_url: str | None,
    judge_api_key_env: str | None,
) -> Iterator["Judge | None"]:
    if not (judge_model or judge_base_url or judge_api_key_env):
        yield None
        return
    if not (judge_model and judge_base_url):
        raise UsageError("a judge needs both --judge-model and --judge-base-url")
    if not rulebook.reply_format.check_explanation:
        raise UsageError(f"the {rulebook.name} rulebook does not mark explanations, so it takes no judge")
    from gen_tasks.runner.chat.endpoint import Endpoint
    from gen_tasks.runner.chat.judge import ModelJudge

    with ModelJudge(judge_model, Endpoint(judge_base_url, judge_api_key_env), rulebook) as judge:
        yield judge


def print_summary(run: "Run") -> None:
    from gen_tasks.results.stats.summary import summarize
    from gen_tasks.results.summary_text import summary_lines

    click.echo(printable("\n".join(summary_lines(summarize(run)))))


def fail_on_errors(causes: list[str | None], remedy: str) -> None:
    if causes:
        raise GenTasksError(
            f"{many(len(causes), 'rollout')} ended in an error. {remedy}. The first: {causes[0]}"
        )
