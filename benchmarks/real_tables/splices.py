"""Two random halves of a table's rows, side by side. A link across the halves is false."""

import numpy as np
import pandas as pd

from benchmarks.real_tables.analysis import discoveries, pairs_of

LEFT, RIGHT = "_left", "_right"


def shuffled_splice(table, seed):
    rows = np.random.default_rng(seed).permutation(len(table))
    left, right = (table.iloc[half].reset_index(drop=True) for half in rows[: len(rows) // 2 * 2].reshape(2, -1))
    return pd.concat([left.add_suffix(LEFT), right.add_suffix(RIGHT)], axis=1)


def links_across(links):
    return [
        (link.x, link.y)
        for link in discoveries(links)
        if all((LEFT in str(x)) != (LEFT in str(y)) for x, y in pairs_of(link))
    ]
