"""Reading a stored JSON file that has a `format_version` and a schema."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gen_tasks.core import schema
from gen_tasks.core.errors import GenTasksError
from gen_tasks.core.files import read_bytes

_MAX_BYTES = 64 * 1024 * 1024


def _number(text: str) -> float:
    """Some tools rewrite 100 as 100.0, which a schema still calls an integer."""
    number = float(text)
    return int(number) if number.is_integer() else number


def read_versioned(path: Path, schema_name: str, newest: int) -> Any:
    try:
        value = json.loads(read_bytes(path, _MAX_BYTES), parse_float=_number)
    except json.JSONDecodeError as error:
        raise GenTasksError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        raise GenTasksError(
            f"{path}: not valid JSON: it is no text, is too deep, or has too long a number"
        ) from None
    require_format(value, schema_name, newest, str(path))
    return value


def require_format(value: object, schema_name: str, newest: int, where: str) -> None:
    """The version is checked first, so that a newer file is not called malformed."""
    version = value.get("format_version") if isinstance(value, Mapping) else None
    if isinstance(version, int) and version > newest:
        raise GenTasksError(f"{where} has format_version {version}. Upgrade gen-tasks to read it")
    schema.require(schema_name, value, where)
