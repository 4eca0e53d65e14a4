"""D-separation in a known DAG, in the form of a test that is never wrong."""

from typing import NamedTuple

import numpy as np

from fdrcore.kernels.jit.compiler import kernel

_GIVEN, _FROM_CHILD, _FROM_PARENT = 1, 2, 4


class Oracle(NamedTuple):
    starts: np.ndarray  # the parents of v are relatives[starts[2v]:starts[2v + 1]], and its children follow
    relatives: np.ndarray
    marks: np.ndarray  # scratch: one for each variable
    stack: np.ndarray  # scratch: two for each variable


@kernel
def separated(oracle: Oracle, x: int, y: int, z: np.ndarray) -> bool:
    """Shachter's Bayes ball: it passes through free nodes, and bounces back up from given ones."""
    starts, marks, stack = oracle.starts, oracle.marks, oracle.stack
    for node in range(len(marks)):
        marks[node] = 0
    for node in z:
        marks[node] = _GIVEN
    marks[x] |= _FROM_CHILD
    stack[0], height = 2 * x, 1
    while height:
        height -= 1
        node, from_parent = stack[height] // 2, stack[height] % 2 == 1
        if node == y:
            return False
        given = marks[node] & _GIVEN != 0
        for downwards in range(2):
            if not given if downwards else given == from_parent:
                arrival = _FROM_PARENT if downwards else _FROM_CHILD
                for relative in oracle.relatives[starts[2 * node + downwards] : starts[2 * node + downwards + 1]]:
                    if not marks[relative] & arrival:
                        marks[relative] |= arrival
                        stack[height] = 2 * relative + downwards
                        height += 1
    return True
