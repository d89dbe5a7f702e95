"""What every other package uses: errors, money, draws, records, schemas and files."""
