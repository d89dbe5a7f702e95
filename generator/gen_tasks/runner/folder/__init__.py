"""Run folders."""

from gen_tasks.runner.folder.files import BUNDLE, INFO, ROLLOUTS, Key, read_header, read_rollouts
from gen_tasks.runner.folder.writer import RunWriter, require_room

__all__ = ["BUNDLE", "INFO", "ROLLOUTS", "Key", "RunWriter", "read_header", "read_rollouts", "require_room"]
