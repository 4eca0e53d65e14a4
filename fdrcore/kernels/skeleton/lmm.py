"""Light mutual min (Mahdi and Mezey 2013): Algorithms 1 and 2, with the supplement's incremental updates.

Edge e has the ends 2e and 2e + 1. An end's value is the largest log Bayes factor for independence over
the subsets of its owner's known neighbours, so with the prior odds it gives the one-sided CPPD. Posteriors
round to 1, so edges are ranked by their log odds against the joint CPPD.

A new neighbour can only raise those odds. So an absent edge is brought up to date only when it is the best.
"""

import math
from typing import NamedTuple

import numpy as np

from fdrcore.kernels.citests.handles import Test
from fdrcore.kernels.citests.independence import Rules
from fdrcore.kernels.jit.compiler import inlined, inner, kernel
from fdrcore.kernels.skeleton.subsets import Evidence, contains, remove_at, stored_set, try_newest
from fdrcore.kernels.skeleton.tournament import Tournament, front, set_key

ADD, SWAP_OUT, LEARN, FORGET, DELETE = range(5)  # kinds of event
ABSENT, ASSUMED = -1, -2  # in Edges.added, beside the step at which an edge was added
PROTECTED_STEPS = 10


class Edges(NamedTuple):
    ends: Evidence
    marginals: np.ndarray  # of each edge
    added: np.ndarray
    aware: np.ndarray  # of each end
    seen: np.ndarray  # how many of its owner's known neighbours each end's value allows for
    starts: np.ndarray  # x owns the ends owned[starts[x]:starts[x + 1]]
    owned: np.ndarray
    known: np.ndarray  # the neighbours that x is aware of, oldest first, from known[starts[x]] on
    known_counts: np.ndarray


class Queues(NamedTuple):
    best_absent: Tournament
    worst_present: Tournament
    to_learn: Tournament
    to_forget: Tournament


class Plan(NamedTuple):
    log_prior_odds: float  # of independence
    omega: float
    max_log_odds: float  # from gamma
    max_size: int


@inlined
def _probability(plan: Plan, edges: Edges, end: int) -> float:
    return 1.0 / (1.0 + math.exp(edges.ends.values[end] + plan.log_prior_odds))


@kernel
def joint_log_odds(first: float, second: float) -> float:
    """With one-sided odds a and b against a link, the odds against the product of the two are a + b + ab."""
    top = max(first, second, first + second)
    return top + math.log(math.exp(first - top) + math.exp(second - top) + math.exp(first + second - top))


@inlined
def _log_odds(plan: Plan, edges: Edges, edge: int) -> float:
    values = edges.ends.values
    return joint_log_odds(values[2 * edge] + plan.log_prior_odds, values[2 * edge + 1] + plan.log_prior_odds)


@inner
def _requeue(plan: Plan, edges: Edges, queues: Queues, edge: int, step: int) -> None:
    log_odds, added = _log_odds(plan, edges, edge), edges.added[edge]
    movable = added >= 0 and step - added >= PROTECTED_STEPS
    set_key(queues.best_absent, edge, log_odds if added == ABSENT else np.inf)
    set_key(queues.worst_present, edge, -log_odds if movable else np.inf)
    for end in range(2 * edge, 2 * edge + 2):
        lead = _probability(plan, edges, end) - _probability(plan, edges, end ^ 1) + plan.omega
        value, open_to_change = edges.ends.values[end], movable and edges.aware[end ^ 1]
        set_key(queues.to_learn, end, value if open_to_change and not edges.aware[end] and lead > 0 else np.inf)
        set_key(queues.to_forget, end, -value if open_to_change and edges.aware[end] and lead < 0 else np.inf)


@inner
def _catch_up(test: Test, rules: Rules, edges: Edges, end: int, scratch: np.ndarray) -> bool:
    """Tries the sets that hold a neighbour which this end has not seen. Returns whether there was one."""
    x = edges.ends.others[end ^ 1]
    known = edges.known[edges.starts[x] : edges.starts[x] + edges.known_counts[x]]
    behind = edges.seen[end] < len(known)
    live = scratch[2, :1]
    for newest in range(edges.seen[end], len(known)):
        live[0] = end
        try_newest(test, rules, x, known[: newest + 1], edges.ends, live, scratch)
    edges.seen[end] = len(known)
    return behind


