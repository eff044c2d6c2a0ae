import pytest
from account import Account


@pytest.fixture
def account():
    return Account("Ada", 20)


def test_a_new_account_is_empty():
    assert Account("Bo").balance == 0


@pytest.mark.parametrize(("amount", "balance"), [(5, 25), (80, 100)])
def test_deposit(account, amount, balance):
    account.deposit(amount)
    assert account.balance == balance


@pytest.mark.parametrize(("amount", "balance"), [(5, 15), (20, 0)])
def test_withdraw(account, amount, balance):
    account.withdraw(amount)
    assert account.balance == balance


def test_no_overdraft(account):
    with pytest.raises(ValueError):
        account.withdraw(21)
    assert account.balance == 20


def test_each_account_has_its_own_history(account):
    other = Account("Bo")
    account.deposit(7)
    account.withdraw(3)
    assert account.history == [7, -3]
    assert other.history == []


def test_text():
    assert str(Account("Ada", 12.5)) == "Ada: 12.50"
