"""Episodes, their tools, and the grading of replies."""
