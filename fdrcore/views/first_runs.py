"""Small analyses that call the kernels a person's own table will need: python -m fdrcore.views.first_runs KIND"""

import os
import sys

import numpy as np

from fdrcore.data.preparation import prepare
from fdrcore.fdr.estimation import estimate_fdr
from fdrcore.networks.random import random_network
from fdrcore.search.learning import learn
from fdrcore.views.analysis import Analysis
from fdrcore.views.live.scenes import explore_scene

KINDS = ("mixed", "categorical")


def first_run(kind: str) -> None:
    """The result is thrown away. What stays is the compiled code."""
    table = random_network(kind, variables=14, missing=0.02).sample(200)
    if kind == "mixed":
        table["rating"] = np.random.default_rng(0).integers(1, 6, len(table))
    explore_scene(Analysis(estimate_fdr(learn(prepare(table), threads=1))))


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(10)  # the first graph comes first
    first_run(sys.argv[1])
