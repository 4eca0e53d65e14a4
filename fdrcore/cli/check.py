"""`fdrcore check`."""

from argparse import Namespace

import pandas as pd

from fdrcore.cli.analysing import analyse, recipe_from
from fdrcore.cli.console import print_table, say, watched
from fdrcore.cli.parser import given
from fdrcore.studies.calibration import CAVEAT, check_calibration, measured_level

LEVELS = (0.01, 0.05, 0.1, 0.2)


def run(options: Namespace) -> None:
    levels = {measured_level(q) for q in getattr(options, "q", LEVELS)}
    result = analyse(options, recipe_from(options))
    with watched() as progress:
        calibration = check_calibration(result, progress=progress, **given(options, "replicates", "seed", "threads"))
    say(f"Simulated from a fitted network with {len(calibration.network.arcs):,} links. {CAVEAT}")
    print_table(pd.concat(map(calibration.at, levels)).sort_values(["n", "q"]).round(4))
