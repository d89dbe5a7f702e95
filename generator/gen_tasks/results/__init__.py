"""Runs: their rollouts, their folders and their statistics."""
