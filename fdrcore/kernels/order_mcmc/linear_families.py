"""Scores the sets of parents of a variable by a linear model of the features, read from their correlations alone.

A parent's information on the child is the log determinant of its block given the other parents, less that given the
child too. So the sets are walked depth first, and each step sweeps one block out of both matrices.
"""

import math
from typing import NamedTuple

import numpy as np

from fdrcore.kernels.citests.algebra import dot
from fdrcore.kernels.citests.basis import CODES, FULL_WIDTH, PRESENCE, START, UNSEEN_DF, WIDTH
from fdrcore.kernels.citests.independence import TESTS, Rules
from fdrcore.kernels.jit.compiler import inlined, inner, kernel
from fdrcore.kernels.jit.intrinsics import take_ticket
from fdrcore.kernels.order_mcmc.families import UNSCORED, Families, Prior, count_candidates, step_score, sum_subsets

DETERMINED = 1e-6  # a column with less of its variance left follows from those before it
SIGNAL_TO_NOISE = (0.1, 1.0)  # Zellner's g for each row, in the two priors
PARENTS, WITH_CHILD = range(2)  # what the two matrices are given
SLOT, FIRST, NEXT, MASK, RANK = range(5)  # rows of Walk.lists


class LinearModel(NamedTuple):
    correlations: np.ndarray  # of all features, with missing values filled in by their expectations
    variables: np.ndarray  # as in Design
    presence: np.ndarray
    curved_pairs: np.ndarray  # as in LinearTest


class Walk(NamedTuple):
    """One thread's scratch space."""

    matrices: np.ndarray  # for each depth, the upper triangles of the two matrices
    lists: np.ndarray  # each candidate's slot and first column; each depth's next candidate, mask and rank
    columns: np.ndarray
    shares: np.ndarray  # of the rows, that hold both the child and each candidate
    best: np.ndarray  # for each mask, its best subset


@inlined
def shared_rows(model: LinearModel, x: int, y: int) -> float:
    """The share of the rows that hold both."""
    first, second = model.variables[x, PRESENCE], model.variables[y, PRESENCE]
    return (
        dot(model.presence[first], model.presence[second]) / model.presence.shape[1] if max(first, second) >= 0 else 1.0
    )


@inlined
def _may_follow_curve(model: LinearModel, parent: int, child: int) -> bool:
    """The levels of a discrete variable follow a curve even in its own effects, which would turn those into causes."""
    return model.variables[child, CODES] < 0 or (len(model.curved_pairs) > 0 and model.curved_pairs[parent, child])


@inner
def _sweep(source: np.ndarray, out: np.ndarray, first: int, last: int, end: int) -> None:
    """Columns last..end given columns first..last too. The diagonal of the swept ones is left as their pivots."""
    for pivot in range(first, last):
        known = source if pivot == first else out
        row = known[pivot]
        inverse = 1.0 / row[pivot] if row[pivot] > DETERMINED else 0.0
        out[pivot, pivot] = row[pivot]
        for i in range(pivot + 1, end):
            weight, before, after, along = row[i] * inverse, known[i, i:end], out[i, i:end], row[i:end]
            for j in range(len(after)):
                after[j] = before[j] - weight * along[j]


@inlined
def _information(matrices: np.ndarray, first: int, last: int) -> tuple[float, int]:
    """-log of Wilks's lambda for some swept columns, and their rank."""
    ratio, rank = 1.0, 0
    for column in range(first, last):
        pivot = matrices[PARENTS, column, column]
        if pivot > DETERMINED:
            ratio = min(ratio * pivot / max(matrices[WITH_CHILD, column, column], DETERMINED * pivot), 1e200)
            rank += 1
    return math.log(ratio), rank


@inlined
def _log_bayes_factor(information: float, df: float, rows: float, given: float, signal: float) -> float:
    """Under Zellner's prior, with the same expected effect whether it has one coefficient or many."""
    free = max(rows - given, 1.0)
    # Each column that is given uses up a row, and so inflates the likelihood ratio of the next.
    statistic = rows * information - df * (rows / free - 1.0)
    g = 1.0 + signal * rows / df
    return 0.5 * (statistic - df * math.log(g) - min(statistic / g, df)) - df * 5.0 * (given + 2.0) / free


