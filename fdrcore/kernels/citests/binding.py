"""Turns the arrays of a test into a handle that any search can call."""

from collections.abc import Callable
from threading import Lock
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.core.registry import cpu_target
from numba.extending import overload

from fdrcore.kernels.citests.handles import Test, entry_signature, outcome, store_parts
from fdrcore.kernels.citests.linear_test import LinearTest, linear_outcome
from fdrcore.kernels.citests.oracle import Oracle, separated
from fdrcore.kernels.citests.outcome import Outcome
from fdrcore.kernels.citests.tables.table_test import TableTest, table_outcome
from fdrcore.kernels.jit.compiler import INLINED, compile_for


class MixedTest(NamedTuple):
    """Tables where every variable of a test is categorical, and the linear test elsewhere."""

    tables: Test
    linear: Test
    is_categorical: np.ndarray


class GivenPast(NamedTuple):
    """Another test, with the past of both ends added to every conditioning set."""

    test: Test
    pasts: np.ndarray  # of each variable, or -1
    members: np.ndarray  # scratch


Parts = TableTest | LinearTest | MixedTest | GivenPast | Oracle


def _mixed_outcome(
    test: MixedTest, x: int, y: int, z: np.ndarray, floor: float, ceiling: float, thorough: bool
) -> Outcome:
    categorical = test.is_categorical[x] and test.is_categorical[y]
    for variable in z:
        categorical &= test.is_categorical[variable]
    return outcome(test.tables if categorical else test.linear, x, y, z, floor, ceiling, thorough)


def _outcome_given_past(
    test: GivenPast, x: int, y: int, z: np.ndarray, floor: float, ceiling: float, thorough: bool
) -> Outcome:
    width, members, size = test.pasts.shape[1], test.members, 0
    for place in range(-2 * width, len(z)):
        variable = z[place] if place >= 0 else test.pasts[min(x, y) if place < -width else max(x, y), place % width]
        fresh = variable >= 0 and variable != x and variable != y and size < len(members)
        for earlier in range(size):
            fresh &= members[earlier] != variable
        if fresh:
            members[size] = variable
            size += 1
    return outcome(test.test, x, y, members[:size], floor, ceiling, thorough)


def _oracle_outcome(
    test: Oracle, x: int, y: int, z: np.ndarray, floor: float, ceiling: float, thorough: bool
) -> Outcome:
    if separated(test, x, y, z):
        return Outcome(0.0, 0.0, 1.0, 1e6, 0.0, 0.0, 1e6)
    return Outcome(-1e3, 2e3, 1.0, 1e6, 1.0, 0.0, 1e6)


_OUTCOMES: dict[type, Callable[..., Outcome]] = {
    TableTest: table_outcome,
    LinearTest: linear_outcome,
    MixedTest: _mixed_outcome,
    GivenPast: _outcome_given_past,
    Oracle: _oracle_outcome,
}


def _own_outcome(test: Parts, x: int, y: int, z: np.ndarray, floor: float, ceiling: float, thorough: bool) -> Outcome:
    return _OUTCOMES[type(test)](test, x, y, z, floor, ceiling, thorough)


@overload(_own_outcome, jit_options=INLINED, strict=False)
def _choose(test: Any, x: Any, y: Any, z: Any, floor: Any, ceiling: Any, thorough: Any) -> Callable[..., Outcome]:
    return _OUTCOMES[test.instance_class]


def _entry(test: Any, x: int, y: int, z: Any, floor: float, ceiling: float, thorough: int, out: Any) -> None:
    out[0] = _own_outcome(test[0], x, y, z[0], floor, ceiling, thorough != 0)


def _store(handle: Test, parts: Parts) -> None:
    store_parts(handle, parts)


class _Kind:
    def __init__(self, parts: Parts) -> None:
        layout, context, name = numba.typeof(parts), cpu_target.target_context, type(parts).__name__
        self.bytes = 8 + context.get_abi_sizeof(context.get_data_type(layout))
        self.entry = compile_for(numba.cfunc, _entry, name, entry_signature(layout))
        self.store = compile_for(numba.njit, _store, name, numba.void(numba.int64[::1], layout))


class _Memory(bytearray):
    """A handle's bytes, which keep alive the arrays that they point to."""

    parts: Parts


_kinds: dict[type, _Kind] = {}
_lock = Lock()


def bind(parts: Parts) -> Test:
    """Every array must be writeable and in C order."""
    if type(parts) not in _kinds:
        with _lock:
            _kinds[type(parts)] = _kinds.get(type(parts)) or _Kind(parts)
    kind = _kinds[type(parts)]
    memory = _Memory(kind.bytes)
    memory.parts = parts
    handle = np.frombuffer(memory, np.int64)
    handle[0] = kind.entry.address
    kind.store(handle, parts)
    return handle
