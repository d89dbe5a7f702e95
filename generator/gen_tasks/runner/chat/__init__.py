"""Models behind an HTTP endpoint, as agents and as judges."""
