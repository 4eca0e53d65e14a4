"""A priority queue over fixed items whose keys change: the least key, with ties to the first item."""

from typing import NamedTuple

import numpy as np

from fdrcore.kernels.jit.compiler import inlined, inner


class Tournament(NamedTuple):
    keys: np.ndarray  # infinity for an item that is not in the queue
    winners: np.ndarray  # a binary tree whose leaves, from len(keys) on, are the items


def new_tournament(keys: np.ndarray) -> Tournament:
    size = 1 << max(len(keys) - 1, 1).bit_length()
    padded = np.concatenate([keys, np.full(size - len(keys), np.inf)])
    levels = [np.arange(size)]
    while len(levels[0]) > 1:
        left, right = levels[0][::2], levels[0][1::2]
        levels.insert(0, np.where(padded[right] < padded[left], right, left))
    return Tournament(padded, np.concatenate([[0], *levels]))


@inner
def set_key(queue: Tournament, item: int, key: float) -> None:
    keys, winners = queue
    if keys[item] != key:
        keys[item] = key
        node = (len(keys) + item) // 2
        while node:
            left, right = winners[2 * node], winners[2 * node + 1]
            winners[node] = right if keys[right] < keys[left] else left
            node //= 2


@inlined
def front(queue: Tournament) -> int:
    """The item with the least key, or -1 if the queue is empty."""
    return queue.winners[1] if queue.keys[queue.winners[1]] < np.inf else -1
