def read_prices(path):
    prices = {}
    with open(path) as file:
        for line in file:
            name, cents = line.strip().split(",")
            prices[name] = int(cents)
    return prices


def discount(cents):
    if cents >= 1000:
        return cents // 10
    return 0
