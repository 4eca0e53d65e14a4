import numpy as np
import pytest

import fdrcore
from fdrcore.vocabulary import METHODS
from tests.search.results import log_p_by_pair, pairs

TABLES = {
    "labels": lambda: fdrcore.load_network("insurance").sample(3000),
    "numbers": lambda: fdrcore.load_network("gaussian-30-50").sample(3000),
    "mixed, with gaps": lambda: fdrcore.random_network("mixed", variables=24, arcs=30, missing=0.1).sample(3000),
}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kind", TABLES)
def test_threads_and_the_order_of_columns_change_nothing(kind, method):
    table = TABLES[kind]()
    first = fdrcore.learn(table, method=method, threads=1)
    second = fdrcore.learn(table[np.random.default_rng(0).permutation(table.columns)], method=method, threads=3)
    assert len(first) > 15
    assert first.links.equals(second.links)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("test", ["auto", "g"])
def test_the_names_and_order_of_levels_change_nothing(test, method):
    table, rng = fdrcore.load_network("alarm").sample(500), np.random.default_rng(0)
    renamed = table.apply(lambda column: rng.permutation(list("wxyz"))[column.cat.codes])
    first, second = (fdrcore.learn(each, method=method, test=test) for each in (table, renamed))
    assert first.pairs.tolist() == second.pairs.tolist()
    assert first.log_scale == pytest.approx(second.log_scale, rel=1e-6)


def test_a_rising_transformation_of_a_number_changes_nothing():
    table = fdrcore.load_network("gaussian-20-30").sample(500)
    assert log_p_by_pair(fdrcore.learn(np.exp(table / 3))) == pytest.approx(log_p_by_pair(fdrcore.learn(table)))


@pytest.mark.parametrize("method", METHODS)
def test_one_variables_neighbours_are_those_of_the_whole_search(method):
    data = fdrcore.load_network("alarm").dataset(2000)
    whole, part = fdrcore.learn(data, method=method), fdrcore.learn(data, method=method, target="HR")
    assert pairs(part.links) == {pair for pair in pairs(whole.links) if "HR" in pair} != set()
    assert part.hypotheses == 36


@pytest.mark.parametrize("kind", TABLES)
def test_the_names_of_the_columns_and_the_order_of_the_rows_change_no_probability(kind):
    table, rng = TABLES[kind]()[:600], np.random.default_rng(0)
    other = dict(zip(table, rng.permutation(table.columns), strict=True))
    first, second = (
        fdrcore.learn(each).links for each in (table, table.rename(columns=other).sample(frac=1, random_state=0))
    )
    renamed = {frozenset((other[link.x], other[link.y])): link.probability for link in first.itertuples()}
    found = {frozenset((link.x, link.y)): link.probability for link in second.itertuples()}
    assert found == pytest.approx(renamed, abs=1e-3)
