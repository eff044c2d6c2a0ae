class Account:
    """A bank account."""

    history = []

    def __init__(self, owner, balance=0):
        self.owner = owner
        self.balance = balance

    def deposit(self, amount):
        self.balance = self.balance + amount
        self.history.append(amount)

    def withdraw(self, amount):
        if amount > self.balance:
            raise ValueError("too little money")
        self.balance = self.balance - amount
        self.history.append(-amount)

    def __str__(self):
        return f"{self.owner}: {self.balance:.2f}"
