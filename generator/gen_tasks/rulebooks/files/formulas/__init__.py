"""The formula language: a subset of Python's expressions, worked out exactly by our own code."""
