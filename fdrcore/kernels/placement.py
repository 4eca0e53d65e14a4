"""Placing the nodes of a graph. Lengths are in units of one link."""

import numpy as np
from numpy import float32
from numpy.typing import NDArray

from fdrcore.kernels.jit.compiler import inlined, kernel, vectorised

Points = NDArray[np.float32]  # one row for each coordinate

# What each flaw in a drawing costs, against 1 for a crossing.
LENGTH_COST = float32(0.11)  # for each squared unit of a link
CROWDING_COST = float32(7.0)  # for two nodes in one place
GRAZING_COST = float32(2.5)  # for a link through a node

ROOM_X, ROOM_Y = float32(1.25), float32(0.95)  # a node wants more room sideways, for its label
CLEARANCE = float32(0.25)  # between a link and a node
ZERO, ONE, TINY, AWAY = float32(0), float32(1), float32(1e-5), float32(1e4)


@kernel
def relax(nodes: Points, pairs: NDArray[np.int32], distances: NDArray[np.float32], step: float) -> None:
    """One pass of stress minimisation by stochastic gradient descent (Zheng, Pawar and Goodman, 2019)."""
    for term in range(len(distances)):
        i, j, wanted = pairs[term, 0], pairs[term, 1], distances[term]
        dx, dy = nodes[0, i] - nodes[0, j], nodes[1, i] - nodes[1, j]
        length = np.sqrt(dx * dx + dy * dy) + TINY
        share = step / (wanted * wanted)
        pull = (share if share < 1.0 else 1.0) * (length - wanted) / (2.0 * length)
        nodes[0, i] -= pull * dx
        nodes[1, i] -= pull * dy
        nodes[0, j] += pull * dx
        nodes[1, j] += pull * dy


@inlined
def _above_zero(value: float32) -> float32:
    return value if value > ZERO else ZERO


@inlined
def _grazing(x: float32, y: float32, dx: float32, dy: float32) -> float32:
    """From 1 for a point (x, y) on the segment from the origin to (dx, dy), down to 0 at CLEARANCE."""
    along = ONE - _above_zero(ONE - _above_zero((x * dx + y * dy) / (dx * dx + dy * dy + TINY)))
    x, y = x - along * dx, y - along * dy
    return _above_zero(ONE - (x * x + y * y) / (CLEARANCE * CLEARANCE))


@vectorised
def _cost(x: float32, y: float32, neighbours: NDArray[np.int32], nodes: Points, segments: Points) -> float32:
    """Of a node at (x, y) and its links, after Davidson and Harel (1996). `segments` has rows x, y, x, y."""
    cost = ZERO
    for other in range(nodes.shape[1]):
        dx, dy = (nodes[0, other] - x) / ROOM_X, (nodes[1, other] - y) / ROOM_Y
        overlap = _above_zero(ONE - dx * dx - dy * dy)
        cost += CROWDING_COST * overlap * overlap
    for link in range(segments.shape[1]):
        ax, ay = segments[0, link], segments[1, link]
        cost += GRAZING_COST * _grazing(x - ax, y - ay, segments[2, link] - ax, segments[3, link] - ay)
    for index in range(len(neighbours)):
        dx, dy = nodes[0, neighbours[index]] - x, nodes[1, neighbours[index]] - y
        cost += LENGTH_COST * (dx * dx + dy * dy) - GRAZING_COST  # the neighbour itself is counted below
        for other in range(nodes.shape[1]):
            cost += GRAZING_COST * _grazing(nodes[0, other] - x, nodes[1, other] - y, dx, dy)
        for link in range(segments.shape[1]):
            ax, ay, bx, by = segments[0, link] - x, segments[1, link] - y, segments[2, link] - x, segments[3, link] - y
            # Two segments cross when the ends of each lie on opposite sides of the other.
            theirs = (dx * ay - dy * ax) * (dx * by - dy * bx)
            ours = (ax * by - ay * bx) * ((ax - dx) * (by - dy) - (ay - dy) * (bx - dx))
            cost += ONE if (theirs < -TINY) & (ours < -TINY) else ZERO
    return cost


@kernel
def untangle(
    nodes: Points,
    segments: Points,
    starts: NDArray[np.int32],
    neighbours: NDArray[np.int32],
    ends: NDArray[np.int32],
    proposals: NDArray[np.float32],
) -> None:
    """Move each node to the cheapest of its proposals (x, y, handicap), if that beats staying.

    Entries `starts[node]` to `starts[node + 1]` list a node's neighbours, and its own ends as 2 x link + side.
    """
    for node in range(nodes.shape[1]):
        own_neighbours, own_ends = neighbours[starts[node] : starts[node + 1]], ends[starts[node] : starts[node + 1]]
        best_x, best_y = nodes[0, node], nodes[1, node]
        nodes[0, node] = AWAY  # so that the node and its links do not get in their own way
        for index in range(len(own_ends)):
            segments[0, own_ends[index] >> 1] = segments[2, own_ends[index] >> 1] = AWAY
        best = _cost(best_x, best_y, own_neighbours, nodes, segments)
        for attempt in range(proposals.shape[1]):
            x, y = proposals[node, attempt, 0], proposals[node, attempt, 1]
            cost = _cost(x, y, own_neighbours, nodes, segments) + proposals[node, attempt, 2]
            if cost < best:
                best, best_x, best_y = cost, x, y
        nodes[0, node], nodes[1, node] = best_x, best_y
        for index in range(len(own_ends)):
            link, side, other = own_ends[index] >> 1, own_ends[index] & 1, own_neighbours[index]
            segments[2 * side, link], segments[2 * side + 1, link] = best_x, best_y
            segments[2 - 2 * side, link] = nodes[0, other]
