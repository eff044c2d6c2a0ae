class Account:
    def __init__(self, owner, balance=0):
        self.owner = owner
        self.balance = balance
        self.history = []

    def _record(self, change):
        self.balance += change
        self.history.append(change)

    def deposit(self, amount):
        self._record(amount)

    def withdraw(self, amount):
        if amount > self.balance:
            raise ValueError("not enough money")
        self._record(-amount)

    def __str__(self):
        return f"{self.owner}: {self.balance:.2f}"
