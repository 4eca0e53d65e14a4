"""Calling a test of independence by its address, so that a search is compiled once for every kind of test.

Numba copies each callee into its caller and optimises it again, which for a large test under a deep search takes
minutes. A handle is an array of int64: the address of a compiled test, then the test's NamedTuple as Numba lays it out.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from fdrcore.kernels.citests.outcome import Outcome
from fdrcore.kernels.jit.compiler import intrinsic

Test = np.ndarray

OUTCOME = types.NamedUniTuple(types.float64, len(Outcome._fields), Outcome)
MEMBERS = types.int64[::1]


def entry_signature(layout: types.Type) -> Any:
    """The test, x, y, z, floor, ceiling, thorough, and where the Outcome goes."""
    whole, real, pointer = types.int64, types.float64, types.CPointer
    return types.void(pointer(layout), whole, whole, pointer(MEMBERS), real, real, whole, pointer(OUTCOME))


def _after_address(context: Any, builder: Any, handle_type: Any, handle: Any) -> tuple[Any, Any]:
    start = context.make_array(handle_type)(context, builder, handle).data
    return start, builder.gep(start, [ir.IntType(64)(1)])


@intrinsic
def store_parts(_: Any, handle: Any, parts: Any) -> tuple[Any, Callable[..., Any]]:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        _, rest = _after_address(context, builder, handle, arguments[0])
        context.pack_value(
            builder, parts, arguments[1], builder.bitcast(rest, context.get_data_type(parts).as_pointer())
        )

    return types.void(handle, parts), generate


@intrinsic
def outcome(
    _: Any, test: Any, x: Any, y: Any, z: Any, floor: Any, ceiling: Any, thorough: Any
) -> tuple[Any, Callable[..., Any]]:
    """The p-value is exact only in (floor, ceiling]. A thorough test is slower and assumes less."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        handle, x, y, members, *options = arguments
        start, parts = _after_address(context, builder, test, handle)
        result = cgutils.alloca_once(builder, context.get_value_type(OUTCOME))
        values = [parts, x, y, cgutils.alloca_once_value(builder, members), *options, result]
        entry = ir.FunctionType(ir.VoidType(), [value.type for value in values])
        builder.call(builder.inttoptr(builder.load(start), entry.as_pointer()), values)
        return builder.load(result)

    return OUTCOME(test, types.int64, types.int64, MEMBERS, types.float64, types.float64, types.int64), generate
