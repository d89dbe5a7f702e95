"""The annual rulebook: a year of payroll, from one payslip to hundreds replayed in order."""
