"""Logarithms of tail probabilities. Real p-values fall below 1e-308, and their ranks must survive that."""

import math

from fdrcore.kernels.jit.compiler import inlined, kernel

_LOG_MEAN_TAIL = math.log(0.3)  # from one degree of freedom up, over 30% of a chi-square lies above its mean


@kernel
def chi2_log_tail(statistic: float, df: float) -> float:
    """log P(chi-square with df degrees of freedom >= statistic), for any real df."""
    a, x = 0.5 * df, 0.5 * statistic
    if x <= 0.0 or a <= 0.0:
        return 0.0
    if df == 1.0 and x < 600.0:
        return math.log(math.erfc(math.sqrt(x)))
    if df == 2.0:
        return -x
    log_front = a * math.log(x) - x - math.lgamma(a)
    if x < a + 1.0:
        # The series for the lower tail: Abramowitz and Stegun 6.5.29.
        term = total = 1.0 / a
        while term > 1e-15 * total:
            a += 1.0
            term *= x / a
            total += term
        return math.log1p(-total * math.exp(log_front))
    # The even part of the continued fraction 6.5.31, by Wallis's recurrence with the denominator kept at 1.
    b = x + 1.0 - a
    fraction = earlier_denominator = 1.0 / b
    earlier_numerator = 0.0
    for step in range(1, 100_000):
        b += 2.0
        c = step * (a - step)
        scale = 1.0 / (b + c * earlier_denominator)
        previous = fraction
        fraction = (b * fraction + c * earlier_numerator) * scale
        earlier_numerator, earlier_denominator = previous * scale, scale
        if abs(fraction - previous) < 1e-14 * fraction:
            break
    return log_front + math.log(fraction)


@inlined
def bounded_log_tail(statistic: float, df: float, floor: float, ceiling: float) -> float:
    """The log tail where it lies in (floor, ceiling]. Elsewhere, some value on the same side of that range."""
    if statistic <= df:
        if ceiling < _LOG_MEAN_TAIL and df >= 1.0:
            return 0.0
    elif floor > -math.inf and df > 0.0:
        chernoff = 0.5 * (df - statistic + df * math.log(statistic / df))
        if chernoff <= floor:
            return chernoff
    return chi2_log_tail(statistic, df)


@kernel
def squared_normal_quantile(log_p: float) -> float:
    """The z^2 whose two-sided normal p-value is exp(log_p), by Newton's method on the concave log tail."""
    z = math.sqrt(max(-2.0 * log_p, 0.0))
    for _ in range(50):
        log_tail = chi2_log_tail(z * z, 1.0)
        hazard = math.exp(-0.5 * z * z - log_tail) * math.sqrt(2.0 / math.pi)
        step = (log_tail - log_p) / hazard
        z += step
        if abs(step) <= 1e-7 * (1.0 + z):
            break
    return z * z
