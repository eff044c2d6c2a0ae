from shop.prices import discount


class Basket:
    def __init__(self, prices):
        self.prices = prices
        self.cents = 0

    def add(self, name, count=1):
        self.cents += self.prices[name] * count

    def total(self):
        return self.cents - discount(self.cents)
