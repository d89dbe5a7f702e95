"""Rulebooks that are read from one YAML file."""
