"""What the office style of every rulebook shares: people, and the grammar of notes."""
