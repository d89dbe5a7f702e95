"""From a case to the documents that an agent sees, and back."""
