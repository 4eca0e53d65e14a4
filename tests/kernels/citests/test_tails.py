import numpy as np
import pytest
from scipy import special, stats

from fdrcore.kernels.citests.tails import chi2_log_tail, squared_normal_quantile


@pytest.mark.parametrize("df", [0.3, 1, 2, 3, 7.5, 40, 900, 20_000])
def test_the_chi_square_tail_is_scipys(df):
    for tail in (0.999, 0.6, 0.3, 0.05, 1e-5, 1e-40, 1e-250):
        assert chi2_log_tail(stats.chi2.isf(tail, df), float(df)) == pytest.approx(np.log(tail), rel=1e-8)


def test_tails_below_the_smallest_float_keep_their_figures():
    assert chi2_log_tail(1e4, 1.0) == pytest.approx(np.log(2) + special.log_ndtr(-100), rel=1e-12)
    # With four degrees of freedom the tail is (1 + x/2) exp(-x/2).
    assert chi2_log_tail(1e6, 4.0) == pytest.approx(np.log1p(5e5) - 5e5, rel=1e-12)


@pytest.mark.parametrize("z", [0.01, 0.5, 2.0, 9.0, 300.0])
def test_the_normal_quantile_inverts_the_tail(z):
    assert squared_normal_quantile(np.log(2) + special.log_ndtr(-z)) == pytest.approx(z * z, rel=1e-6)
