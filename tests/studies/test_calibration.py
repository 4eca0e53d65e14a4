from dataclasses import asdict

import pytest

from fdrcore import check_calibration, estimate_fdr, evaluate, learn, load_network, report_settings
from fdrcore.studies.design import with_missing


def test_an_honest_method_passes_and_finds_more_with_rows():
    data = with_missing(load_network("mixed-20-25"), 0.1).dataset(300)
    rows = check_calibration(estimate_fdr(learn(data)), replicates=10).at(0.05)
    assert rows.n.tolist() == [300, 600, 1200]
    assert (rows.fdr <= 0.05 + 2 * rows.fdr_se).all()
    assert rows.found.is_monotonic_increasing
    assert rows.found.iloc[0] < rows.found.iloc[-1]


def test_the_reports_set_up_is_caught_where_its_estimate_lies():
    result = estimate_fdr(learn(load_network("barley").dataset(1000), **asdict(report_settings())), "by")
    assert check_calibration(result, replicates=2).at(0.05).fdr[0] > 0.3


@pytest.mark.parametrize("options", [{"method": "consensus"}, {"target": "Disease"}])
def test_the_number_of_threads_changes_nothing(options):
    result = estimate_fdr(learn(load_network("child").dataset(200), **options))
    one, two = (check_calibration(result, replicates=2, threads=threads).table for threads in (1, 2))
    assert one.equals(two)
    assert one.found.max() > 2


def test_the_links_to_expect_are_near_those_on_the_true_network():
    network = load_network("win95pts")
    results = [estimate_fdr(learn(network.dataset(1000, seed), method="mmpc")) for seed in range(4)]
    actual = sum(evaluate(result, network).at(q=0.05).true for result in results) / len(results)
    assert check_calibration(results[0], replicates=4).at(0.05).found[0] == pytest.approx(actual, rel=0.2)
