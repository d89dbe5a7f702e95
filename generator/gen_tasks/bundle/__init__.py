"""Bundles on disk: manifest, writing, reading, validation, merging and import."""
