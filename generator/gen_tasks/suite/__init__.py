"""Suites: from options to a recipe, from a recipe to tasks, and the audit."""
