"""Whether the FDR holds on a folder of networks: python -m benchmarks.published_networks FOLDER

Samples in which some column follows exactly from others are also reported apart.
"""

import argparse
from pathlib import Path
from zlib import crc32

import numpy as np
import pandas as pd

import fdrcore
from benchmarks.measuring import print_table
from fdrcore.studies.runs import CONTROL_LEVELS

SEED = 2027


def networks_in(folder, half):
    """Files whose stem has an even CRC-32 are for tuning, and the others are held out."""
    paths = sorted(Path(folder).glob("*.bif"))
    parities = {"tuning": (0,), "held-out": (1,), "all": (0, 1)}[half]
    return {path.stem: fdrcore.load_network(path) for path in paths if crc32(path.stem.encode()) % 2 in parities}


def has_derived_column(data):
    """Whether one column is a function of another. This is counted here, and not by the code under test."""
    codes = data.codes.astype(np.int64)
    levels = [len(np.unique(column)) for column in codes]
    return any(
        np.count_nonzero(np.bincount(source * 256 + column)) == levels[place]
        for place, source in enumerate(codes)
        for other, column in enumerate(codes)
        if other != place and levels[other] <= levels[place]
    )


def samples(networks, sizes, replicates, methods):
    for name, network in networks.items():
        for n in sizes:
            for replicate in range(replicates):
                data = network.dataset(n, [SEED, crc32(name.encode()), n, replicate])
                if len(data.names) < 2:
                    continue
                case = {"network": name, "n": n, "derived": has_derived_column(data)}
                for method in methods:
                    result = fdrcore.estimate_fdr(fdrcore.learn(data, method=method, threads=1))
                    evaluation, kept = fdrcore.evaluate(result, network), result.counts_at_q(CONTROL_LEVELS)
                    outcome = evaluation.at(q=0.05)
                    scores = {"fdr": outcome.realised_fdr, "power": outcome.power, "curve": evaluation.fdr_of(kept)}
                    yield {**case, "method": method, **scores}


def summary(runs):
    """Undercontrol is the mean excess of a case's FDR over q, as in the report. A case is one network at one n."""
    cases = runs.groupby(["network", "n"])
    excess = [np.maximum(np.mean(list(curves), axis=0) - CONTROL_LEVELS, 0).mean() for _, curves in cases.curve]
    return {
        "Samples": len(runs),
        "Undercontrol": f"{np.average(excess, weights=cases.size()):.4f}",
        "FDR at 0.05": f"{runs.fdr.mean():.3f}",
        "Power at 0.05": f"{runs.power.mean():.3f}",
    }


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.published_networks", description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--half", choices=("tuning", "held-out", "all"), default="tuning")
    parser.add_argument("--methods", nargs="+", default=["consensus", "mmpc"])
    parser.add_argument("--sizes", nargs="+", type=int, default=[100, 1000, 10_000])
    parser.add_argument("--replicates", type=int, default=10)
    parser.add_argument("-v", "--verbose", action="store_true", help="also print each case")
    options = parser.parse_args()
    networks = networks_in(options.folder, options.half)
    runs = pd.DataFrame(samples(networks, options.sizes, options.replicates, options.methods))
    if options.verbose:
        print_table(
            {"Method": method, "Network": name, "n": n, "Derived": f"{case.derived.mean():.1f}", **summary(case)}
            for (method, name, n), case in runs.groupby(["method", "network", "n"])
        )
        print()
    print_table(
        {"Method": method, "Derived columns": title, **summary(part)}
        for method, own in runs.groupby("method")
        for title, part in (("Either", own), ("None", own[~own.derived]), ("Some", own[own.derived]))
        if len(part)
    )


if __name__ == "__main__":
    main()
