"""One DAG for a table, from the arcs of the order sampler behind consensus."""

from math import prod

import numpy as np

from fdrcore.fdr.surrogate.hill_climbing import MAX_TABLE
from fdrcore.networks.ancestry import Parents, ancestors
from fdrcore.search.marginals import all_marginals
from fdrcore.search.methods import mmpc
from fdrcore.search.methods.consensus.averaging import average_networks
from fdrcore.search.methods.consensus.parents import shortlists
from fdrcore.search.problem import Problem


def sampled_dag(problem: Problem) -> Parents:
    """The links that are more likely than not, each in its likelier direction, and the sources of derived columns.

    The directions are those of one chain: an average over equivalent DAGs could make colliders that none of them has.
    """
    average = average_networks(problem, shortlists(problem, all_marginals(problem)), mmpc.search(problem, None).links)
    children, slots = np.nonzero(average.candidates >= 0)
    arcs = zip(average.candidates[children, slots].tolist(), children.tolist(), strict=True)
    shares = dict(zip(arcs, average.cold[0][children, slots].tolist(), strict=True))
    likely = [
        arc for arc in sorted(shares, key=lambda arc: -shares[arc]) if shares[arc] + shares.get(arc[::-1], 0) > 0.5
    ]
    definitions = [(source, column) for column, sources in problem.set_aside.items() for source in sources]

    order = problem.order.tolist()
    levels = [len(labels) or 1 for labels in problem.data.labels]
    parents: list[list[int]] = [[] for _ in order]
    for parent, child in ((order[parent], order[child]) for parent, child in (*definitions, *likely)):
        fits = prod(levels[member] for member in (parent, child, *parents[child])) <= MAX_TABLE
        if fits and child not in ancestors(parents, [parent]):
            parents[child].append(parent)
    return tuple(map(tuple, parents))
