def read_prices(path):
    with open(path) as file:
        rows = [line.split(",") for line in file.read().splitlines()[1:]]
    return {name: int(cents) for name, cents in rows}


def discount(cents):
    if cents > 1000:
        return cents // 10
    return 0
