from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import pdist

import fdrcore
from fdrcore.views.live.layout import lay_out


def crossings(positions, links):
    def side(a, b, c):
        (x, y), (u, v) = positions[b] - positions[a], positions[c] - positions[a]
        return np.sign(x * v - y * u)

    return sum(
        side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0
        for (a, b), (c, d) in combinations(links, 2)
        if len({a, b, c, d}) == 4
    )


@pytest.mark.parametrize("name", ["alarm", "hailfinder", "win95pts"])
def test_fewer_crossings_than_kamada_kawai_and_room_for_labels(name):
    parents = fdrcore.load_network(name).parents
    links = [(parent, child) for child, own in enumerate(parents) for parent in own]
    positions = lay_out(len(parents), links)
    assert crossings(positions, links) < crossings(nx.kamada_kawai_layout(nx.Graph(links)), links)
    assert pdist(positions).min() > 0.4


@pytest.mark.parametrize("links", [[], [(0, 1)], [(0, 1), (1, 0), (2, 3)], list(combinations(range(7), 2))])
def test_odd_graphs_get_distinct_places_and_unlinked_variables_go_below(links):
    positions = lay_out(9, links)
    linked = sorted({end for link in links for end in link})
    assert pdist(positions).min() > 0.4
    assert np.delete(positions, linked, axis=0)[:, 1].min() > positions[linked, 1].max(initial=0)
    assert np.array_equal(positions, lay_out(9, links[::-1]))
