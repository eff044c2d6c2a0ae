from pathlib import Path

import pytest
from shop.basket import Basket
from shop.prices import discount, read_prices

PRICES = {"bread": 250, "milk": 120, "tea": 500}


def test_reading_prices():
    assert read_prices(Path(__file__).with_name("prices.csv")) == PRICES


@pytest.mark.parametrize(("cents", "off"), [(0, 0), (999, 0), (1000, 100), (2345, 234)])
def test_discount(cents, off):
    assert discount(cents) == off


def test_an_empty_basket():
    assert Basket(PRICES).total() == 0


def test_several_things():
    basket = Basket(PRICES)
    basket.add("bread")
    basket.add("milk", 2)
    basket.add("bread")
    assert basket.total() == 740


def test_a_large_basket_is_cheaper():
    basket = Basket(PRICES)
    basket.add("tea", 3)
    assert basket.total() == 1350
