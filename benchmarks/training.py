"""The networks on which consensus is calibrated. None of them is among those that its figures are reported on."""

from functools import cache
from itertools import combinations, product
from string import ascii_lowercase

import networkx as nx
import numpy as np
import pandas as pd
from scipy.special import ndtr, softmax

from fdrcore import load_network, random_network
from fdrcore.networks.ancestry import ancestors
from fdrcore.networks.network import Network
from fdrcore.networks.nodes import Table


@cache
def training_network(name):
    """A name that load_network knows, or one such as "munin:50:0" or "graded:40:0", with a size and a seed."""
    if ":" not in name:
        return load_network(name)
    kind, size, seed = name.split(":")
    rng = np.random.default_rng(int(seed))
    if kind in STYLES:
        return styled_network(STYLES[kind], int(size), rng)
    return ancestral_part(load_network(kind), int(size), rng)


def ancestral_part(network, size, rng):
    """Some variables with all their ancestors, so that the part has no hidden causes."""
    lines = [{variable, *ancestors(network.parents, [variable])} for variable in range(len(network.names))]
    part = set(rng.choice([line for line in lines if 4 < len(line) < size // 2]))
    while len(part) < size:
        children = [line for line, parents in zip(lines, network.parents, strict=True) if part & set(parents)]
        part |= rng.choice([line for line in children if 0 < len(line - part) < 12] or lines)
    kept = sorted(part)
    parents = tuple(tuple(kept.index(parent) for parent in network.parents[child]) for child in kept)
    return Network(tuple(network.names[v] for v in kept), parents, tuple(network.nodes[v] for v in kept))


def styled_network(style, size, rng):
    """Parents are mostly recent variables, which gives the short loops of networks built by hand."""
    parents = []
    for child in range(size):
        count = min(rng.choice(5, p=[0.2, 0.3, 0.28, 0.15, 0.07]), child)
        nearness = 1 / (child - np.arange(child) + 2.0) ** 1.5
        parents.append(
            tuple(sorted(rng.choice(child, count, False, nearness / nearness.sum()).tolist())) if count else ()
        )
    levels = rng.choice(style.levels, size)
    nodes = []
    for own, count in zip(parents, levels, strict=True):
        strata = np.array(list(product(*map(range, levels[list(own)]))), int)
        table = style(strata, levels[list(own)], count, rng) if own else rng.dirichlet(np.full(count, 1.5), 1)
        nodes.append(Table(tuple(map(str, range(count))), table / table.sum(axis=1, keepdims=True)))
    return Network(tuple(f"V{v}" for v in range(size)), tuple(parents), tuple(nodes))


def graded(strata, parent_levels, levels, rng):
    """A noisy weighted sum, cut into many grades, as in models of crops and weather."""
    weights = rng.lognormal(0, 0.7, len(parent_levels)) * rng.choice([-1, 1], len(parent_levels))
    centres = (strata / (parent_levels - 1)) @ weights
    centres = (centres - centres.mean()) / centres.std() + rng.normal(0, 0.4)
    cuts = np.r_[-np.inf, np.linspace(-1.6, 1.6, levels + 1)[1:-1], np.inf]
    return np.diff(ndtr((cuts - centres[:, None]) / rng.lognormal(-1.2, 0.6)), axis=1)


def faults(strata, parent_levels, levels, rng):
    """A noisy OR of rare causes, as in models of diagnosis."""
    strengths = rng.beta(1.2, 0.6, len(parent_levels))
    healthy = (1 - rng.beta(0.5, 10)) * np.prod(np.where(strata == 1, 1 - strengths, 1), axis=1)
    return np.column_stack([healthy, np.outer(1 - healthy, rng.dirichlet(np.ones(levels - 1)))])


def risks(strata, parent_levels, levels, rng):
    """Additive log odds, many of them small, as in models fitted to patient records."""
    odds = rng.normal(0, 1, levels)
    for column, count in zip(strata.T, parent_levels, strict=True):
        odds = odds + rng.normal(0, rng.lognormal(-0.4, 0.7), (count, levels))[column]
    return softmax(odds, axis=1)


def rules(strata, parent_levels, levels, rng):
    """The least or greatest of the parents' states, seldom broken, as in models of machines."""
    states = (strata / (parent_levels - 1) * (levels - 1)).round().astype(int)
    states = np.where(rng.random(len(parent_levels)) < 0.3, levels - 1 - states, states)
    chosen = states.max(axis=1) if rng.random() < 0.5 else states.min(axis=1)
    return np.eye(levels)[chosen] + rng.choice([0.005, 0.02, 0.05, 0.2]) * rng.dirichlet(np.ones(levels), len(strata))


graded.levels, faults.levels, risks.levels, rules.levels = (
    [3, 4, 5, 6, 8, 10, 16],
    [2, 2, 2, 3],
    [2, 2, 3, 4],
    [2, 3, 4],
)
STYLES = {style.__name__: style for style in (graded, faults, risks, rules)}


def rating_scales(network, rows, rng):
    """A Gaussian network's sample, each variable cut into 4 to 7 levels at thresholds of its own."""
    table, levels = network.sample(rows, rng), rng.integers(4, 8)
    cuts = np.linspace(-1.6, 1.6, levels + 1)[1:-1] * 1.25
    standard = (table - table.mean()) / table.std()
    return standard.apply(lambda column: np.digitize(column, cuts + rng.normal(0, 0.4)) + 1)


def distorted(network, rows, rng):
    """A Gaussian network's sample as a survey might hold it: skewed, rounded to counts, or censored at zero."""
    table = network.sample(rows, rng)
    shapes = (lambda z: z, np.exp, lambda z: np.round(np.exp(0.6 * z + 1.5)), lambda z: np.maximum(z, -1.3))
    return ((table - table.mean()) / table.std()).apply(lambda column: shapes[rng.integers(len(shapes))](column))


def whole_number_codes(network, rows, rng):
    """A categorical network's sample, with each level written as its number."""
    return network.sample(rows, rng).apply(lambda column: column.cat.codes.astype(int))


def curved(rows, rng):
    """A table and its links. Each effect is a sum of lines, bends, steps and waves in its causes."""
    shapes = (lambda z: z, lambda z: z, np.abs, np.sign, np.tanh, np.square, lambda z: np.sin(2.5 * z))
    size, noise = int(rng.choice([3, 3, 4, 6, 15])), rng.choice([0.25, 0.5, 1.0])
    graph, columns = random_network(variables=size, arcs=rng.integers(size - 1, 1.3 * size), seed=rng), {}
    shapes = shapes if rng.random() < 0.6 else [shapes[rng.integers(2, len(shapes))]]
    for child in graph.order:
        terms = [shapes[rng.integers(len(shapes))](columns[graph.names[parent]]) for parent in graph.parents[child]]
        signal = sum(rng.uniform(0.3, 1.3) * rng.choice([-1, 1]) * term / term.std() for term in terms)
        values = signal + noise * rng.normal(size=rows)
        columns[graph.names[child]] = (values - values.mean()) / values.std()
    return pd.DataFrame(columns), graph.links


def thresholded(rows, rng):
    """Numbers and categories that follow each other closely: diagnoses cut from measurements, and groups far apart."""
    size = int(rng.choice([3, 4, 6, 10, 16]))
    graph, values, columns = random_network(variables=size, arcs=rng.integers(size - 1, 1.3 * size), seed=rng), {}, {}
    for child in graph.order:
        name, causes = graph.names[child], [values[graph.names[parent]] for parent in graph.parents[child]]
        signal = sum(rng.uniform(0.5, 1.2) * rng.choice([-1, 1]) * cause for cause in causes)
        column = signal + rng.choice([0.2, 0.5, 1.0]) * rng.normal(size=rows)
        if is_cut := rng.random() < 0.5:
            cuts = np.quantile(column, np.sort(rng.uniform(0.15, 0.85, rng.choice([1, 1, 3]))))
            column = np.where(rng.random(rows) < 0.03, rng.integers(0, len(cuts) + 1, rows), np.digitize(column, cuts))
        values[name] = (column - column.mean()) / column.std()
        columns[name] = np.array(list("abcd"))[column] if is_cut else column
    return pd.DataFrame(columns), graph.links


def confounded(rows, rng):
    """Hidden causes of two or three columns each. A pair is linked if no set of the other columns separates it.

    No DAG of the columns fits then, and the best ones also join some pairs that are independent with nothing given.
    """
    size = int(rng.choice([4, 5, 6, 8, 12, 20]))
    network = random_network(variables=size, arcs=rng.integers(size // 2, size), seed=rng)
    graph, values, names = nx.DiGraph(network.arcs), {}, list(network.names)
    graph.add_nodes_from(names)
    caused = [name for name in names if graph.in_degree(name)]
    for hidden in range(1 + size // 6):
        graph.add_edges_from((hidden, effect) for effect in rng.permutation(caused)[: rng.integers(2, 4)].tolist())
    for child in nx.topological_sort(graph):
        signal = sum(rng.uniform(0.3, 1.0) * rng.choice([-1, 1]) * values[each] for each in graph.predecessors(child))
        column = signal + rng.normal(size=rows)
        is_yes_no = not graph.in_degree(child) and rng.random() < 0.3
        values[child] = np.sign(column) if is_yes_no else column / column.std()

    def is_linked(x, y):
        return not nx.is_d_separator(graph, x, y, (nx.ancestors(graph, x) | nx.ancestors(graph, y)) & {*names} - {x, y})

    return pd.DataFrame(values)[names], [pair for pair in combinations(names, 2) if is_linked(*pair)]


def star(rows, rng):
    """One cause of all the other columns, which are all numbers or all yes and no."""
    cause, effects = rng.normal(size=(rows, 1)), int(rng.choice([15, 40, 120]))
    if rng.random() < 0.5:
        values = np.hstack([cause, rng.uniform(0.3, 1.5, effects) * cause + rng.normal(size=(rows, effects))])
    else:
        values = (cause > 0) ^ (rng.random((rows, effects + 1)) < np.r_[0, rng.uniform(0.08, 0.35, effects)])
    return pd.DataFrame(values), [(0, effect + 1) for effect in range(effects)]


def awkward_noise(rows, rng):
    """Unrelated columns of one kind: mostly zeros, heavy tails, many levels, or rare ones."""
    shape = rows, int(rng.choice([8, 20, 40]))
    kinds = (
        lambda: rng.lognormal(size=shape) * (rng.random(shape) < rng.uniform(0.05, 0.3)),
        lambda: rng.standard_t(2, shape),
        lambda: rng.choice(list(ascii_lowercase[: rng.integers(6, 20)]), shape),
        lambda: rng.choice(list("abcde"), shape, p=[0.9, 0.04, 0.03, 0.02, 0.01]),
    )
    return pd.DataFrame(kinds[rng.integers(len(kinds))]()), []
