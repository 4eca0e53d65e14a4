"""What speaks for or against each direction of each link. The calibration weighs these predictors."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fdrcore.findings.arrows.equivalence import arc_shares
from fdrcore.findings.arrows.triples import SEPARATED, SETS, Neighbourhoods, Triples, evidence, least, try_triples
from fdrcore.runtime.progress import Progress
from fdrcore.search.effects.confounders import thinned
from fdrcore.search.effects.orders import sample_orders, score_links
from fdrcore.search.problem import Problem
from fdrcore.search.settings import Settings
from fdrcore.search.skeleton import Skeleton

MOST_ROWS = 20_000  # the calibration was not fitted on more
WARM, HOT_ROWS = 0.2, 50
PLAUSIBLE = 0.35  # the share of networks at which a parent joins the conditioning sets
WORTH_NAMING = 0.5
CLEAR = 1.5  # more evidence for one collider says no more


class Evidence(NamedTuple):
    """Each array has a row for each link as x -> y, and then one for each as y -> x."""

    arcs: NDArray[np.int64]  # positions in the Dataset
    known: NDArray[np.bool_]  # prior knowledge rules out the other direction
    predictors: dict[str, NDArray[np.float64]]
    collides_with: NDArray[np.int64]  # the variable that shows best that y is a collider, or -1
    follows_from: NDArray[np.int64]  # the variable whose arrow into x best shows that x passes it on, or -1


def turned(values: np.ndarray) -> np.ndarray:
    """The value of the opposite arc."""
    return np.roll(values, len(values) // 2, axis=0)


def possible(claim: str, predictors: Mapping[str, NDArray[np.float64]]) -> NDArray[np.bool_]:
    """Where logic allows a claim, as in FCI.

    A hidden cause of x and y is ruled out only if x passes on to y an arrow that it receives: a hidden cause would
    make x a collider there. A hidden cause alone shows as a collider at both ends.
    """
    needs = {"arrow": ("constant", 0.0), "cause": ("passes_on", WORTH_NAMING), "hidden_cause": ("two_colliders", 0.0)}
    name, least = needs[claim]
    return predictors[name] > least


def gather(
    skeleton: Skeleton, ranks: NDArray[np.intp], q_values: NDArray[np.float64], threads: int | None, progress: Progress
) -> Evidence:
    """For the links with these ranks. `q_values` has one for every rank."""
    problem = Problem(thinned(skeleton.data, MOST_ROWS), Settings(), threads, progress)
    links = problem.place[skeleton.pairs[ranks]]
    ends = np.concatenate([links, links[:, ::-1]])
    arcs = [(x, y) for x, y in ends.tolist()]
    known = np.zeros(len(arcs), bool)
    if problem.data.knowledge:
        known = ~problem.known.allowed_arcs[ends[:, 1], ends[:, 0]]
    families, random = score_links(problem, problem.place[skeleton.pairs[~skeleton.derived]]), np.random.default_rng(0)
    known_arcs = frozenset(arc for arc, is_known in zip(arcs, known, strict=True) if is_known)
    cold, warm, hot = (
        arc_shares(sample_orders(problem, families, weight), arcs, known_arcs, random)
        for weight in (1.0, WARM, min(HOT_ROWS / problem.data.n_rows, WARM / 2))
    )
    graph = _neighbourhoods(problem.size, ends, (cold.present + warm.present) / 2 > PLAUSIBLE)
    paths = _Paths(try_triples(problem, graph), arcs)
    triples, compelled = paths.triples, (cold.compelled + warm.compelled) / 2
    opens = np.maximum(triples.opening - triples.closing, 0) * triples.separated
    closes = np.maximum(triples.closing - triples.opening, 0) * triples.separated
    collider, collides_with = paths.best(paths.spread(triples.collider))
    head = np.where(known, 4.0, np.maximum(paths.best(paths.spread(opens))[0], 3 * compelled - 1))
    passing, follows_from = map(turned, paths.best(np.minimum(paths.spread(closes), head[paths.partners])))
    passing_known = turned(paths.best(np.minimum(paths.spread(closes), 2) * known[paths.partners])[0])
    weakest = evidence(problem, [(x, y, given) for x, y in links.tolist() for given in graph.sets(x, y)])
    weakest = np.tile(np.nan_to_num(least(weakest.reshape(-1, SETS)), nan=SEPARATED), 2)
    in_triangle = np.array([not set(graph.neighbours[x]).isdisjoint(graph.neighbours[y]) for x, y in arcs], float)
    few_rows = np.clip(np.log10(1000 / (problem.data.n_rows * problem.data.row_share)), 0, 1)
    directed = {
        "compelled": cold.compelled,
        "in_v_structure": cold.colliding,
        "warm_arc": warm.present,
        "warm_compelled": warm.compelled,
        "hot_arc": hot.present,
        "hot_compelled": hot.compelled,
        "collider": np.minimum(collider, CLEAR),
        "colliders": paths.total(paths.spread(np.maximum(opens - 0.5, 0))),
        "passes_on": passing,
        "passes_on_known": passing_known,
        "non_collider": paths.best(paths.spread(triples.closing * ~triples.shielded))[0],
        "contradiction": paths.best(paths.spread(np.minimum(closes, 2)) * compelled[paths.partners])[0],
        "open_paths": paths.total(paths.spread(~triples.shielded)),
        "warm_arc_in_few_rows": warm.present * few_rows,
        "compelled_among_triangles": compelled * in_triangle.mean(),
    }
    undirected = {
        "constant": np.ones(len(arcs)),
        "log_q": np.tile(np.log10(np.clip(q_values[ranks], 1e-3, 1)), 2),
        "ranked_by_tests": np.full(len(arcs), float(skeleton.method.ranks_by_tests)),  # such searches miss more links
        "separable": np.maximum(SEPARATED - weakest, 0),
        "weakest_test": np.minimum(weakest, 4),
        "in_triangle": in_triangle,
        "two_colliders": np.minimum(np.minimum(collider, turned(collider)), 2 * CLEAR),
    }
    disputed = np.maximum(directed["non_collider"], turned(directed["non_collider"]))
    undirected["two_undisputed_colliders"] = undirected["two_colliders"] * np.maximum(1 - disputed / 3, 0)
    undirected["fewer_colliders"] = np.minimum(directed["colliders"], turned(directed["colliders"]))
    # Where nearly every path is plainly a collider or plainly not, the data are close to faithful.
    unshielded = ~triples.shielded
    clarity = (np.sum((np.maximum(opens, closes) > CLEAR) & unshielded) + 0.5) / (unshielded.sum() + 1)
    for name in ("compelled", "collider", "passes_on"):
        directed[f"clear_{name}"] = directed[name] * clarity**2
    undirected["clarity"] = np.full(len(arcs), clarity)
    undirected["clear_two_colliders"] = undirected["two_undisputed_colliders"] * clarity**2 * (1 - in_triangle)
    predictors = undirected | directed | {f"opposite_{name}": turned(values) for name, values in directed.items()}
    positions = np.append(problem.order, -1)
    return Evidence(problem.order[ends], known, predictors, positions[collides_with], positions[follows_from])


def _neighbourhoods(size: int, ends: NDArray[np.int64], plausible: NDArray[np.bool_]) -> Neighbourhoods:
    graph = Neighbourhoods([[] for _ in range(size)], [[] for _ in range(size)])
    for row in np.arange(len(ends)).reshape(2, -1).T.ravel().tolist():
        x, y = ends[row].tolist()
        graph.neighbours[y].append(x)
        if plausible[row]:
            graph.parents[y].append(x)
    return graph


class _Paths:
    """Each triple twice, as seen by each of its two arcs into the middle."""

    def __init__(self, triples: Triples, arcs: list[tuple[int, int]]) -> None:
        rows = {arc: row for row, arc in enumerate(arcs)}
        a, middle, b = triples.variables.T.tolist()
        self.triples, self.size, self.far_ends = triples, len(arcs), np.array(b + a, np.int64)
        self.owners = np.array([rows[arc] for arc in zip(a + b, middle + middle, strict=True)], np.intp)
        self.partners = turned(self.owners)

    def spread(self, values: np.ndarray) -> NDArray[np.float64]:
        return np.tile(values, 2).astype(float)

    def best(self, values: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        """Each arc's largest value, and the far end of the path that has it, if that is worth naming."""
        largest, far_ends = np.zeros(self.size), np.full(self.size, -1)
        np.maximum.at(largest, self.owners, values)
        chosen = (values == largest[self.owners]) & (values > WORTH_NAMING)
        far_ends[self.owners[chosen]] = self.far_ends[chosen]
        return largest, far_ends

    def total(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.log1p(np.bincount(self.owners, values, self.size))
