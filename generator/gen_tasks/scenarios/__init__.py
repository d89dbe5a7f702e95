"""The template language: YAML in, variants and value sets out. It knows no rulebook."""
