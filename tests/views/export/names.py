"""Column names that would do something if they were taken for anything but text."""

import numpy as np
import pandas as pd

NAMES = [
    "=1+1",
    '<img src=x onerror="window.ran=1"> href',
    "</script><script>window.ran=1</script>",
    "**bold** [link](/x) $x^2$ :smile:",
    'a "quoted" \\ name; &amp; more',
    "@SUM(A1)",
    "年齢 größe",
]


def awkward_csv():
    numbers = np.random.default_rng(0).normal(size=(100, len(NAMES))).cumsum(axis=1)
    table = pd.DataFrame(numbers.round(3), columns=NAMES)
    table[NAMES[-1]] = np.where(table[NAMES[-1]] > 0, NAMES[1], NAMES[3])
    return table.to_csv(index=False).encode()
