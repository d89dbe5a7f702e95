"""A field's declaration, such as `money 80 .. 220 step 5`, and how values are spelled in JSON."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Any

from gen_tasks.core.errors import clip, unknown
from gen_tasks.core.records import Json
from gen_tasks.rulebooks.files.formulas import values
from gen_tasks.rulebooks.files.formulas.compiler import Scope, compile_formula
from gen_tasks.rulebooks.files.formulas.evaluation import Evaluation, Term
from gen_tasks.rulebooks.files.formulas.syntax import FormulaError, parse, with_dates
from gen_tasks.rulebooks.files.formulas.values import Fraction, Number, Type, Unworkable

_EXAMPLES = {
    "money": "money 80 .. 220",
    "number": "number 0.20 .. 0.45 step 0.005",
    "integer": "integer 0 .. 900",
    "date": "date 2026-01-05 .. 2026-09-30",
    "month": "month 2026-01 .. 2026-12",
    "boolean": "boolean",
    "one of": "one of home, abroad",
}
_DECLARATION = re.compile(r"(optional )?(one of\b|\w*):? ?(.*?)(?: step (\S+))?")
_DECIMAL = r"-?[0-9]{1,16}(\.[0-9]{1,24})?"
_TRUTHS = {"true": True, "false": False, "yes": True, "no": False}
# The days and months that have four-digit years.
_CALENDAR = {"date": (date(1000, 1, 1).toordinal(), date.max.toordinal()), "month": (12_000, 119_999)}


def _text_schema(title: str, pattern: str) -> Json:
    return {"title": title, "type": "string", "pattern": f"^{pattern}$"}


SCHEMAS: dict[str, Json] = {
    "money": _text_schema('an amount in a string, such as "1200.50"', r"-?(0|[1-9][0-9]{0,15})\.[0-9]{2}"),
    "number": _text_schema('a decimal number in a string, such as "0.305"', _DECIMAL),
    "integer": {"title": "a whole number, with no quotes", "type": "integer"},
    "date": _text_schema('a date such as "2026-07-01"', "[0-9]{4}-[0-9]{2}-[0-9]{2}"),
    "month": _text_schema('a month such as "2026-07"', "[0-9]{4}-[0-9]{2}"),
    "boolean": {"title": "true or false, with no quotes", "type": "boolean"},
    "text": {"title": "a string", "type": "string"},
}


def type_of(kind: str) -> Type:
    return values.NUMBER if kind in ("money", "integer") else Type(kind)


def spelled(kind: str, value: Any, places: int = 0) -> Any:
    """A value as JSON holds it. `places` are those of a `number`."""
    if kind in ("money", "number"):
        return values.decimal_text(value, 2 if kind == "money" else places)
    if kind == "date":
        return date.fromordinal(value).isoformat()
    if kind == "month":
        return values.first_day(value).isoformat()[:7]
    return int(value) if kind == "integer" else value


def read_value(kind: str, given: Any) -> Any:
    """A value from a task's JSON, or from the text of an example."""
    text = str(given)
    if kind in _CALENDAR:
        return values.day_or_month(kind, text)
    if kind == "text":
        return text
    if kind == "boolean":
        if text.lower() not in _TRUTHS:
            raise FormulaError(f"{clip(given)} is not true or false")
        return _TRUTHS[text.lower()]
    if not re.fullmatch(_DECIMAL, text):
        raise FormulaError(f"{clip(given)} is not a plain number. Write it like 1500.50")
    value = values.exact(text)
    if kind != "number" and (100 if kind == "money" else 1) % value.denominator:
        raise FormulaError(f"{clip(given)} is not {'whole cents' if kind == 'money' else 'a whole number'}")
    return int(value) if kind == "integer" else value


