import math
import re
from decimal import Decimal
from itertools import pairwise, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from snippets.dp.state_machine_dp import (
    cooldown_table,
    house_robber_circle,
    paint_houses,
    profit_with_cooldown,
)
from tests.snippets.dp.containers import (
    CONTAINERS,
    NOT_NUMBERS,
    raises_input_error,
)

value_lists = st.lists(st.integers(-2, 9), max_size=6)
# An action sequence has a character for each day: b(uy), s(ell) or w(ait).
CLOSED = "(w|bw*sw)*"
ENDINGS = [CLOSED + "bw*", CLOSED + "bw*s", CLOSED]


def find_maximum_balances(prices):
    sign = {"b": -1, "s": 1, "w": 0}
    action_sequences = list(map("".join, product("bsw", repeat=len(prices))))
    return [
        max(
            (
                sum(
                    sign[action] * price
                    for action, price in zip(actions, prices)
                )
                for actions in filter(
                    re.compile(ending).fullmatch, action_sequences
                )
            ),
            default=-math.inf,
        )
        for ending in ENDINGS
    ]


@pytest.mark.reference("brute force")
@given(value_lists)
def test_cooldown(prices):
    days = [find_maximum_balances(prices[: i + 1]) for i in range(len(prices))]
    assert list(map(list, zip(*cooldown_table(prices)))) == days
    assert profit_with_cooldown(prices) == max(
        find_maximum_balances(prices)[1:]
    )


@pytest.mark.reference("brute force")
@given(value_lists)
def test_circle(values):
    n = len(values)
    assert house_robber_circle(values) == max(
        sum(value for value, taken in zip(values, robbed) if taken)
        for robbed in product((False, True), repeat=n)
        if n == 1 or not any(robbed[i - 1] and robbed[i] for i in range(n))
    )


@pytest.mark.reference("brute force")
@given(st.data(), st.integers(2, 3))
def test_painting(data, k):
    row = st.lists(st.integers(-2, 9), min_size=k, max_size=k)
    costs = data.draw(st.lists(row, min_size=1, max_size=5))
    assert paint_houses(costs) == min(
        sum(cost[colour] for cost, colour in zip(costs, colours))
        for colours in product(range(k), repeat=len(costs))
        if all(a != b for a, b in pairwise(colours))
    )


def test_one_colour_is_valid_for_one_house_only():
    assert paint_houses([[4]]) == 4
    with pytest.raises(ValueError, match="two colours"):
        paint_houses([[4], [5]])


def test_decimals_stay_exact():
    prices = [Decimal("0.1"), Decimal("0.3"), Decimal("0.2")]
    assert profit_with_cooldown(prices) == Decimal("0.2")


@pytest.mark.parametrize("make_container", CONTAINERS)
def test_other_containers_act_as_lists(make_container):
    assert profit_with_cooldown(make_container([1, 200, 9, 1, 200])) == 398
    assert house_robber_circle(make_container([200, 1, 200, 1])) == 400


@pytest.mark.parametrize("invalid", NOT_NUMBERS)
def test_non_numeric_input_is_rejected(invalid):
    for function in profit_with_cooldown, house_robber_circle:
        with raises_input_error():
            function(invalid)


def test_mapping_of_costs_is_rejected():
    with raises_input_error():
        paint_houses({(0, 0): 4, (0, 1): 5})