@inner
def _gather(model: LinearModel, walk: Walk, child: int, candidates: np.ndarray) -> None:
    """The child's columns, then the candidates', widest first: the first is swept once, and the last most often."""
    variables, slots, firsts = model.variables, walk.lists[SLOT], walk.lists[FIRST]
    for slot in range(len(candidates)):
        place = slot
        while place and variables[candidates[slots[place - 1]], WIDTH] < variables[candidates[slot], WIDTH]:
            slots[place] = slots[place - 1]
            place -= 1
        slots[place] = slot
    used = 0
    for place in range(-1, len(candidates)):
        variable = child if place < 0 else candidates[slots[place]]
        for column in range(variables[variable, WIDTH if place < 0 else FULL_WIDTH]):
            walk.columns[used] = variables[variable, START] + column
            used += 1
        firsts[place + 1] = used
        walk.shares[place] = shared_rows(model, child, variable)
    for i in range(used):
        for j in range(i, used):
            walk.matrices[0, PARENTS, i, j] = model.correlations[walk.columns[i], walk.columns[j]]
    _sweep(walk.matrices[0, PARENTS], walk.matrices[0, WITH_CHILD], 0, firsts[0], used)


@inner
def _score_child(rules: Rules, prior: Prior, model: LinearModel, walk: Walk, families: Families, child: int) -> None:
    candidates, variables, best = families.candidates[child], model.variables, walk.best
    size = count_candidates(candidates)
    _gather(model, walk, child, candidates[:size])
    slots, firsts, nexts, masks, ranks = walk.lists
    narrow, wide = families.totals[0, child], families.totals[1, child]
    for mask in range(1 << size):
        narrow[mask] = wide[mask] = best[mask] = UNSCORED if mask else 0.0
    child_df = variables[child, WIDTH] + variables[child, UNSEEN_DF]
    # The last candidates come first, so that a set is reached after all of its subsets.
    depth, nexts[0], masks[0], ranks[0] = 0, size, 0, 0
    while depth >= 0 and not rules.stop[0]:
        nexts[depth] -= 1
        place, earlier = nexts[depth], masks[depth]
        if place <= (nexts[depth - 1] if depth else -1):
            depth -= 1
            continue
        parent, mask = candidates[slots[place]], earlier | 1 << slots[place]
        before, after, first, last = walk.matrices[depth], walk.matrices[depth + 1], firsts[place], firsts[place + 1]
        for given in range(2):
            _sweep(before[given], after[given], first, last, last)
        line, line_rank = _information(after, first, first + variables[parent, WIDTH])
        curve, curve_rank = _information(after, first + variables[parent, WIDTH], last)
        line_rank += variables[parent, UNSEEN_DF]
        share, rules.tally[TESTS] = walk.shares[place], rules.tally[TESTS] + 1
        rows, given_rank = share * rules.rows, ranks[depth] + 0.5 * (line_rank + child_df - 2)
        for which, signal in enumerate(SIGNAL_TO_NOISE):
            gain = _log_bayes_factor(line, max(line_rank, 1) * child_df, rows, given_rank, signal)
            if curve_rank and _may_follow_curve(model, parent, child):
                gain += max(_log_bayes_factor(curve, curve_rank * child_df, rows, given_rank, signal), 0.0)
            totals = wide if which else narrow
            totals[mask] = totals[earlier] + step_score(gain, share, prior, depth, rules, child, parent)
        own = best[mask] = max(narrow[mask], wide[mask])
        for level in range(depth + 1):
            best[mask] = max(best[mask], best[mask ^ 1 << slots[nexts[level]]])
        if own >= best[mask] - prior.slack and place + 1 < size and depth + 1 < len(prior.parent_costs):
            for given in range(2):
                _sweep(before[given], after[given], first, last, firsts[size])
            depth += 1
            nexts[depth], masks[depth], ranks[depth] = size, mask, ranks[depth - 1] + line_rank
    sum_subsets(narrow, size, best)
    sum_subsets(wide, size, best)


@kernel
def score_linear(
    rules: Rules,
    prior: Prior,
    model: LinearModel,
    walk: Walk,
    families: Families,
    children: np.ndarray,
    tickets: np.ndarray,
) -> None:
    """Fills the totals of these children."""
    while not rules.stop[0]:
        ticket = take_ticket(tickets)
        if ticket >= len(children):
            break
        _score_child(rules, prior, model, walk, families, children[ticket])
