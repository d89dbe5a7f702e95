"""Putting agents through a suite, and keeping and summing up what they did."""
