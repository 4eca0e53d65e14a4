import numpy as np
import pandas as pd

import fdrcore
from fdrcore.data.notes import summarise


def test_repeated_notes_merge_and_those_that_change_the_result_come_first():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.binomial(4, 0.5, (200, 3)), columns=["q1", "q2", "q3"])
    table = table.assign(age=np.r_[-999, rng.integers(20, 80, 199)], constant=1)
    lines = summarise(fdrcore.prepare(table).notes)
    assert [line.split(":")[0] for line in lines[:2]] == ["constant", "age"]
    assert lines[-1].startswith("q1, q2, q3: ")
