"""Numbers that stand for "no value", such as -200 or 999."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]  # a column's distinct values, ascending
Counts = NDArray[np.intp]

NINES = (97, 98, 99, 99.9, 99.99, 777, 888, 996, 997, 998, 999, 999.9, 999.99, 7777, 8888, 9997, 9998, 9999, 9999.9)
USUAL_CODES = frozenset((*NINES, *(10**digits - 1 for digits in range(5, 11))))
MOST_CODES = 4  # at one end of a column, as in -9, -8, -7 for three reasons not to answer
REPEATS = 3  # an unusual number must occur this often to be a code


def may_be_code(values: Values) -> NDArray[np.bool_]:
    return np.isin(np.abs(values), list(USUAL_CODES)) | ((values < 0) & (values == np.rint(values)))


def probable_codes(values: Values, counts: Counts) -> list[float]:
    """Code-like numbers at either end that stand apart from all the others."""
    codes: list[float] = []
    for size in range(min(MOST_CODES, len(values) - 2), 0, -1):
        if values[size - 1] < 0 and _is_low_code(values[:size], counts[:size], values[size:]):
            codes, values = values[:size].tolist(), values[size:]
            break
    for size in range(min(MOST_CODES, len(values) - 2), 0, -1):
        high, rest = values[-size:].tolist(), values[:-size]
        if USUAL_CODES.issuperset(high) and high[0] - rest[-1] > max(rest[-1] - rest[0], 3 * _spacing(rest[-6:])):
            return codes + high
    return codes


def codes_among(steps: Values) -> list[float]:
    """For the steps of a scale, none of which is a chance outlier, however rare it is."""
    return probable_codes(steps, np.full(len(steps), REPEATS))


def _is_low_code(low: Values, counts: Counts, rest: Values) -> bool:
    usual = [-value in USUAL_CODES for value in low.tolist()]
    if not all(usual | ((low == np.rint(low)) & (counts >= REPEATS))):
        return False
    if not all(usual) and low[-1] > 4 * rest[0]:  # -5 is just one more negative number beside -2.4
        return False
    gap = rest[0] - low[-1]
    if gap > max(rest[-1] - rest[0], 3 * _spacing(rest[:6])):
        return True
    # Negative numbers below values that never are. A scale from -3 to 3 without a 0 is symmetric.
    symmetric = low[0] == -rest[-1]
    return bool(rest[0] >= 0 and len(rest) > 2 and gap > 1.5 * _spacing(rest[:6]) and not symmetric)


def _spacing(values: Values) -> float:
    return float(values[-1] - values[0]) / (len(values) - 1)


def shared_codes(probable: Iterable[list[float]]) -> list[float]:
    """Those that several columns agree on."""
    return sorted(code for code, uses in Counter(code for codes in probable for code in codes).items() if uses > 1)


def codes_in(values: Values, shared: list[float]) -> list[float]:
    """A code of the whole table needs less to be believed: only to lie clear of the column's other values."""
    found = np.isin(values, shared)
    rest = values[~found]
    if len(rest) < 2:
        return [code for code in values[found].tolist() if abs(code) > 9]
    margin = max((rest[-1] - rest[0]) / 4, 3 * _spacing(rest))
    return [code for code in values[found].tolist() if not rest[0] - margin <= code <= rest[-1] + margin]


def zero_stands_apart(values: Values, counts: Counts) -> bool:
    """Such a zero may be a code or a true zero, and only the user can tell."""
    return bool(len(values) > 20 and values[0] == 0 and counts[0] >= REPEATS and values[1] > 4 * _spacing(values[1:12]))


def nine_stands_apart(values: Values) -> bool:
    """As in 1 to 5 and 9, which may be a scale with a code, or a count with one large value."""
    return bool(values[-1] == 9 and values[0] in (0, 1) and values[-2] == values[0] + len(values) - 2 <= 7)
