import threading
import time

import numpy as np
import pandas as pd
import pytest
import threadpoolctl

import fdrcore
from fdrcore.runtime.blas import one_blas_thread
from fdrcore.search import marginals
from fdrcore.vocabulary import METHODS
from tests.search.results import kept, linked


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "hc"}, "Unknown method"),
        ({"alpha": 5}, "alpha must be"),
        ({"max_k": -1}, "max_k must be"),
        ({"threads": 0}, "threads must be"),
        ({"maxk": 2}, "Unknown option"),
        ({"target": "nobody"}, "no variable 'nobody'"),
        ({"test": "fisher-z"}, "needs numbers"),
    ],
)
def test_a_bad_option_names_its_cause(options, cause):
    with pytest.raises(fdrcore.InputError, match=cause):
        fdrcore.learn(fdrcore.load_network("child").sample(100), **options)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("noise", [0.5, np.inf])
def test_two_columns(method, noise):
    first, second = np.random.default_rng(0).normal(size=(2, 200))
    table = pd.DataFrame({"a": first, "b": second + first / noise})
    assert kept(table, q=0.01, method=method) == (linked("ab") if noise < 1 else set())


@pytest.mark.parametrize("method", METHODS)
def test_a_long_search_can_be_cancelled(method):
    data, progress = fdrcore.load_network("pigs").dataset(3000), fdrcore.Progress()

    def cancel_once_under_way():
        while not progress.fraction:
            time.sleep(0.001)
        progress.cancel()

    threading.Thread(target=cancel_once_under_way, daemon=True).start()
    with pytest.raises(fdrcore.Cancelled):
        fdrcore.learn(data, method=method, max_k=None, progress=progress)


@pytest.mark.parametrize("method", ["mmpc", "pc", "lmm"])
def test_a_table_too_wide_for_one_block_of_pairs_gives_the_same_links(method, monkeypatch):
    data = fdrcore.load_network("gaussian-40-60").dataset(200)
    whole = fdrcore.learn(data, method=method)
    monkeypatch.setattr(marginals, "MAX_STORED", 300)
    monkeypatch.setattr(marginals, "BLOCK_VALUES", 300)
    assert fdrcore.learn(data, method=method).pairs.tolist() == whole.pairs.tolist()


def test_lmms_gamma_mode_keeps_only_likely_links():
    network = fdrcore.load_network("gaussian-40-40")
    links = fdrcore.learn(network.sample(300), method="lmm", gamma=0.9).links
    assert len(links) > 20
    assert links["joint_cppd"].min() >= 0.9


def test_lmm_does_not_cut_a_dense_graph_short():
    network = fdrcore.load_network("gaussian-30-130")
    assert len(fdrcore.learn(network.dataset(20_000), method="lmm")) > 2.5 * 30


def test_jobs_that_overlap_leave_the_callers_blas_threads_as_they_were():
    def threads():
        return min(library["num_threads"] for library in threadpoolctl.threadpool_info())

    with threadpoolctl.threadpool_limits(2):
        first, second = one_blas_thread(), one_blas_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert threads() == 1
        second.__exit__(None, None, None)
        assert threads() == 2
