"""The functions that formulas can call: the types that each takes, and how it is computed."""

import math
from calendar import monthrange
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from functools import reduce
from typing import Any

from gen_tasks.core.errors import unknown
from gen_tasks.core.money import round_down, round_half_even, round_half_up
from gen_tasks.rulebooks.files.formulas import values
from gen_tasks.rulebooks.files.formulas.evaluation import Compute, Evaluation, Term
from gen_tasks.rulebooks.files.formulas.syntax import FormulaError, Node
from gen_tasks.rulebooks.files.formulas.values import (
    BOOLEAN,
    DATE,
    MONTH,
    NUMBER,
    Fraction,
    Number,
    Type,
    Unworkable,
    bounded,
    common_type,
    whole,
)

Compiled = tuple[Type, Compute]
ROUNDINGS = {"round": round_half_up, "round_even": round_half_even, "round_down": round_down}
_ELSEWHERE = {
    "count": "there is no count. Write len(a_list)",
    "int": "there is no int. Write round_down(x)",
    **dict.fromkeys(("zip", "enumerate"), "pair lists by position: a[i] * b[i] for i in range(len(a))"),
}
_KEYWORDS = {"min": "default", "max": "default", "sorted": "reverse"}


def items_of(term: Term) -> tuple[Type, Callable[[Evaluation], list[Any]]]:
    """The type of a list's items or a table's rows, and a function that gives them and counts the work."""
    if term.type.item is None:
        advice = ". Only a document with a count above 1 is a list" if term.type.kind == "record" else ""
        raise FormulaError(f"{term.node} is {term.type}, where a list is needed{advice}")
    compute, is_table = term.compute, term.type.kind == "table"

    def items(run: Evaluation) -> list[Any]:
        found: list[Any] = list(compute(run).values()) if is_table else compute(run)
        run.count(len(found))
        return found

    return term.type.item, items


def each_item(parts: Sequence[Term], variable: int) -> Callable[[Evaluation], Iterator[Any]]:
    """The values of a comprehension, one at a time."""
    item, keep, items = parts[0].compute, parts[2].compute, items_of(parts[1])[1]
    cost = parts[0].size + parts[2].size

    def each(run: Evaluation) -> Iterator[Any]:
        found = items(run)
        run.count(cost * len(found))
        for run[variable] in found:
            if keep(run):
                yield item(run)

    return each


def rounded(value: Number, places: int, mode: Callable[[int, int], int] = round_half_up) -> Number:
    if abs(places) > values.MAX_PLACES:
        raise Unworkable(f"rounds to {places} places", f"Use at most {values.MAX_PLACES}")
    scale = 10 ** abs(places)
    if places > 0:
        return Fraction(mode(value.numerator * scale, value.denominator), scale)
    return mode(value.numerator, value.denominator * scale) * scale


def rounding_places(node: Node) -> int | None:
    """The decimals that a node rounds to, if it is a rounding that states them as a number."""
    if node.op != "call" or node.value not in ROUNDINGS:
        return None
    places = node.parts[1].value if node.parts[1:] else "0"
    return min(int(places), 12) if places.isdecimal() else None


def _takes(arguments: Sequence[Term], usage: str, *signatures: str) -> None:
    kinds = " ".join("number" if term.type.numeric else term.type.kind for term in arguments)
    if kinds.replace("table", "list") not in signatures:
        given = " and ".join(str(term.type) for term in arguments) or "nothing"
        raise FormulaError(f"it is given {given}. Write {usage}")


def _ordered(name: str, kind: Type) -> Type:
    if kind.kind in ("record", "list", "table"):
        raise FormulaError(
            f"{name} cannot order {kind.kind}s. Give it a field: {name}(r.amount for r in ...)"
        )
    return kind


def _extreme(name: str, arguments: Sequence[Term], default: Term | None) -> Compiled:
    pick = min if name == "min" else max
    if len(arguments) > 1 and default is None:
        kind = _ordered(name, reduce(common_type, (term.type for term in arguments)))
        first, second, *_ = computes = [term.compute for term in arguments]
        if len(computes) == 2:
            return kind, lambda run: pick(first(run), second(run))
        return kind, lambda run: pick([compute(run) for compute in computes])
    _takes(arguments, f"{name}(a, b), {name}(a_list) or {name}(a_list, default=0)", "list")
    kind, items = items_of(arguments[0])

    def extreme(run: Evaluation) -> Any:
        found, otherwise = items(run), [default.compute(run)] if default else []
        return pick(found) if found else otherwise[0]

    return _ordered(name, common_type(kind, default.type) if default else kind), extreme


