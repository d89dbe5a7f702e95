"""The rules, clause by clause: from a case to its answer."""
