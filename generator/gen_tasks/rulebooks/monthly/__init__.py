"""The monthly rulebook, R1-R9: one employee, one month."""
