"""The few operations that Numba does not offer, written in LLVM's portable vector form.

A bit set is a row of uint64 whose length is a multiple of BLOCK. LLVM lowers each block to the
widest instructions that the processor has.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from fdrcore.kernels.jit.compiler import intrinsic

BLOCK = 8

_WORD = ir.IntType(64)
_WORDS = ir.VectorType(_WORD, BLOCK)
_BYTES = ir.VectorType(ir.IntType(8), 64)


def _start(context: Any, builder: Any, array_type: Any, value: Any, element: Any) -> tuple[Any, Any]:
    array = context.make_array(array_type)(context, builder, value)
    return builder.bitcast(array.data, element.as_pointer()), builder.extract_value(array.shape, 0)


def _call(builder: Any, name: str, result: Any, argument: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), [argument])


def _intersect_and_count(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    sets = [_start(context, builder, *pair, _WORDS) for pair in zip(signature.args, arguments, strict=True)]
    total = cgutils.alloca_once(builder, _WORDS)
    builder.store(ir.Constant(_WORDS, None), total)
    with cgutils.for_range(builder, builder.udiv(sets[0][1], _WORD(BLOCK))) as loop:
        first, second, *out = (builder.gep(start, [loop.index]) for start, _ in sets)
        common = builder.and_(builder.load(first, align=8), builder.load(second, align=8))
        if out:
            builder.store(common, out[0], align=8)
        builder.store(builder.add(builder.load(total), _call(builder, "llvm.ctpop.v8i64", _WORDS, common)), total)
    return _call(builder, "llvm.vector.reduce.add.v8i64", _WORD, builder.load(total))


@intrinsic
def count_common(_: Any, first: Any, second: Any) -> tuple[Any, Callable[..., Any]]:
    """The size of the intersection of two bit sets."""
    return types.int64(first, second), _intersect_and_count


@intrinsic
def intersect(_: Any, first: Any, second: Any, out: Any) -> tuple[Any, Callable[..., Any]]:
    """Writes the intersection of two bit sets to `out`, and returns its size."""
    return types.int64(first, second, out), _intersect_and_count


@intrinsic
def matching_bits(_: Any, codes: Any, word: Any, level: Any) -> tuple[Any, Callable[..., Any]]:
    """One bit for each of the 64 codes from position 64 * word: whether it equals `level`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        start, _ = _start(context, builder, signature.args[0], arguments[0], _BYTES)
        values = builder.load(builder.gep(start, [arguments[1]]), align=1)
        lane = builder.insert_element(ir.Constant(_BYTES, None), arguments[2], ir.IntType(32)(0))
        wanted = builder.shuffle_vector(lane, lane, ir.Constant(ir.VectorType(ir.IntType(32), 64), None))
        return builder.bitcast(builder.icmp_unsigned("==", values, wanted), _WORD)

    return types.uint64(codes, types.int64, types.uint8), generate


@intrinsic
def take_ticket(_: Any, counter: Any) -> tuple[Any, Callable[..., Any]]:
    """Atomically returns counter[0] and raises it by one, so that threads share a queue."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        start, _ = _start(context, builder, signature.args[0], arguments[0], _WORD)
        return builder.atomic_rmw("add", start, _WORD(1), "monotonic")

    return types.int64(counter), generate
