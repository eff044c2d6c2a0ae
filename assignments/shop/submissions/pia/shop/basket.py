from . import prices


class Basket:
    def __init__(self, price_list):
        self.price_list = price_list
        self.items = []

    def add(self, name, count=1):
        self.items.append((name, count))

    def total(self):
        cents = 0
        for name, count in self.items:
            cents = self.price_list[name] * count
        return cents - prices.discount(cents)
