"""Where to draw each variable: few crossings, room for labels, and a shape that fills a screen.

Each connected part gets its outline by stress minimisation and its detail by simulated annealing.
The parts are then packed together, with the unlinked variables set aside below them.
"""

from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree, shortest_path

from fdrcore.evaluation.scoring import Evaluation
from fdrcore.fdr.result import FdrResult
from fdrcore.kernels.placement import relax, untangle
from fdrcore.networks.network import Network

Positions = NDArray[np.float64]

ASPECT = 1.5  # width to height
AREA = 1.5  # for each node
GAP = np.array([1.5, 1.0])  # between parts
TRUSTED_Q = 0.1
LARGEST_RING = 24

# Bounds on the work, so that time grows slowly with the size of the graph.
STRESS_TERMS = 600_000
ANNEALING_WORK = 3e9
ANNEALING_WORK_PER_NODE = 6e6
SWEEPS = 400
PROPOSALS = 8


def lay_out_result(result: FdrResult, evaluation: Evaluation | None = None, *others: FdrResult) -> Positions:
    """Positions that suit the trusted and the true links. Any other link counts only if it joins two parts.

    A sample is drawn on its network alone, so that the picture stays put when the sample or the search changes.
    """
    size = len(evaluation.truth.names if evaluation else result.skeleton.data.names)
    true_links = np.empty((0, 2), np.int64)
    if evaluation:
        truth = evaluation.truth
        if isinstance(truth.source, Network) and len(truth.source.names) == size:
            return _lay_out_network(truth.source.parents)[np.argsort(truth.positions)]
        true_links = np.array(sorted(truth.links), np.int64).reshape(-1, 2)
    results = (result, *others)
    firm = np.vstack([true_links, *(one.skeleton.pairs[: one.count(q=TRUSTED_Q)] for one in results)])
    ranked = np.sort(np.vstack([firm, *(one.skeleton.pairs for one in results)]), axis=1)
    ranked, first_rank = np.unique(ranked, axis=0, return_index=True)
    forest = minimum_spanning_tree(coo_array((first_rank + 1.0, ranked.T.astype(np.int32)), shape=(size, size)))
    return lay_out(size, np.vstack([firm, np.column_stack(forest.nonzero())]))


def placed(names: Sequence[Hashable], places: Mapping[Hashable, Sequence[float]]) -> Positions:
    """The positions that `places` gives by name. The other variables go in a grid below."""
    known = np.array([name in places for name in names])
    positions = np.zeros((len(names), 2))
    positions[known] = [places[name] for name in names if name in places]
    corner = positions[known].min(axis=0)
    positions[~known] = corner + _shelve(int((~known).sum()), positions[known].max(axis=0) - corner)
    return positions


@lru_cache(maxsize=32)
def _lay_out_network(parents: tuple[tuple[int, ...], ...]) -> Positions:
    return lay_out(len(parents), [(parent, child) for child, own in enumerate(parents) for parent in own])


def lay_out(size: int, pairs: ArrayLike) -> Positions:
    """An (x, y) for each of `size` variables, with y downwards and a link about 1 long. It is never random."""
    links = np.unique(np.sort(np.asarray(pairs, np.int32).reshape(-1, 2), axis=1), axis=0)
    graph = coo_array((np.ones(len(links)), links.T), shape=(size, size)).tocsr()
    _, part_of = connected_components(graph, directed=False)
    members = np.split(np.argsort(part_of, kind="stable"), np.cumsum(np.bincount(part_of))[:-1])
    parts = sorted((part for part in members if len(part) > 1), key=len, reverse=True)
    unlinked = np.flatnonzero(np.bincount(part_of)[part_of] == 1)

    random = np.random.default_rng(0)
    shapes = [_draw_part(graph[part][:, part], len(part) / size, random) for part in parts]
    positions = np.zeros((size, 2))
    for part, shape in zip(parts, _pack(shapes), strict=True):
        positions[part] = shape
    positions[unlinked] = _shelve(len(unlinked), positions.max(axis=0))
    return positions


def _draw_part(graph: csr_array, share_of_work: float, random: np.random.Generator) -> Positions:
    if graph.shape[0] == 2:
        return np.array([[0.0, 0.0], [GAP[0], 0.0]])
    nodes = _minimise_stress(graph, random)
    if graph.shape[0] <= LARGEST_RING and graph.nnz > 3 * graph.shape[0] - 6 > 3:  # too dense to avoid crossings
        return _ring(nodes)
    frame = _fit_frame(nodes)
    _anneal(nodes, np.column_stack(graph.nonzero()), frame, share_of_work * ANNEALING_WORK, random)
    return (nodes.T - nodes.min(axis=1)).astype(np.float64)


