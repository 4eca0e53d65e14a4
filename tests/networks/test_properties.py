from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fdrcore
from tests.networks.test_formats import FILES as NETWORKS
from tests.networks.test_reference import FILES as GRAPHS
from tests.properties import any_bytes, names, quick, result_or_refusal


@quick(400)
@given(any_bytes(*NETWORKS.values()))
def test_any_bytes_give_a_network_or_a_refusal(content):
    network = result_or_refusal(fdrcore.load_network, content)
    for node in network.nodes if network else ():
        assert node.probabilities.sum(axis=1) == pytest.approx(1)


@quick(600)
@given(any_bytes(*GRAPHS.values(), "0,1,0\n0,0,1\n0,0,0"))
def test_any_bytes_give_a_graph_or_a_refusal(content):
    graph = result_or_refusal(fdrcore.read_graph, content)
    assert graph is None or (graph.links and {end for link in graph.links for end in link} <= set(graph.names))


@cache
def grass():
    return fdrcore.load_network("sprinkler").sample(500)


@pytest.mark.parametrize("suffix", ["dot", "graphml", "csv", "xlsx"])
@quick(15)
@given(columns=st.lists(names.map("a{}z".format), min_size=4, max_size=4, unique_by=str.casefold))
def test_an_export_reads_back_as_the_graph_that_was_kept(tmp_path_factory, suffix, columns):
    result = fdrcore.estimate_fdr(fdrcore.learn(grass().set_axis(columns, axis=1), method="mmpc"))
    fdrcore.export(result, path := tmp_path_factory.getbasetemp() / f"links.{suffix}")
    kept = result.select(q=0.05)
    assert set(map(frozenset, fdrcore.read_graph(path).links)) == set(map(frozenset, zip(kept.x, kept.y, strict=True)))
