"""Gibbs sampling of the order of the variables, with every DAG that fits an order summed out.

Each variable has a place between 0 and 1. Its score depends only on which of its candidates come before it.
"""

from typing import NamedTuple

import numpy as np

from fdrcore.kernels.jit.compiler import inlined, kernel
from fdrcore.kernels.jit.elementary import exp_of_negative
from fdrcore.kernels.order_mcmc.families import count_candidates

STRETCH = 256


class Partners(NamedTuple):
    """Rows starts[v]:starts[v + 1] are the variables that are influential candidates of v, or have it as theirs."""

    starts: np.ndarray
    others: np.ndarray
    own_bits: np.ndarray  # the other's bit in the masks of v, or 0
    their_bits: np.ndarray  # the bit of v in the other's masks, or 0


class Chain(NamedTuple):
    candidates: np.ndarray
    places: np.ndarray
    masks: np.ndarray  # each variable's influential candidates that come before it
    sorted_rows: np.ndarray  # the rows of Partners, each variable's by place as last seen
    weights: np.ndarray  # scratch: one more than the most partners
    random: np.ndarray  # one uint64


@inlined
def _adds_more(scores: np.ndarray, step: int, least: float) -> bool:
    """Whether the bit `step` does so for any mask. Each stretch of masks is one vector loop."""
    for start in range(0, len(scores) - step, STRETCH):
        without, with_bit, found = scores[start : start + STRETCH], scores[start + step : start + step + STRETCH], False
        for place in range(len(with_bit)):
            found |= (with_bit[place] - without[place] > least) & ((start + place) & step == 0)
        if found:
            return True
    return False


@kernel
def mark_influential(totals: np.ndarray, candidates: np.ndarray, least: float, out: np.ndarray) -> None:
    """Whether a candidate can add more than `least` to a variable's score. The others hardly bear on the order."""
    for variable in range(len(candidates)):
        size = count_candidates(candidates[variable])
        for bit in range(size):
            for scores in totals:
                out[variable, bit] = out[variable, bit] or _adds_more(scores[variable, : 1 << size], 1 << bit, least)


@inlined
def _uniform(state: np.ndarray) -> float:
    """SplitMix64 (Steele, Lea and Flood 2014). Numba's own generators need its reference counts."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = (state[0] ^ (state[0] >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (float((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) + 0.5) * 2.0**-53


@inlined
def _move(totals: np.ndarray, partners: Partners, chain: Chain, variable: int, coolness: float) -> None:
    """Draws a new place for one variable. Its partners cut the line into gaps, within which no score changes."""
    places, masks, weights, others = chain.places, chain.masks, chain.weights, partners.others
    rows = chain.sorted_rows[partners.starts[variable] : partners.starts[variable + 1]]
    for unsorted in range(1, len(rows)):
        row, slot = rows[unsorted], unsorted
        while slot and places[others[rows[slot - 1]]] > places[others[row]]:
            rows[slot] = rows[slot - 1]
            slot -= 1
        rows[slot] = row
    mask, passed, top = 0, 0.0, 0.0
    weights[0] = 0.0
    for gap in range(len(rows)):
        other, bit = others[rows[gap]], partners.their_bits[rows[gap]]
        mask |= partners.own_bits[rows[gap]]
        if bit:
            passed += totals[other, masks[other] & ~bit] - totals[other, masks[other] | bit]
        weights[gap + 1] = coolness * (totals[variable, mask] + passed)
        top = max(top, weights[gap + 1])
    for gap in range(len(rows) + 1):
        weights[gap] = exp_of_negative(top - weights[gap]) if weights[gap] > top - 25.0 else 0.0
    total = low = 0.0
    for gap in range(len(rows) + 1):
        high = places[others[rows[gap]]] if gap < len(rows) else 1.0
        total += (high - low) * weights[gap]
        weights[gap], low = total, high
    drawn, chosen = total * _uniform(chain.random), 0
    while chosen < len(rows) and weights[chosen] < drawn:
        chosen += 1
    low = places[others[rows[chosen - 1]]] if chosen else 0.0
    high = places[others[rows[chosen]]] if chosen < len(rows) else 1.0
    places[variable] = low + (high - low) * _uniform(chain.random)
    mask = 0
    for gap in range(len(rows)):
        other, bit = others[rows[gap]], partners.their_bits[rows[gap]]
        mask |= partners.own_bits[rows[gap]] if gap < chosen else 0
        masks[other] = masks[other] & ~bit if gap < chosen else masks[other] | bit
    masks[variable] = mask


@kernel
def run_chain(
    totals: np.ndarray, partners: Partners, chain: Chain, schedule: np.ndarray, arcs: np.ndarray, stop: np.ndarray
) -> None:
    """Moves every variable once for each inverse temperature of the schedule.

    `arcs` receives each candidate's probability of being a parent, averaged over the last quarter of the sweeps.
    """
    samples = 0
    for sweep in range(len(schedule)):
        if stop[0]:
            break
        for variable in range(len(totals)):
            _move(totals, partners, chain, variable, schedule[sweep])
        if 4 * sweep >= 3 * len(schedule) and sweep % 2:
            samples += 1
            for variable in range(len(totals)):
                mask = 0
                for bit, candidate in enumerate(chain.candidates[variable]):
                    mask |= (candidate >= 0 and chain.places[candidate] < chain.places[variable]) << bit
                for bit in range(arcs.shape[1]):
                    share = 0.0
                    if mask >> bit & 1:
                        share = 1.0 - exp_of_negative(totals[variable, mask] - totals[variable, mask - (1 << bit)])
                    arcs[variable, bit] += (share - arcs[variable, bit]) / samples
