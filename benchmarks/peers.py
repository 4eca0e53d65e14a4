"""MMPC and consensus beside their peers, on the same samples: python -m benchmarks.peers [SEED]

It needs `pip install pybnesian`, and Rscript on PATH with the Rfast and bnlearn packages.
"""

import subprocess
import sys
from statistics import geometric_mean

import pybnesian

import fdrcore
from benchmarks.measuring import best_time, precision_and_recall, print_table, run_r, varying_columns

ROWS = [
    *(("alarm", 1000), ("alarm", 10_000), ("insurance", 10_000), ("hepar2", 10_000), ("win95pts", 10_000)),
    *(("andes", 1000), ("andes", 10_000), ("barley", 10_000), ("pigs", 5000), ("munin", 5000)),
    *(("ecoli70", 1000), ("arth150", 1000)),
]
PATIENCE = 12  # seconds
RATIOS = ("MMPC's ratio", "On one core", "Consensus's")


def ours(table, method, threads=None):
    """For consensus, the links that are more likely than not."""
    data = fdrcore.prepare(table)
    fdrcore.learn(data.take(range(100)), method=method)  # loads the compiled code
    skeleton, seconds = best_time(lambda: fdrcore.learn(data, method=method, threads=threads))
    return [[data.names[end] for end in pair] for pair in skeleton.pairs[: skeleton.believed]], seconds


def by_pybnesian(table):
    test = pybnesian.MutualInformation if all(table.dtypes == "category") else pybnesian.LinearCorrelation
    graph, seconds = best_time(lambda: pybnesian.MMPC().estimate(test(table), alpha=0.05))
    return [*graph.arcs(), *graph.edges()], seconds


PEERS = {
    "Rfast": lambda table: run_r("peers.R", "Rfast", table, PATIENCE),
    "PyBNesian": by_pybnesian,
    "bnlearn": lambda table: run_r("peers.R", "bnlearn", table, PATIENCE),
}


def compare(name, rows, seed, ratios):
    network = fdrcore.load_network(name)
    table = varying_columns(network.sample(rows, seed))
    results, failures = {"MMPC": ours(table, "mmpc"), "Consensus": ours(table, "consensus")}, {}
    for peer, search in PEERS.items():
        try:
            results[peer] = search(table)
        except subprocess.TimeoutExpired:
            failures[peer] = f"over {PATIENCE} s"
        except (ValueError, RuntimeError, subprocess.CalledProcessError):
            failures[peer] = "fails"
    fastest = min(seconds for peer, (_, seconds) in results.items() if peer in PEERS)
    own = {"MMPC's ratio": fastest / results["MMPC"][1], "On one core": fastest / ours(table, "mmpc", 1)[1]}
    if "PyBNesian" in results and all(table.dtypes == "category"):
        own["Consensus's"] = results["PyBNesian"][1] / results["Consensus"][1]
    ratios.append(own)
    cells = failures | {
        tool: "{:,.1f} ({:.2f}, {:.2f})".format(1000 * seconds, *precision_and_recall(links, network))
        for tool, (links, seconds) in results.items()
    }
    speedups = {title: f"{own[title]:.1f}" if title in own else "" for title in RATIOS}
    return {"Data": f"{name}, {rows}", **{tool: cells[tool] for tool in ("MMPC", "Consensus", *PEERS)}, **speedups}


if __name__ == "__main__":
    seed, ratios = int(sys.argv[1]) if len(sys.argv) > 1 else 0, []
    print("Milliseconds (precision, recall); the fastest peer's time over MMPC's, and PyBNesian's over consensus's.\n")
    print_table(compare(name, rows, seed, ratios) for name, rows in ROWS)
    means = {title: geometric_mean(row[title] for row in ratios if title in row) for title in RATIOS}
    print("\nGeometric means:", ", ".join(f"{title} {mean:.1f}" for title, mean in means.items()))
