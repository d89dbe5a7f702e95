"""The grammar of a template's values. Each parses into choices, and a choice gives bounds to draw within."""

import re
from collections.abc import Callable, Mapping
from math import gcd
from typing import NamedTuple

from gen_tasks.core.draws import Draws
from gen_tasks.core.errors import CaseError, clip, unknown
from gen_tasks.scenarios.template import Value

ANY, ABSENT, NULL, HALF_CENT = "any", "absent", "null", "half-cent"
_WORDS = {ANY: ANY, ABSENT: ABSENT, NULL: NULL, "~": NULL, HALF_CENT: HALF_CENT}
_MAX_LENGTH = 200
_FORMS = "a literal, an earlier fact plus or minus a literal, X .. Y, above X, below X, not X"

_COMPARISON = re.compile(r"(above|below|not) (.+)", re.IGNORECASE)
# A month's own hyphen is not a minus.
_OPERAND = re.compile(r"([0-9]{4}-[0-9]{2}|[A-Za-z_][A-Za-z_.]*|[0-9.]+)(?: ?([+-]) ?([0-9.]+))?")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]+")
_HYPHEN_RANGE = re.compile(r"[0-9.]+-[0-9.]+")


class Scale(NamedTuple):
    """A kind of value, as whole numbers from `lowest` to `highest`."""

    name: str
    parse: Callable[[str], int]
    parse_offset: Callable[[str], int]
    lowest: int
    highest: int


class Domain(NamedTuple):
    """A fact's scale, its ordinary values, and the words that it takes besides `any`."""

    scale: Scale
    low: int
    high: int
    step: int = 1
    words: tuple[str, ...] = ()


class Operand(NamedTuple):
    fact: str | None
    offset: int

    def value(self, facts: Mapping[str, int]) -> int:
        return self.offset if self.fact is None else facts[self.fact] + self.offset


_NO_OPERAND = Operand(None, 0)


class Choice(NamedTuple):
    form: str  # "range", "above", "below", "not", or one of the words
    first: Operand = _NO_OPERAND
    last: Operand = _NO_OPERAND

    @property
    def is_literal(self) -> bool:
        return self.form == "range" and self.first == self.last and self.first.fact is None


def bounds(choice: Choice, domain: Domain, facts: Mapping[str, int], draws: Draws) -> tuple[int, int, int]:
    """Low, high and step of the values that a choice allows. Low is above high if there are none."""
    scale, low, high, step, _ = domain
    form = choice.form
    if form == "range":
        low, high = choice.first.value(facts), choice.last.value(facts)
        step = gcd(step, low, high)
        if scale.lowest <= low and high <= scale.highest:
            return low, high, step
    elif form in ("above", "below", "not"):
        edge, width = choice.first.value(facts), high - low
        if form == "not":
            can_go_down, can_go_up = edge > scale.lowest, edge < scale.highest
            down = can_go_down and (not can_go_up or _picks_below(edge, low, high, draws))
            form = "below" if down else "above"
        # The open end is that of the ordinary range. If the edge is past it, use a range as wide.
        if form == "above":
            low = (edge // step + 1) * step
            high = high if high >= low else low + width
        else:
            high = (edge - 1) // step * step
            low = low if low <= high else high - width
    return max(low, scale.lowest), min(high, scale.highest), step


def _picks_below(edge: int, low: int, high: int, draws: Draws) -> bool:
    return edge >= high or (edge > low and draws.between(low, high - 1) < edge)


def parse_value(
    fact: str, value: Value, domains: Mapping[str, Domain], known: list[str]
) -> tuple[Choice, ...]:
    """The choices of `fact`. Its value may name only the facts in `known`."""
    try:
        return tuple(_choice(" ".join(text.split()), domains[fact], domains, known) for text in value.texts)
    except CaseError as error:
        raise value.place.error(f"{fact}: {error}") from None


def _choice(text: str, domain: Domain, domains: Mapping[str, Domain], known: list[str]) -> Choice:
    if len(text) > _MAX_LENGTH:
        raise CaseError(f"a value is limited to {_MAX_LENGTH} characters")
    if word := _WORDS.get(text.lower()):
        if word != ANY and word not in domain.words:
            raise CaseError(f"{word!r} is not possible here. Use {', '.join((_FORMS, ANY, *domain.words))}")
        return Choice(word)
    scale = domain.scale
    if comparison := _COMPARISON.fullmatch(text):
        form, edge = comparison[1].lower(), _operand(comparison[2], domain, domains, known)
        if edge.fact is None and form == "above":
            _check_on_scale(text, edge.offset + 1, scale.highest, scale)
        elif edge.fact is None and form == "below":
            _check_on_scale(text, scale.lowest, edge.offset - 1, scale)
        return Choice(form, edge)
    ends = [_operand(end.strip(), domain, domains, known) for end in text.split("..", 1)]
    first, last = ends[0], ends[-1]
    if first.fact == last.fact and first.offset > last.offset:
        raise CaseError(f"the range {clip(text)} is empty. Put the lower end first")
    if first.fact is None and last.fact is None:
        _check_on_scale(text, first.offset, last.offset, scale)
    return Choice("range", first, last)


def _check_on_scale(text: str, low: int, high: int, scale: Scale) -> None:
    if high < scale.lowest or low > scale.highest:
        hint = ". A range is written X .. Y" if " - " in text else ""
        side = "low" if high < scale.lowest else "high"
        raise CaseError(f"{clip(text)} is too {side} for {scale.name}{hint}")


def _operand(text: str, domain: Domain, domains: Mapping[str, Domain], known: list[str]) -> Operand:
    scale = domain.scale
    match = _OPERAND.fullmatch(text)
    if match is None:
        raise CaseError(f"cannot read {clip(text)} as {scale.name}. Use {_FORMS}")
    base, sign, amount = match.groups()
    # A date or a range such as 1-5 would be read as a subtraction, making 2026-03-01 February.
    if _DATE.fullmatch(text):
        raise CaseError(f"{clip(text)} is a date. Write its month alone, as {base}")
    if sign and _HYPHEN_RANGE.fullmatch(text):
        raise CaseError(f"cannot read {clip(text)} as {scale.name}. A range is written X .. Y")
    offset = 0 if sign is None else scale.parse_offset(amount) * (1 if sign == "+" else -1)
    if base in domains:
        if base not in known:
            raise CaseError(f"{base!r} is not drawn before it. Earlier facts: {', '.join(known) or 'none'}")
        if domains[base].scale is not scale:
            raise CaseError(f"{base!r} is {domains[base].scale.name}, but {scale.name} is needed")
        return Operand(base, offset)
    try:
        return Operand(None, scale.parse(base) + offset)
    except CaseError:
        if base[0].isdigit() or not known or scale.highest == 1:
            raise
        alike = [name for name in known if domains[name].scale is scale]
        raise CaseError(unknown("fact or word", base, [*alike, ANY, *domain.words])) from None
