"""Whether effects are adjusted for the right variables, on Gaussian networks: python -m benchmarks.findings.effects"""

import networkx as nx
import numpy as np
import pandas as pd

import fdrcore
from benchmarks.measuring import print_table

NETWORKS = ["ecoli70", "magic-niab", "arth150", *(f"gaussian-30-45-{seed}" for seed in range(10))]
ROWS = 1000


def partial_correlation(correlations, x, y, given):
    precision = np.linalg.inv(correlations.loc[[x, y, *given], [x, y, *given]])
    return -precision[0, 1] / np.sqrt(precision[0, 0] * precision[1, 1])


def verdicts(name, method):
    """For each true link that is kept. A large sample stands for the network."""
    network = fdrcore.load_network(name)
    graph, correlations = nx.DiGraph(network.arcs), network.sample(100_000, seed=1).corr()
    result = fdrcore.estimate_fdr(fdrcore.learn(network.dataset(ROWS, 2027), method=method, threads=1))
    for link in result.select(q=0.05).itertuples():
        for x, y in graph.edges & {(link.x, link.y), (link.y, link.x)}:
            direct = partial_correlation(correlations, x, y, [z for z in graph.predecessors(y) if z != x])
            yield {
                "Right sign": link.sign == np.sign(direct),
                "Interval covers": link.effect_low
                <= partial_correlation(correlations, x, y, link.given)
                <= link.effect_high,
                "An effect of both is given": not nx.descendants(graph, y).isdisjoint(link.given),
            }


if __name__ == "__main__":
    tables = {
        method: pd.DataFrame(row for name in NETWORKS for row in verdicts(name, method))
        for method in ("consensus", "mmpc", "pc", "lmm")
    }
    print_table({"Method": method, "Links": len(table), **table.mean().round(3)} for method, table in tables.items())
