"""The rules, clause by clause. Each step is a method of `RunView` (A3 to A8) or of `Oracle` (the rest)."""
