"""Thin layers that put the one episode core and grader inside other people's frameworks."""
