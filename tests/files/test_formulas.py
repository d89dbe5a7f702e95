"""The evaluator, against Python itself over the standard library's fractions and dates."""

import math
import re
from datetime import date, timedelta
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gen_tasks.rulebooks.files.fields import read_value
from gen_tasks.rulebooks.files.formulas import values
from gen_tasks.rulebooks.files.formulas.compiler import compile_formula, named
from gen_tasks.rulebooks.files.formulas.evaluation import Evaluation
from gen_tasks.rulebooks.files.formulas.syntax import FormulaError, parse
from gen_tasks.rulebooks.files.formulas.values import DATE, NUMBER, Type, Unworkable
from gen_tasks.task_types.calculator import calculate
from gen_tasks.task_types.tools import BadCall

TYPES = {"a": NUMBER, "b": NUMBER, "gap": NUMBER, "xs": Type("list", NUMBER), "d": DATE, "e": DATE}
SCOPE = {name: named(name, kind) for name, kind in TYPES.items()}


def ours(text, **names):
    return Evaluation(names, {}).value(compile_formula(parse(text), SCOPE).compute)


def half_away(x, n=0):
    scale = Fraction(10) ** int(n)
    return math.floor(abs(x) * scale + Fraction(1, 2)) * (-1 if x < 0 else 1) / scale


def whole(function):
    return lambda *arguments: Fraction(function(*arguments))


PYTHON = {
    "F": Fraction,
    "round": half_away,
    "round_even": lambda x, n: round(Fraction(x), int(n)),
    "round_down": lambda x, n: math.trunc(x * Fraction(10) ** int(n)) / Fraction(10) ** int(n),
    **{function.__name__: whole(function) for function in (math.floor, math.ceil, len, sum)},
}


def pythons(text, **names):
    """Each literal becomes a fraction, but for an index."""
    return eval(re.sub(r"(?<![\[:\w])(?<!\[-)\d+(\.\d+)?", r'F("\g<0>")', text), PYTHON | names)


# A grammar: N is a number, C a condition, L a list, and O a comparison. The first of each has no parts.
FORMS = {
    "N": [
        "a|b|a|b|(gap or 1)|0|1|2|7|0.1|0.5|2.675|0.005",
        "N + N|N - N|N * N|N / N|N % N|(N + N)|(N - N)|(N or N)|(N and N)|(N // N + 0)|-N|"
        "(N if C else N)|((C) * N)|min(N, N)|max(N, N, N)|abs(N)|floor(N)|ceil(N)|round(N)|round(N, 2)|"
        "round(N, -1)|round_even(N, 2)|round_down(N, 1)|sum(L)|len(L)|min(L)|max(L, default=N)|L[0]|L[-1]",
    ],
    "C": [
        "gap is None|gap is not None|True|a O b",
        "N O N|N O N O N|N in L|N not in L|any(x > N for x in L)|all(x O N for x in L)|"
        "not C|C and C|C or C|(C)",
    ],
    "L": [
        "xs|xs[1:]|xs[:2]",
        "sorted(L)|sorted(L, reverse=True)|(L + L)|[ N, N]|[x * N for x in L if x O N]",
    ],
    "O": ["<|<=|>|>=|==|!="] * 2,
}


def formula(random, symbol="N", depth=4):
    form = random.choice(FORMS[symbol][depth > 0 and random.random() < 0.75].split("|"))
    return re.sub(r"\b[NCLO]\b", lambda part: formula(random, part[0], depth - 1), form)


def quick(value):
    return None if value is None else values.Fraction(value.numerator, value.denominator)


def test_it_agrees_with_python_over_fractions():
    random, worked_out = Random(1), 0
    for _ in range(2000):
        a, b, gap, *xs = (Fraction(random.randint(-900, 900), 200) for _ in range(random.randint(3, 7)))
        text, gap = formula(random), random.choice([gap, None])
        names = {"a": quick(a), "b": quick(b), "gap": quick(gap), "xs": [*map(quick, xs)]}
        try:
            expected = pythons(text, a=a, b=b, gap=gap, xs=xs)
        except (ZeroDivisionError, IndexError, ValueError):
            with pytest.raises(Unworkable):
                ours(text, **names)
            continue
        # Manifests store formulas as we print them, so the printed one must mean the same.
        for found in (ours(text, **names), ours(str(parse(text)), **names)):
            assert (found.numerator, found.denominator) == (expected.numerator, expected.denominator), text
        worked_out += 1
    assert worked_out > 1500


DAYS = st.dates(date(1999, 1, 1), date(2031, 12, 31))


@given(DAYS, DAYS, st.integers(-400, 400))
def test_dates_agree_with_the_calendar(first, second, days):
    def at(text):
        return ours(text, d=first.toordinal(), e=second.toordinal(), a=days)

    later = first + timedelta(days)
    assert at("e - d") == at("(e - d).days") == (second - first).days
    assert at("[(d + a).year, (a + d).month, (d - -a).day]") == [later.year, later.month, later.day]
    assert at("weekday(d)") == first.weekday()
    assert at(f'd == date("{first}") and month(d) == month("{first:%Y-%m}")')
    assert at("month(e) - month(d)") == (second.year - first.year) * 12 + second.month - first.month
    workdays = sum((first + timedelta(n)).weekday() < 5 for n in range(days))
    assert at("sum(weekday(x) < 5 for x in range(d, d + a))") == workdays


@pytest.mark.parametrize(
    ("start", "months", "end"),
    [("2026-01-31", 1, "2026-02-28"), ("2024-01-31", 1, "2024-02-29"), ("2026-03-15", -15, "2024-12-15")],
)
def test_adding_months_keeps_the_day_or_takes_the_last(start, months, end):
    assert date.fromordinal(ours(f'add_months(date("{start}"), {months})')).isoformat() == end


@pytest.mark.parametrize(
    "text",
    [
        '__import__("os").system("true")',
        "a.__class__",
        "(lambda: 1)()",
        'f"{a}"',
        "(b := 1)",
        "a ** 2",
        "[*xs]",
        "min(**xs)",
        '"a" * 3',
        "1e400",
        "1j",
        'b"x"',
        "...",
        "d < 5",
        "d + e",
        "[x for x in xs for y in xs]",
    ],
)
def test_what_is_not_in_the_language_is_refused_on_loading(text):
    with pytest.raises(FormulaError):
        compile_formula(parse(text), SCOPE)


def test_reading_numbers_leaves_pythons_own_bytes_alone():
    """The fraction library's parser of text does not."""
    assert (read_value("integer", "7"), read_value("number", "-0.5"), ours(".5 + 5.")) == (7, -0.5, 5.5)
    assert chr(0).encode()[0] == 0


def test_only_these_tasks_calculator_has_whole_division():
    program = "a = 7.50 // 2\nb = -7.50 % 2\nc = floor(-2.5) + ceil(2.01)"
    assert calculate(program, whole_division=True) == {"a": "3", "b": "0.50", "c": "0"}
    for line in program.splitlines():
        with pytest.raises(BadCall, match=r"Use plain numbers, earlier names, \+ - \* /, paren"):
            calculate(line)
    with pytest.raises(BadCall, match="division by zero"):
        calculate("1 % 0", whole_division=True)
