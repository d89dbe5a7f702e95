"""The office style, for any rulebook: a cover note, named people, and distractors that have no authority."""
