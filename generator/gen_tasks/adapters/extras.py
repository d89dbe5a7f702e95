"""Optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager

from gen_tasks.errors import missing_extra


@contextmanager
def needs(extra: str) -> Iterator[None]:
    """Around a framework's imports: if it is absent or too old, the error gives the install command."""
    try:
        yield
    except ImportError as error:
        raise missing_extra(extra) from error
