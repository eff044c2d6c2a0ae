from .prices import discount


class Basket:
    def __init__(self, prices):
        self.prices = prices
        self.counts = {}

    def add(self, name, count=1):
        self.counts[name] = self.counts.get(name, 0) + count

    def total(self):
        cents = sum(self.prices[name] * count for name, count in self.counts.items())
        return cents - discount(cents)
