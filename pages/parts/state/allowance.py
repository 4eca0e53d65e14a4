"""How much of the machine one tab may take. `fdrcore --classroom` sets limits; one's own dashboard has none."""

import os
from math import inf
from typing import NamedTuple

from fdrcore.cli.dashboard import CLASSROOM_VARIABLE


class Allowance(NamedTuple):
    threads: int | None = None  # of each job
    slow_jobs: int = 100  # checks and studies that run at once
    job_seconds: float = inf
    sample_cells: float = inf
    tables: float = inf


CLASSROOM = Allowance(threads=1, slow_jobs=1, job_seconds=300, sample_cells=2_000_000, tables=5)


def allowance() -> Allowance:
    return CLASSROOM if os.environ.get(CLASSROOM_VARIABLE) else Allowance()
