"""What every test of independence returns."""

from typing import NamedTuple


class Outcome(NamedTuple):
    log_p: float
    statistic: float
    df: float  # 0 when the rows at hand cannot show a dependence: the pair is untestable, and p = 1
    rows: float  # complete for this test
    information: float  # twice the conditional mutual information: -log(1 - r^2) for two numbers
    trend: float  # its sign is that of the association, where both ends have an order
    free: float  # the complete rows, less one for each stratum or column that is conditioned on