@inner
def _set_aware(
    test: Test,
    rules: Rules,
    plan: Plan,
    edges: Edges,
    queues: Queues,
    end: int,
    aware: bool,
    step: int,
    scratch: np.ndarray,
) -> None:
    if edges.aware[end] == aware:
        return
    edges.aware[end] = aware
    x, y = edges.ends.others[end ^ 1], edges.ends.others[end]
    known = edges.known[edges.starts[x] :]
    place = 0
    if aware:
        known[edges.known_counts[x]] = y
    else:
        while known[place] != y:
            place += 1
        remove_at(known, place, edges.known_counts[x])
    edges.known_counts[x] += 1 if aware else -1
    for other in edges.owned[edges.starts[x] : edges.starts[x + 1]]:
        present, changed = edges.added[other // 2] >= 0, other // 2 == end // 2
        if not aware and edges.added[other // 2] != ASSUMED:
            edges.seen[other] -= edges.seen[other] > place
            if contains(stored_set(edges.ends.sets[other]), y):
                edges.ends.values[other] = edges.marginals[other // 2]
                edges.ends.sets[other, 0] = edges.seen[other] = 0
                changed = True
        if present:
            changed |= _catch_up(test, rules, edges, other, scratch)
        if changed:
            _requeue(plan, edges, queues, other // 2, step)


@inner
def _best_absent(
    test: Test, rules: Rules, plan: Plan, edges: Edges, queues: Queues, step: int, scratch: np.ndarray
) -> int:
    while True:
        edge = front(queues.best_absent)
        behind = False
        for end in range(2 * edge, 2 * edge + 2 if edge >= 0 else -2):
            behind |= _catch_up(test, rules, edges, end, scratch)
        if not behind:
            return edge
        _requeue(plan, edges, queues, edge, step)


@inlined
def _log(events: np.ndarray, count: int, kind: int, plan: Plan, edges: Edges, end: int) -> int:
    """An event's row: its kind, its end, the edge's log_odds, and both ends' awareness."""
    edge, row = end // 2, events[count]
    row[0], row[1], row[2] = kind, end, _log_odds(plan, edges, edge)
    row[3], row[4] = edges.aware[2 * edge], edges.aware[2 * edge + 1]
    return count + 1


@kernel
def rank_edges(
    test: Test,
    rules: Rules,
    plan: Plan,
    edges: Edges,
    queues: Queues,
    events: np.ndarray,
    deciding: np.ndarray,
    scratch: np.ndarray,
    done: np.ndarray,
) -> int:
    """Grows the graph, then deletes it weakest first. Returns the number of events that it wrote.

    `deciding` receives the more separating set of each edge's two ends, as it stood at its deletion.
    """
    size = step = count = 0
    recent, growing = scratch[3, :PROTECTED_STEPS], True
    for place in range(PROTECTED_STEPS):
        recent[place] = -1
    kind = ADD
    while not rules.stop[0]:
        # Each turn picks one event: an addition, then every third step the three repairs; at last, deletions.
        end = -1
        if kind == ADD or kind == SWAP_OUT:
            best = _best_absent(test, rules, plan, edges, queues, step, scratch)
            log_odds = queues.best_absent.keys[best] if best >= 0 else np.inf
            worst = front(queues.worst_present)
            if kind == SWAP_OUT and worst >= 0 and -queues.worst_present.keys[worst] > log_odds:
                end = 2 * worst
            if kind == ADD:
                # Past max_size, growth goes on while a link is more likely than not: the graph may be dense.
                growing = best >= 0 and log_odds <= plan.max_log_odds and (size < plan.max_size or log_odds < 0.0)
                growing = growing and count + size + 5 < len(events)
                step += 1 if growing else PROTECTED_STEPS
                for place in range(PROTECTED_STEPS):
                    if recent[place] >= 0 and (not growing or place == step % PROTECTED_STEPS):
                        _requeue(plan, edges, queues, recent[place], step)
                recent[step % PROTECTED_STEPS], end = best, 2 * best if growing else -1
        elif kind == DELETE:
            end = 2 * front(queues.worst_present)
            if end < 0:
                break
        else:
            end = front(queues.to_learn if kind == LEARN else queues.to_forget)

        if end >= 0:
            edge, removing = end // 2, kind == SWAP_OUT or kind == DELETE
            lead = _probability(plan, edges, end) - _probability(plan, edges, end ^ 1)
            if removing:
                count = _log(events, count, kind, plan, edges, end)
                weaker = edges.ends.sets[end + (edges.ends.values[end + 1] > edges.ends.values[end])]
                for place in range(len(weaker)):
                    deciding[edge, place] = weaker[place]
            if removing or kind == ADD:
                edges.added[edge] = ABSENT if removing else step
                size += -1 if removing else 1
                done[0] += 1
            for side in range(2 if removing or kind == ADD else 1):
                aware = (-lead if side else lead) + plan.omega >= 0.0 if kind == ADD else kind == LEARN
                _set_aware(test, rules, plan, edges, queues, end + side, aware, step, scratch)
            _requeue(plan, edges, queues, edge, step)
            if not removing:
                count = _log(events, count, kind, plan, edges, end)
        kind = DELETE if not growing else kind + 1 if step % 3 == 0 and kind < FORGET else ADD
    return count
