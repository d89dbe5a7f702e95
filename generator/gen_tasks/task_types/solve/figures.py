"""Whether an explanation gives a figure that its task lacks."""

import re
from decimal import Decimal
from itertools import combinations

from gen_tasks.core.jsontext import to_text
from gen_tasks.core.records import Task

# A sum or a year, in any country's separators. A rate or a percentage is neither.
_FIGURE = re.compile(
    r"(?<![\w.,])(?P<whole>[1-9]\d{0,2}(?:[,.' \u00a0\u202f]\d{3}){1,5}|\d{1,18})"
    r"(?:[.,](?P<cents>\d\d?))?(?![.,]?\d|\w| ?%| per ?cent)"
)
_EXAMPLE = re.compile(r"(?:e\.g\.|\beg\b|example|instance|such as|format|like)\W*(?:\w+\W+)?[\d,.]+", re.I)
_UNIT = re.compile(r"\b[A-Z]{3}(?=\d+[.,]\d)|(?<=[.,]\d\d)[A-Z]{3}\b|\\n")  # also a line break in JSON
_SMALLEST_SUM = 100  # A smaller number without cents counts clauses, days or documents.


def invents_a_figure(explanation: str, task: Task) -> bool:
    """A figure may be the task's, or the difference between two in its documents, with or without cents."""
    numbers = _figures(_EXAMPLE.sub("", explanation))
    stated = {one for one in numbers if one >= _SMALLEST_SUM or (one and one.as_tuple().exponent == -2)}
    if not stated:
        return False
    in_documents = _figures(to_text(task["documents"]))
    known = _figures(to_text(task)) | {abs(one - other) for one, other in combinations(in_documents, 2)}
    return not stated <= {near for one in known for near in (one, int(one), round(one))}


def _figures(text: str) -> set[Decimal]:
    found = _FIGURE.finditer(_UNIT.sub(" ", text))
    return {Decimal(re.sub(r"\D", "", one["whole"]) + "." + (one["cents"] or "")) for one in found}
