"""The columns that stand for variables in a linear test, over the rows that are complete for it."""

from typing import NamedTuple

import numpy as np

from fdrcore.kernels.jit.compiler import inlined, inner

# Columns of Design.variables. A variable's features are WIDTH rows of `features` from START. A curved
# variable has further ones, up to FULL_WIDTH. PRESENCE, ORDER and CODES are rows of those arrays, or -1.
# UNSEEN_DF counts the indicators that a variable's few contrasts stand in for.
START, WIDTH, FULL_WIDTH, PRESENCE, ORDER, CODES, CODE_LEVELS, UNSEEN_DF = range(8)

MAX_KNOTS = 20
MAX_CELLS = 32
STEPPED_COLUMNS = 4  # of each end
SCORE_RANGE = 2.5


class Design(NamedTuple):
    features: np.ndarray  # float32, centred, 0 where a value is missing
    variables: np.ndarray
    presence: np.ndarray  # float32, 1 where the variable has a value
    order: np.ndarray  # the rows in order of a numeric variable
    codes: np.ndarray
    work: np.ndarray  # scratch: the columns of one test. The first is 1 on its complete rows, else 0.


@inlined
def start_work(design: Design, x: int, y: int, z: np.ndarray) -> None:
    mask = design.work[0]
    for row in range(len(mask)):
        mask[row] = 1.0
    for place in range(-2, len(z)):
        presence = design.variables[x if place == -2 else y if place == -1 else z[place], PRESENCE]
        if presence >= 0:
            present = design.presence[presence]
            for row in range(len(mask)):
                mask[row] *= present[row]


@inner
def add_features(work: np.ndarray, used: int, features: np.ndarray, chosen: np.ndarray) -> int:
    mask = work[0]
    for feature in chosen:
        values, out = features[feature], work[used]
        for row in range(len(mask)):
            out[row] = values[row] * mask[row]
        used += 1
    return used


@inner
def _add_spline(work: np.ndarray, used: int, score: np.ndarray, knots: int) -> int:
    """Linear B-splines on a normal score. With the score and a constant they span every broken line."""
    mask, steepness = work[0], np.float32((knots + 1) / (2 * SCORE_RANGE))
    for knot in range(knots):
        centre, out = np.float32((knot + 1) / steepness - SCORE_RANGE), work[used + knot]
        for row in range(len(mask)):
            out[row] = max(np.float32(1.0) - abs(score[row] - centre) * steepness, np.float32(0.0)) * mask[row]
    return used + knots


@inner
def _best_cut(response: np.ndarray, mask: np.ndarray, score: np.ndarray, order: np.ndarray) -> tuple[int, float]:
    """Where along `order` one step explains most of the response, and that step's t squared."""
    n = total = squares = 0.0
    for row in order:
        n += mask[row]
        total += mask[row] * response[row]
        squares += mask[row] * response[row] ** 2
    spread = squares - total * total / n if n else 0.0
    cut, best = 0, 0.0
    below = sum_below = 0.0
    for place in range(len(order) - 1 if spread > 1e-6 * squares else 0):
        row = order[place]
        below += mask[row]
        sum_below += mask[row] * response[row]
        gap, size = (sum_below * n - below * total) ** 2, below * (n - below)
        if gap > best * size and size > 0 and score[order[place + 1]] > score[row]:
            cut, best = place + 1, gap / size
    return cut, best / spread if cut else 0.0


@inner
def _add_steps(work: np.ndarray, used: int, response: np.ndarray, score: np.ndarray, order: np.ndarray) -> int:
    """Up to three steps in a score, where a categorical variable changes. No smooth basis can fit a sharp threshold."""
    mask, middle = work[0], 0
    for part in range(3):
        rows = order if part == 0 else order[:middle] if part == 1 else order[middle:]
        cut, t_squared = _best_cut(response, mask, score, rows)
        if t_squared > 20.0:
            out, least = work[used], score[rows[cut]]
            for row in range(len(mask)):
                out[row] = mask[row] if score[row] >= least else np.float32(0.0)
            used += 1
        elif part == 0:
            break
        middle = middle or cut
    return used


@inlined
def _add_cells(design: Design, used: int, z: np.ndarray, limit: int) -> int:
    """An indicator for each combination of the levels in z, so that their interactions are conditioned on."""
    cells, factors = 1, 0
    for variable in z:
        if design.variables[variable, CODES] >= 0:
            cells = min(cells * design.variables[variable, CODE_LEVELS], limit + 1)
            factors += 1
    if factors < 2 or cells > limit:
        return used
    mask = design.work[0]
    for cell in range(cells):
        out, rest = design.work[used + cell], cell
        for row in range(len(mask)):
            out[row] = mask[row]
        for variable in z:
            if design.variables[variable, CODES] >= 0:
                codes, levels = design.codes[design.variables[variable, CODES]], design.variables[variable, CODE_LEVELS]
                level, rest = np.uint8(rest % levels), rest // levels
                for row in range(len(mask)):
                    out[row] = out[row] if codes[row] == level else np.float32(0.0)
    return used + cells


@inlined
def needs_flexible_columns(design: Design, x: int, y: int, z: np.ndarray) -> bool:
    variables = design.variables
    factors = 0
    for variable in z:
        factors += variables[variable, CODES] >= 0
        if variables[variable, FULL_WIDTH] > variables[variable, WIDTH]:
            return True
        if variables[variable, CODES] < 0 and max(variables[x, CODES], variables[y, CODES]) >= 0:
            return True
    return factors > 1


@inlined
def add_flexible_columns(design: Design, used: int, x: int, y: int, z: np.ndarray, room: int) -> int:
    """Adds splines, steps and interactions of z, using at most `room` columns of the work space in all."""
    variables, work = design.variables, design.work
    rows = work.shape[1]
    used = _add_cells(design, used, z, min(MAX_CELLS, rows // 10, room - used))
    for variable in z:
        if variables[variable, ORDER] < 0:
            continue
        score, order = design.features[variables[variable, START]], design.order[variables[variable, ORDER]]
        for end in (x, y):
            for column in range(min(variables[end, WIDTH], STEPPED_COLUMNS) if variables[end, CODES] >= 0 else 0):
                if used + 3 <= room:
                    used = _add_steps(work, used, design.features[variables[end, START] + column], score, order)
    knots = min(int(rows ** (1 / 3)), MAX_KNOTS, rows // (20 * len(z)))
    for variable in z:
        curved = variables[variable, FULL_WIDTH] > variables[variable, WIDTH]
        categorical_end = max(variables[x, CODES], variables[y, CODES]) >= 0
        if variables[variable, CODES] < 0 and (curved or categorical_end) and used + knots <= room:
            used = _add_spline(work, used, design.features[variables[variable, START]], knots)
    return used
