"""Episodes, agents and the grading of replies."""
