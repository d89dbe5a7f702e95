"""Reading back what the product wrote."""

import json
from pathlib import Path


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def rows_of(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]
