"""verifiers finds a taskset only as a top-level module. This is the one for the id `gen-tasks-payroll`."""

from gen_tasks.adapters.verifiers import PayrollTaskset

__all__ = ["PayrollTaskset"]
