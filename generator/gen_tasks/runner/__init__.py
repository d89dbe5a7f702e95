"""Running agents on a suite, and grading replies from elsewhere."""
