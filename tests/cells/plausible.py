"""Short tables of the kinds that people have, in which every row is an observation."""

NAMES = [
    "Ann",
    "Bob",
    "Eve",
    "Joe",
    "Sam",
    "Kim",
    "Lee",
    "Pat",
    "Ali",
    "Zoe",
    "Ian",
    "Uma",
    "Ray",
    "Flo",
    "Hal",
]
TRICKY = [
    "Max",
    "Min",
    "Total Recall",
    "Total Wine",
    "TotalEnergies",
    "Sum Yung",
    "Colgate Total",
    "Above average",
]
OPERATIONS = ["Wedge", "Subtotal gastrectomy", "Total gastrectomy"]


def _column(rng, height):
    kind = rng.choice(["amounts", "amounts", "counts", "ratings", "growth", "measurements"])
    if kind == "amounts":
        size, spread, digits = rng.uniform(2, 9), rng.uniform(0.3, 1.5), rng.choice([-1, 0, 0, 2])
        values = [round(rng.lognormvariate(size, spread), digits) for _ in range(height)]
    elif kind == "counts":
        mean = rng.choice([1, 3, 10, 40])
        values = [int(rng.expovariate(1 / mean)) for _ in range(height)]
    elif kind == "ratings":
        top = rng.choice([5, 7, 10])
        values = [rng.randint(1, top) for _ in range(height)]
    elif kind == "growth":
        start, rate = rng.randint(1, 200), rng.choice([1.05, 1.3, 1.6, 1.9, 2, 2.5])
        noise = rng.choice([0, 0.02, 0.1])
        values = [round(start * rate**k * rng.gauss(1, noise)) for k in range(height)]
    else:
        mean, digits = rng.choice([0, 5, 170]), rng.choice([0, 1, 2, 3])
        values = [round(rng.gauss(mean, 1 + mean / 10), digits) for _ in range(height)]
    order = rng.choice([None, None, False, False, True]) if kind != "growth" else None
    return list(map(float, values if order is None else sorted(values, reverse=order)))


def plausible_table(rng, named=None):
    height = rng.randint(4, 14)
    columns = [[f"v{j}", *_column(rng, height)] for j in range(rng.choice([1, 1, 1, 2, 3]))]
    if named or (named is None and rng.random() < 0.5):
        if rng.random() < 0.3:
            names = rng.choices(OPERATIONS, k=height)
        else:
            names = rng.sample(NAMES, height)
            names[rng.choice([0, -1, -1, rng.randrange(height)])] = rng.choice(TRICKY)
        columns.insert(0, ["Name", *names])
    return [list(row) for row in zip(*columns, strict=True)]