@dataclass(frozen=True)
class Field:
    """Samplers count in whole units: cents, the last decimal of a number, days, or a choice's position."""

    kind: str
    optional: bool = False
    choices: tuple[Any, ...] = ()
    places: int = 0
    step: int = 1
    ends: tuple[Term, ...] = ()  # if they depend on other fields
    fixed: range = range(0)  # if they do not

    @property
    def type(self) -> Type:
        return Type("text", choices=frozenset(self.choices)) if self.kind == "text" else type_of(self.kind)

    def value(self, units: int) -> Any:
        if self.places or self.kind == "number":
            return Fraction(units, 10**self.places)
        return self.choices[units] if self.choices else units

    def units(self, value: Any) -> int:
        if self.choices:
            return self.choices.index(value)
        return int(value.numerator * 10**self.places // value.denominator)

    def between(self, low: Number, high: Number) -> range:
        least, most = _CALENDAR.get(self.kind, (-(10**18), 10**18))
        return range(max(least, -self.units(-low)), min(most, self.units(high)) + 1, self.step)

    def read(self, given: Any) -> Any:
        value = read_value(self.kind, given)
        if self.kind == "text" and value not in self.choices:
            raise FormulaError(unknown("value", value, self.choices))
        return value


def declare(declaration: str, scope: Scope) -> Field:
    """`scope` holds the earlier fields, rows and documents, which a bound may use."""
    match = _DECLARATION.fullmatch(" ".join(declaration.split()))
    assert match is not None
    optional, kind, rest, step = bool(match[1]), match[2], match[3], match[4]
    if kind not in _EXAMPLES:
        raise FormulaError(unknown("type", kind or declaration, _EXAMPLES))
    if kind == "boolean":
        truths = (read_value(kind, rest),) if rest else (False, True)
        return Field(kind, optional, truths, fixed=range(len(truths)))
    if not rest:
        raise FormulaError(f"{kind} needs its values, as in '{_EXAMPLES[kind]}'")
    if kind == "one of":
        choices = tuple(choice.strip(" \"'") for choice in match.string[match.start(3) :].split(","))
        if not all(text and text.isprintable() for text in choices):
            raise FormulaError(f"a choice is empty. Write, say, '{_EXAMPLES[kind]}'")
        return Field("text", optional, choices, fixed=range(len(choices)))
    return _ranged(kind, optional, _ends(kind, rest, scope), step)


def _ends(kind: str, text: str, scope: Scope) -> list[Term]:
    texts = text.split("..")
    example = f"Write, say, '{_EXAMPLES[kind]}', with no thousands separators"
    if len(texts) > 2 or re.fullmatch(r"[0-9.]+ ?(-|–|…|to) ?[0-9.]+(?<!^[0-9]{4}-[0-9]{2})", text):
        raise FormulaError(f"a range has two ends with '..' between them. {example}")
    ends = [compile_formula(parse(with_dates(end)), scope) for end in texts]
    for end in ends:
        if end.type != type_of(kind):
            raise FormulaError(f"the bound {clip(str(end.node))} is {end.type}. {example}")
    return [ends[0], ends[-1]]


def _ranged(kind: str, optional: bool, ends: list[Term], step_text: str | None) -> Field:
    step = read_value(kind if kind in ("money", "number") else "integer", step_text) if step_text else None
    if step is not None and step <= 0:
        raise FormulaError("a step must be above 0")
    places = 2 if kind == "money" else 0
    if kind == "number":
        written = [node.value for end in ends for node in end.node.walk() if node.op == "number"]
        places = max(len(text.partition(".")[2]) for text in (step_text or ".01", *written))
    field = Field(kind, optional, (), places, int(step * 10**places) if step else 1, tuple(ends))
    if any(end.reads for end in ends):
        return field
    try:
        low, high = (Evaluation({}, {}).value(end.compute) for end in ends)
    except Unworkable as error:
        raise FormulaError(f"a bound {error}") from None
    if None in (low, high) or not (fixed := field.between(low, high)):
        raise FormulaError(
            f"the range holds no {kind} value. Put the lower end first, and check the decimals"
        )
    if max(abs(low), abs(high)) * 10**places > 10**18:
        raise FormulaError("the range is over the limit of 18 digits. Use a larger step")
    return Field(kind, optional, (), places, field.step, fixed=fixed)
