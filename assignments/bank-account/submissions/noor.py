class Account:
    def __init__(self, owner: str, balance: float = 0) -> None:
        self.owner = owner
        self.balance = balance
        self.history = []

    def deposit(self, amount: float) -> None:
        balance += amount
        self.history.append(amount)

    def withdraw(self, amount: float) -> None:
        if self.balance < amount:
            return ValueError("no overdraft")
        self.balance -= amount
        self.history.append(-amount)

    def __str__(self) -> str:
        return f"{self.owner}: {self.balance:.2f}"
