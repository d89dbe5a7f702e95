"""Monthly cases as they reach a payroll desk: a cover note, varied documents and distractors."""