def _rounding(name: str, arguments: Sequence[Term], _: Term | None) -> Compiled:
    _takes(arguments, f"{name}(x) or {name}(x, 2)", "number", "number number")
    value, mode = arguments[0].compute, ROUNDINGS[name]
    if not arguments[1:] or arguments[1].node.value.isdecimal():
        fixed = int(arguments[1].node.value) if arguments[1:] else 0
        return NUMBER, lambda run: rounded(value(run), fixed, mode)
    places = arguments[1].compute
    return NUMBER, lambda run: rounded(value(run), whole(places(run)), mode)


def _of_number(name: str, arguments: Sequence[Term], _: Term | None) -> Compiled:
    _takes(arguments, f"{name}(x)", "number")
    function: Any = {"abs": abs, "floor": math.floor, "ceil": math.ceil}[name]
    value = arguments[0].compute
    return NUMBER, lambda run: function(value(run))


def _total(numbers: Iterable[Number]) -> Number:
    total = 0
    for one in numbers:
        total = bounded(total + one)
    return total


def _of_list(name: str, arguments: Sequence[Term], reverse: Term | None) -> Compiled:
    if len(arguments) != 1:
        raise FormulaError(f"{name} takes one list. Write {name}([a, b]), or {name}(... for r in a_list)")
    [term] = arguments
    kind, items = items_of(term)
    if name == "len":
        return NUMBER, lambda run: len(items(run))
    if name == "sorted":
        backward = reverse.compute if reverse else lambda run: False
        return Type("list", _ordered(name, kind)), lambda run: sorted(items(run), reverse=bool(backward(run)))
    if name == "sum" and not (kind.numeric or kind.kind == "none"):
        raise FormulaError(
            f"sum adds numbers, and each item here is {kind}. Write sum(r.amount for r in ...)"
        )
    function: Any = {"sum": _total, "any": any, "all": all}[name]
    each = each_item(term.parts, term.variable) if term.node.op == "for" else items
    return NUMBER if name == "sum" else BOOLEAN, lambda run: function(each(run))


def _range(name: str, arguments: Sequence[Term], _: Term | None) -> Compiled:
    usage = "range(stop), range(start, stop) or range(start, stop, step), of whole numbers, dates or months"
    spans = [f"{kind} {kind}{step}" for kind in ("number", "date", "month") for step in ("", " number")]
    _takes(arguments, usage, "number", *spans)

    def numbers(run: Evaluation) -> list[int]:
        found = range(*(whole(term.compute(run)) for term in arguments))
        run.count(len(found))
        return list(found)

    return Type("list", NUMBER if arguments[0].type.numeric else arguments[0].type), numbers


def _date_or_month(name: str, arguments: Sequence[Term], _: Term | None) -> Compiled:
    kind = DATE if name == "date" else MONTH
    if [term.node.op for term in arguments] == ["text"]:
        constant = values.day_or_month(name, arguments[0].node.value)
        return kind, lambda run: constant
    if name == "date":
        raise FormulaError('date takes one date in quotes. Write date("2026-07-01")')
    _takes(arguments, 'month("2026-07"), or month(d) of a date', "date")
    day = arguments[0].compute
    return kind, lambda run: values.month_of(date.fromordinal(day(run)))


def _weekday(name: str, arguments: Sequence[Term], _: Term | None) -> Compiled:
    _takes(arguments, "weekday(d) of a date", "date")
    day = arguments[0].compute
    return NUMBER, lambda run: (day(run) - 1) % 7


def _add_months(name: str, arguments: Sequence[Term], _: Term | None) -> Compiled:
    _takes(arguments, "add_months(d, n), with a date and a whole number", "date number", "month number")
    start, months = (term.compute for term in arguments)
    if arguments[0].type == MONTH:
        return MONTH, lambda run: start(run) + whole(months(run))

    def later(run: Evaluation) -> int:
        day = date.fromordinal(start(run))
        first = values.first_day(values.month_of(day) + whole(months(run)))
        return first.toordinal() + min(day.day, monthrange(first.year, first.month)[1]) - 1

    return DATE, later


FUNCTIONS = {
    **dict.fromkeys(("min", "max"), _extreme),
    **dict.fromkeys(("abs", "floor", "ceil"), _of_number),
    **dict.fromkeys(ROUNDINGS, _rounding),
    **dict.fromkeys(("sum", "any", "all", "len", "sorted"), _of_list),
    **dict.fromkeys(("date", "month"), _date_or_month),
    "range": _range,
    "weekday": _weekday,
    "add_months": _add_months,
}


def compile_call(name: str, parts: Sequence[Term]) -> Compiled:
    if name not in FUNCTIONS:
        raise FormulaError(_ELSEWHERE.get(name.lower()) or unknown("function", name, FUNCTIONS))
    named = [part for part in parts if part.node.op == "keyword"]
    if named and [part.node.value for part in named] != [_KEYWORDS.get(name)]:
        raise FormulaError("only min and max take default=, and only sorted takes reverse=")
    return FUNCTIONS[name](name, parts[: len(parts) - len(named)], named[0] if named else None)
