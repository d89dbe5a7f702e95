"""Checked, reproducible benchmark suites for tool-using agents. `__all__` is the public API."""

from lazy_loader import attach_stub

# Loading lazily means that generating a suite never imports the runner or the report.
__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
