"""Adapters that run our episodes and grader inside other frameworks."""
