"""Logarithms and exponentials that vectorise, which those of the C library do not."""

import math

import numpy as np

from fdrcore.kernels.jit.compiler import inlined


@inlined
def _twice_atanh(s: float) -> float:
    t = s * s
    return s * (2.0 + t * (2 / 3 + t * (2 / 5 + t * (2 / 7 + t * (2 / 9 + t * (2 / 11))))))


@inlined
def log(value: float) -> float:
    """To ten figures."""
    bits = np.float64(value).view(np.int64)
    exponent = (bits - 0x3FE6A09E667F3BCD) >> 52  # the bits of the root of 1/2
    fraction = np.int64(bits - (exponent << 52)).view(np.float64)
    return exponent * math.log(2.0) + _twice_atanh((fraction - 1.0) / (fraction + 1.0))


@inlined
def exp_of_negative(value: float) -> float:
    """exp(-value) to six figures, and never below exp(-40): the 64th power of a short series."""
    t = min(value, 40.0) * (-1 / 64)
    power = 1.0 + t * (1.0 + t * (1 / 2 + t * (1 / 6 + t * (1 / 24 + t * (1 / 120 + t * (1 / 720))))))
    for _ in range(6):
        power *= power
    return power


@inlined
def softplus_of_negative(value: float) -> float:
    """log(1 + exp(-value)) to six figures, for a value of at least 0."""
    small = exp_of_negative(value)
    return _twice_atanh(small / (2.0 + small))
