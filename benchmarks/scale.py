"""The search on large, wide and awkward tables, each in a process of its own: python -m benchmarks.scale [WORD]"""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from time import perf_counter

import fdrcore
from benchmarks.measuring import print_table
from fdrcore.studies.design import with_missing

CASES = [  # network, rows, share missing, method
    ("categorical-100-150", 100_000, 0, "mmpc"),
    ("categorical-100-150", 1_000_000, 0, "mmpc"),
    ("gaussian-50-75", 100_000, 0, "mmpc"),
    ("gaussian-50-75", 1_000_000, 0, "mmpc"),
    ("mixed-50-75", 10_000, 0.1, "mmpc"),
    ("mixed-50-75", 100_000, 0.1, "mmpc"),
    ("gaussian-5000-5000", 200, 0, "mmpc"),
    ("gaussian-20000-20000", 50, 0, "mmpc"),
    ("pathfinder", 5000, 0, "mmpc"),
    ("gaussian-1000-2000", 10_000, 0, "mmpc"),
    ("gaussian-1000-2000", 10_000, 0, "pc"),
    ("gaussian-1000-2000", 10_000, 0, "lmm"),
    ("gaussian-1000-2000", 10_000, 0, "consensus"),
    ("gaussian-3000-3000", 200, 0, "consensus"),
    ("categorical-100-150", 100_000, 0, "consensus"),
    ("gaussian-50-75", 100_000, 0, "consensus"),
    ("mixed-50-75", 10_000, 0, "consensus"),
    ("mixed-50-75", 10_000, 0.1, "consensus"),
    ("pathfinder", 5000, 0, "consensus"),
]


def measure(name, rows, missing, method):
    network = with_missing(fdrcore.load_network(name), missing)
    small = fdrcore.load_network("mixed-10-10").sample(100)
    for table in (small, small.select_dtypes("category")):
        fdrcore.learn(table, method=method)  # loads the compiled code
    table = network.sample(rows, 2027)
    started = perf_counter()
    data = fdrcore.prepare(table)
    prepared = perf_counter() - started
    skeleton = fdrcore.learn(data, method=method)
    outcome = fdrcore.evaluate(fdrcore.estimate_fdr(skeleton), network).at(q=0.05)
    return {
        "Network": name,
        "Rows": f"{rows:,}" + f", {missing:.0%} missing" * bool(missing),
        "Method": method,
        "Prepare (s)": f"{prepared:.2f}",
        "Search (s)": f"{skeleton.seconds:.2f}",
        "Tests": f"{skeleton.test_count:,}",
        "Peak (GB)": f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f}",
        "FDR, power at 0.05": f"{outcome.realised_fdr:.2f}, {outcome.power:.2f}",
    }


if __name__ == "__main__":
    chosen = [case for case in CASES if "".join(sys.argv[1:]) in str(case)]
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        print_table(pool.map(measure, *zip(*chosen, strict=True)))
