"""Run folders."""

from gen_tasks.results.folder.files import BUNDLE, INFO, ROLLOUTS, Key, read_header, read_rollouts
from gen_tasks.results.folder.writer import RunWriter, require_room

__all__ = ["BUNDLE", "INFO", "ROLLOUTS", "Key", "RunWriter", "read_header", "read_rollouts", "require_room"]
