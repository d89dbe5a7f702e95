"""From a framework's task options to a bundle or a suite."""

from pathlib import Path
from typing import Any

from gen_tasks.bundle.reader import Bundle
from gen_tasks.core.errors import UsageError
from gen_tasks.suite.keys import read_secret
from gen_tasks.suite.suite import Suite


def open_tasks(bundle: object, **options: Any) -> Bundle | Suite:
    """`options` are those of `Suite`, with `secret_file` for `secret`. None stands for not given."""
    given = {name: value for name, value in options.items() if value is not None}
    # Command lines guess at types: a folder named 2026 arrives as a number, and so does a lone level.
    if bundle is not None:
        if given:
            raise UsageError(f"{next(iter(given))} is for generating tasks. Leave it out with bundle")
        tasks = Bundle(Path(str(bundle)).expanduser())
        tasks.verify()
        return tasks
    if "levels" in given:
        levels = given["levels"] if isinstance(given["levels"], list | tuple) else [given["levels"]]
        given["levels"] = [int(level) if str(level).isdecimal() else level for level in levels]
    if "secret_file" in given:
        given["secret"] = read_secret(Path(str(given.pop("secret_file"))).expanduser())
    return Suite(**given)
