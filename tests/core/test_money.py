from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gen_tasks.core import money
from gen_tasks.core.errors import CaseError


@given(st.integers(0, 10**14 - 1))
def test_money_survives_formatting(cents):
    assert Decimal(money.format_money(cents)) * 100 == cents
    assert money.parse_money(money.format_money(cents)) == cents


@given(st.integers(0, money.RATE_UNIT))
def test_rates_survive_formatting(millionths):
    assert money.parse_rate(money.format_rate(millionths)) == millionths


@pytest.mark.parametrize("text", ["-1", "1.005", "1e3", "NaN", "", " 1", "1\n", "١٢", "1,000", 12, 1.5, None])
def test_what_is_not_money(text):
    with pytest.raises(CaseError):
        money.parse_money(text)


@given(st.integers(-(10**6), 10**6), st.sampled_from([2, 4, 10, 1000]))
def test_rounding_agrees_with_decimal(numerator, denominator):
    exact = Decimal(numerator) / denominator
    assert money.round_half_up(numerator, denominator) == exact.quantize(1, ROUND_HALF_UP)
    assert money.round_half_even(numerator, denominator) == exact.quantize(1, ROUND_HALF_EVEN)
    assert money.round_down(numerator, denominator) == exact.quantize(1, ROUND_DOWN)
