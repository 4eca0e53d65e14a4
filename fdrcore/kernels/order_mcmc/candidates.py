"""Chooses the variables that could be a variable's parents, from what is known of its family so far.

A context is a plausible set of parents. For each, every shortlisted variable gets the log p-value of adding it.
"""

import math
from typing import NamedTuple

import numpy as np

from fdrcore.kernels.citests.basis import FULL_WIDTH, START, UNSEEN_DF, WIDTH
from fdrcore.kernels.citests.handles import Test
from fdrcore.kernels.citests.independence import PLAIN, SKIPPED, Rules, consider
from fdrcore.kernels.citests.tails import bounded_log_tail
from fdrcore.kernels.jit.compiler import inlined, inner, kernel
from fdrcore.kernels.jit.intrinsics import take_ticket
from fdrcore.kernels.order_mcmc.linear_families import DETERMINED, LinearModel, shared_rows
from fdrcore.kernels.skeleton.subsets import contains, exceeds, stored_set


class Additions(NamedTuple):
    """Contexts to try, a row for each."""

    children: np.ndarray
    contexts: np.ndarray  # stored sets
    shortlists: np.ndarray  # of each variable, padded with -1
    log_p: np.ndarray  # receives a value for each place of the child's shortlist: 0 for what adds nothing


@kernel
def test_additions(test: Test, rules: Rules, additions: Additions, tickets: np.ndarray) -> None:
    while not rules.stop[0]:
        row = take_ticket(tickets)
        if row >= len(additions.children):
            break
        child, given = additions.children[row], stored_set(additions.contexts[row])
        for place, other in enumerate(additions.shortlists[child]):
            value = 0.0
            if other >= 0 and not contains(given, other):
                value, _ = consider(test, rules, child, other, given, SKIPPED, PLAIN)
            additions.log_p[row, place] = value if SKIPPED < value <= rules.ceiling else 0.0


@inner
def _list_columns(variables: np.ndarray, members: np.ndarray, width: int, columns: np.ndarray, used: int) -> int:
    for variable in members:
        for column in range(variables[variable, width] if variable >= 0 else 0):
            columns[used] = variables[variable, START] + column
            used += 1
    return used


@inner
def _project(correlations: np.ndarray, columns: np.ndarray, pivots: int, factor: np.ndarray) -> None:
    """The first rows of the upper Cholesky factor of some columns: each one's part along each of the first."""
    for pivot in range(pivots):
        row, source = factor[pivot, pivot : len(columns)], correlations[columns[pivot]]
        for j in range(len(row)):
            row[j] = source[columns[pivot + j]]
        for earlier in range(pivot):
            along = factor[earlier, pivot : len(columns)]
            weight = along[0]
            for j in range(len(row)):
                row[j] -= weight * along[j]
        scale = 1.0 / math.sqrt(row[0]) if row[0] > DETERMINED else 0.0
        for j in range(len(row)):
            row[j] *= scale


@kernel
def linear_additions(
    model: LinearModel, rules: Rules, additions: Additions, columns: np.ndarray, factor: np.ndarray, tickets: np.ndarray
) -> None:
    """A block is scored by the sum over its columns, which is good enough to rank it."""
    variables = model.variables
    while not rules.stop[0]:
        row = take_ticket(tickets)
        if row >= len(additions.children):
            break
        child = additions.children[row]
        given = _list_columns(variables, stored_set(additions.contexts[row]), FULL_WIDTH, columns, 0)
        column = pivots = _list_columns(variables, additions.children[row : row + 1], WIDTH, columns, given)
        size = _list_columns(variables, additions.shortlists[child], FULL_WIDTH, columns, pivots)
        _project(model.correlations, columns[:size], pivots, factor)
        child_df = variables[child, WIDTH] + variables[child, UNSEEN_DF]
        for place, other in enumerate(additions.shortlists[child]):
            value = information = 0.0
            width = variables[other, FULL_WIDTH] if other >= 0 else 0
            for own in range(width):
                left, explained = model.correlations[columns[column], columns[column]], 0.0
                for pivot in range(given):
                    left -= factor[pivot, column] ** 2
                for pivot in range(given, pivots):
                    explained += factor[pivot, column] ** 2
                column += 1
                if left > DETERMINED:
                    information -= math.log(max(1.0 - explained / left, DETERMINED))
                # The line alone, and with its curve.
                if information and (own + 1 == variables[other, WIDTH] or own + 1 == width):
                    statistic = (shared_rows(model, child, other) * rules.rows - given) * information
                    df = float(child_df * (own + 1 + variables[other, UNSEEN_DF]))
                    value = min(value, bounded_log_tail(statistic, df, -math.inf, rules.ceiling))
            additions.log_p[row, place] = value if value <= rules.ceiling else 0.0


@inlined
def _best_left(values: np.ndarray, shortlist: np.ndarray, taken: np.ndarray) -> int:
    best = -1
    for place in range(len(shortlist)):
        better = values[place] < 0.0 and (best < 0 or exceeds(values[best], values[place]))
        if better and not contains(taken, shortlist[place]):
            best = place
    return shortlist[best] if best >= 0 else -1


@kernel
def fill_candidates(candidates: np.ndarray, shortlists: np.ndarray, rows: np.ndarray, log_p: np.ndarray) -> None:
    """A child's contexts, given as its `rows` of `log_p` up to a -1, take turns to name what adds most to them."""
    for child in range(len(candidates)):
        own, used = candidates[child], 0
        while used < rows.shape[1] and rows[child, used] >= 0:
            used += 1
        size = turn = idle = 0
        while size < len(own) and idle < used:
            if own[size] < 0:
                own[size] = _best_left(log_p[rows[child, turn % used]], shortlists[child], own[:size])
                turn += 1
            idle = idle + 1 if own[size] < 0 else 0
            size += own[size] >= 0
