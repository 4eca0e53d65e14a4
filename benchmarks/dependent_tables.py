"""Made-up tables whose rows depend on one another, each with its true links."""

import numpy as np
import pandas as pd

import fdrcore

WIDTH = 15
NAMES = [f"v{number}" for number in range(WIDTH)]


def dated(values, frequency="D"):
    return pd.DataFrame(values, columns=NAMES).assign(
        date=pd.date_range("1990-01-01", periods=len(values), freq=frequency)
    )


def autoregression(rng, shape, weight):
    values = rng.standard_normal((shape[0] + 100, *shape[1:]))
    for step in range(1, len(values)):
        values[step] += weight * values[step - 1]
    return values[100:]


def visits(rng, people=300, each=10):
    """Each column has a level of its own for each person."""
    values = rng.standard_normal((people, each, WIDTH)) + rng.standard_normal((people, 1, WIDTH))
    return pd.DataFrame(values.reshape(-1, WIDTH), columns=NAMES).assign(patient=np.repeat(np.arange(people), each))


def panel(values):
    """From an array of time, unit and column."""
    steps, units, _ = values.shape
    table = pd.DataFrame(values.reshape(-1, WIDTH), columns=NAMES)
    return table.assign(firm=np.tile(np.arange(units), steps), year=np.repeat(2000 + np.arange(steps), units))


def seasonal(rng, rows=240):
    times = np.arange(rows)[:, None]
    season = np.sin(2 * np.pi * (times / 12 + rng.random(WIDTH))) * rng.uniform(0.5, 2, WIDTH)
    return times / rows * rng.normal(0, 4, WIDTH) + season + rng.standard_normal((rows, WIDTH))


def yes_or_no(table):
    return table.assign(**{name: np.where(table[name] > 0.3, "yes", "no") for name in NAMES})


def growth(rng, people=200, each=8):
    slopes = rng.standard_normal((people, WIDTH)) * np.arange(each)[:, None, None] / 2
    return panel(slopes + rng.standard_normal((people, WIDTH)) + rng.standard_normal((each, people, WIDTH)))


def batches(rng, rows=1800, count=9):
    shifts = rng.standard_normal((count, WIDTH))[np.sort(rng.integers(count, size=rows))]
    return pd.DataFrame(shifts + rng.standard_normal((rows, WIDTH)), columns=NAMES)


def swell(rng, rows=300):
    """One slow rise and fall, which each column follows with a weight of its own."""
    curve = np.sin(np.linspace(0, 5, rows))[:, None]
    return pd.DataFrame(curve * rng.normal(0, 2, WIDTH) + rng.standard_normal((rows, WIDTH)))


# No two columns of these tables are linked.
UNLINKED = {
    "AR(0.9) series with a date": lambda rng: dated(autoregression(rng, (500, WIDTH), 0.9)),
    "Random walks with no date": lambda rng: pd.DataFrame(rng.standard_normal((300, WIDTH)).cumsum(axis=0)),
    "Trends with seasons": lambda rng: dated(seasonal(rng), "MS"),
    "Trends with seasons, no date": lambda rng: pd.DataFrame(seasonal(rng)),
    "A shared rise and fall, no date": swell,
    "Repeated visits": visits,
    "Repeated visits, yes or no": lambda rng: yes_or_no(visits(rng)),
    "Stacked copies": lambda rng: pd.DataFrame(np.tile(rng.standard_normal((300, WIDTH)), (2, 1))),
    "Series with 60% of the days missing": lambda rng: dated(autoregression(rng, (900, WIDTH), 0.95)).sample(
        frac=0.4, random_state=rng
    ),
    "Yes or no series": lambda rng: yes_or_no(dated(autoregression(rng, (500, WIDTH), 0.9))),
    "Panel of random walks": lambda rng: panel(rng.standard_normal((15, 40, WIDTH)).cumsum(axis=0)),
    "Growth curves": growth,
    "Hidden batches": batches,
    "Independent rows (control)": lambda rng: pd.DataFrame(rng.standard_normal((500, WIDTH))),
}


def linked_series(rng, rows, own, units=1, links=15):
    """A stable structural autoregression, with a third of its links at each of lags 0, 1 and 2.

    Returns an array of time, unit and column, and the links as (cause, effect, lag).
    """
    while True:
        weights, order = np.zeros((3, WIDTH, WIDTH)), rng.permutation(WIDTH)
        pairs = rng.choice(np.argwhere(np.tri(WIDTH, k=-1)), links, replace=False)
        truth = set()
        for number, pair in enumerate(pairs):
            lag = number % 3
            effect, cause = order[rng.permutation(pair) if lag else pair]
            weights[lag, effect, cause] = rng.uniform(0.2, 0.5) * rng.choice([-1, 1])
            truth.add(link_key(NAMES[cause], NAMES[effect], lag))
        np.fill_diagonal(weights[1], rng.uniform(max(own - 0.6, 0), own, WIDTH))
        mixing = np.linalg.inv(np.eye(WIDTH) - weights[0])
        companion = np.vstack([mixing @ np.hstack(weights[1:]), np.eye(WIDTH, 2 * WIDTH)])
        if np.abs(np.linalg.eigvals(companion)).max() < 0.97:
            break
    values = rng.standard_normal((rows + 100, units, WIDTH))
    for step in range(2, len(values)):
        values[step] = (values[step] + values[step - 1] @ weights[1].T + values[step - 2] @ weights[2].T) @ mixing.T
    return values[100:], truth


def link_key(x, y, lag):
    return (*((x, y) if lag else sorted((x, y))), int(lag))


def linked_visits(rng, people=300, each=4):
    """A Gaussian network holds within people, and each person has an unrelated level in each column."""
    network = fdrcore.random_network(variables=WIDTH, arcs=WIDTH, seed=rng)
    table = network.sample(people * each, rng)
    table += np.repeat(rng.standard_normal((people, WIDTH)) * table.std().to_numpy(), each, axis=0)
    return table.assign(id=np.repeat(np.arange(people), each)), {link_key(*arc, 0) for arc in network.arcs}
