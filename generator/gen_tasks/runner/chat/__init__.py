"""Models behind an OpenAI-compatible chat endpoint, as agents and as judges."""
