import csv


def read_prices(path):
    with open(path, newline="") as file:
        return {row["name"]: int(row["cents"]) for row in csv.DictReader(file)}


def discount(cents):
    return cents // 10 if cents >= 1000 else 0