def _minimise_stress(graph: csr_array, random: np.random.Generator) -> NDArray[np.float32]:
    """Match distances on the page to distances in the graph; in a large graph, those from a sample of nodes."""
    size = graph.shape[0]
    pivots = random.permutation(size)[: max(STRESS_TERMS // size, 20)]
    hops = shortest_path(graph, directed=False, unweighted=True, indices=pivots)
    rows, columns = np.nonzero(hops > 1)
    pairs = np.vstack([np.column_stack([pivots[rows], columns]), np.column_stack(graph.nonzero())])
    order = random.permutation(len(pairs))
    distances = np.append(hops[rows, columns], np.ones(graph.nnz))[order].astype(np.float32)
    pairs = pairs[order].astype(np.int32)
    nodes = random.random((2, size), dtype=np.float32)
    for step in np.geomspace(hops.max() ** 2, 0.05, 25):
        relax(nodes, pairs, distances, step)
    return nodes


def _ring(nodes: NDArray[np.float32]) -> Positions:
    """The nodes round an ellipse, in the order in which they surround their centre. No link then grazes a node."""
    size = nodes.shape[1]
    turns = np.arctan2(*(nodes - nodes.mean(axis=1, keepdims=True))).argsort().argsort() / size
    return (1 + np.column_stack([np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)])) * (ASPECT, 1) * size / 6


def _fit_frame(nodes: NDArray[np.float32]) -> NDArray[np.float64]:
    """Turn the drawing onto its long side and stretch it over a frame. Returns the frame's width and height."""
    _, axes = np.linalg.eigh(np.cov(nodes))
    turned = axes.T[::-1] @ nodes
    # Halfway to evenly spaced ranks: stress leaves a crowded centre and an empty rim.
    even = turned.argsort(axis=1).argsort(axis=1) / (nodes.shape[1] - 1)
    scaled = (turned - turned.min(axis=1, keepdims=True)) / (np.ptp(turned, axis=1, keepdims=True) + 1e-9)
    frame = np.sqrt(AREA * nodes.shape[1] * np.array([ASPECT, 1 / ASPECT]))
    nodes[:] = (even + scaled) / 2 * frame[:, None]
    return frame


def _anneal(
    nodes: NDArray[np.float32], links: NDArray[np.int32], frame: Positions, work: float, random: np.random.Generator
) -> None:
    size = nodes.shape[1]
    ends = np.argsort(links.ravel(), kind="stable").astype(np.int32)
    neighbours = links.ravel()[ends ^ 1].astype(np.int32)
    starts = np.append(0, np.cumsum(np.bincount(links.ravel()))).astype(np.int32)
    segments = np.ascontiguousarray(nodes.T[links].reshape(-1, 4).T)
    work_per_sweep = (PROPOSALS + 1) * (size + len(ends)) * (size + len(links))
    sweeps = int(min(SWEEPS, 20 * size, min(work, ANNEALING_WORK_PER_NODE * size) / work_per_sweep))
    for heat in np.geomspace(1, 0.03, sweeps):
        reach = (0.15 + 1.5 * heat) * random.exponential(size=(size, PROPOSALS, 1))
        places = np.clip(nodes.T[:, None] + reach * random.normal(size=(size, PROPOSALS, 2)), 0, frame)
        handicaps = -0.7 * heat * random.exponential(size=(size, PROPOSALS, 1))  # the Metropolis rule
        untangle(nodes, segments, starts, neighbours, ends, np.dstack([places, handicaps]).astype(np.float32))


def _pack(shapes: list[Positions]) -> list[Positions]:
    """The parts side by side, at whichever width lets the whole be drawn largest."""
    if not shapes:
        return []
    boxes = np.array([shape.max(axis=0) + GAP for shape in shapes])
    widths = np.linspace(boxes[:, 0].max(), 2 * np.sqrt(ASPECT * boxes.prod(axis=1).sum()), 12)
    layouts = [_skyline(boxes, max(width, widths[0])) for width in widths]
    corners = min(layouts, key=lambda corners: ((corners + boxes).max(axis=0) / (ASPECT, 1)).max())
    return [shape + corner for shape, corner in zip(shapes, corners, strict=True)]


def _skyline(boxes: Positions, width: float) -> Positions:
    """The corner of each box, when each in turn is pushed as far up as it will go."""
    cell = 0.5
    depth = np.zeros(int(np.ceil(width / cell)))
    corners = np.empty_like(boxes)
    for index, (box_width, box_height) in enumerate(boxes):
        span = int(np.ceil(box_width / cell))
        tops = np.lib.stride_tricks.sliding_window_view(depth, span).max(axis=1)
        left = int(tops.argmin())
        corners[index] = left * cell, tops[left]
        depth[left : left + span] = tops[left] + box_height
    return corners


def _shelve(count: int, above: Positions) -> Positions:
    """A grid under the linked variables, which reach as far as `above`."""
    spacing = GAP * (1, 0.8)
    columns = int(max(above[0] / spacing[0], np.sqrt(count * ASPECT * spacing[1] / spacing[0]))) + 1
    rows, places = np.divmod(np.arange(count), columns)
    return np.column_stack([places, rows]) * spacing + (0, above[1] + 1.3 * GAP[1])
