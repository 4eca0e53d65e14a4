"""Small tables of unrelated columns, each of which gets false links unless one particular sign is read."""

import numpy as np
import pandas as pd
import pytest

import fdrcore
from benchmarks import dependent_tables as made
from fdrcore.data.rows.description import row_summary


def visits(rng, name, label, people=60, each=5, kept=1.0):
    table = made.visits(rng, people, each).iloc[:, 8:].sample(frac=kept, random_state=0)
    return table.assign(**{name: table.pop("patient").map(label)})


def word(number):
    return "abcdefghij"[number % 10] + "klmnop"[number // 10]


def with_a_fixed_size(rng):
    table = visits(rng, "who", int, each=8, kept=0.7)
    return table.assign(size=rng.normal(size=60)[table.who], who=table.who.map(word))


def uneven_waves(rng):
    table = made.panel(rng.normal(size=(6, 80, made.WIDTH)).cumsum(axis=0))
    return table.assign(wave=np.array([0, 1, 3, 6, 12, 24])[table.pop("year") - 2000]).sample(frac=0.8, random_state=0)


def visits_from_day_zero(rng):
    table = made.panel(rng.normal(size=(10, 60, made.WIDTH)).cumsum(axis=0)).rename(columns={"firm": "patient"})
    days = rng.uniform(0.3, 2, (10, 60)).cumsum(axis=0)
    return table.drop(columns="year").assign(time=(days - days[0]).ravel()).sample(frac=1, random_state=0)


def shared_days(rng):
    days = rng.integers(60, size=600)
    table = pd.DataFrame(rng.normal(size=(600, 6)) + rng.normal(size=(60, 6))[days])
    return table.assign(date=pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D"))


def walks(rng, count, noise=0):
    return pd.DataFrame(np.c_[rng.normal(size=(240, count)).cumsum(axis=0), rng.normal(size=(240, noise))])


def shifted_once(rng):
    shifts = (np.arange(400) > 170)[:, None] * rng.normal(0, 5, made.WIDTH)
    return made.dated(made.autoregression(rng, (400, made.WIDTH), 0.4) + shifts)


CASES = {
    "three subjects": (lambda rng: visits(rng, "subject", int, 3, 60), "3 groups"),
    "three serial subjects": (lambda rng: visits(rng, "subject", "S{}".format, 3, 60, 0.7), "3 groups"),
    "twelve stores": (lambda rng: visits(rng, "store_id", int, 12, 30), "12 groups"),
    "words of equal counts": (lambda rng: visits(rng, "who", word), "60 groups"),
    "words with a fixed size": (with_a_fixed_size, "60 groups"),
    "uneven waves": (uneven_waves, "in order of “wave”"),
    "visits from day zero": (visits_from_day_zero, "in order of “time”"),
    "shared days": (shared_days, "each period's mean"),
    "two walks among noise": (lambda rng: walks(rng, 2, 6), "own past"),
    "walks beside a sticky rate": (
        lambda rng: walks(rng, 6).assign(rate=np.repeat(rng.normal(size=120).cumsum(), 2)),
        "own past",
    ),
    "a shift in level": (shifted_once, "shifts in level"),
    "stacked labels": (lambda rng: np.tile(rng.integers(2, size=(300, 8)), (2, 1)), "300 of 600 rows repeat"),
}


@pytest.mark.parametrize("case", CASES)
def test_the_structure_is_found(case):
    make, expected = CASES[case]
    assert expected in row_summary(fdrcore.prepare(make(np.random.default_rng(0))))
