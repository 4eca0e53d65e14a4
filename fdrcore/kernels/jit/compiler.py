"""The decorator behind every compiled function."""

import hashlib
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from pickle import UnpicklingError
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

Function = TypeVar("Function", bound=Callable[..., Any])

_KERNELS = Path(__file__).parents[1]
_COMMON: dict[str, Any] = {"nogil": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
_DAMAGE = (EOFError, UnpicklingError, ValueError)  # what loading raises for a file that is empty, cut short or zeroed


class _Cache(FunctionCache):
    """Numba's own fails for good on a file that a crash or a full disk has damaged."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except _DAMAGE:
            self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # the next run compiles again
            super().save_overload(sig, data)


@cache
def _digest(path: Path) -> str:
    """A digest of a kernel file and of every kernel file that it imports, however indirectly."""
    source = path.read_text(encoding="utf-8")
    imported = re.findall(r"^from fdrcore\.kernels\.([\w.]+) import", source, flags=re.MULTILINE)
    parts = [source, *(_digest(_KERNELS.joinpath(*name.split(".")).with_suffix(".py")) for name in imported)]
    return hashlib.sha256("".join(parts).encode()).hexdigest()[:12]


def _compiler(**options: Any) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        # Numba's disk cache misses a change to a callee in another file. The digest renames the entry.
        function.__qualname__ += f"_{_digest(Path(function.__code__.co_filename))}"
        compiled = numba.njit(**(_COMMON | options))(function)
        compiled._cache = _Cache(function)
        return cast(Function, compiled)

    return decorate


def intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    """Numba's decorator. Its own annotation wrongly keeps the definition's first parameter, the typing context."""
    return numba.extending.intrinsic(definition)


def compile_for(compiler: Callable[..., Any], function: Callable[..., Any], variant: str, signature: Any) -> Any:
    """One signature of a generic function, cached under a name of its own: processes may race for a shared index."""
    copy = FunctionType(function.__code__, function.__globals__)
    copy.__qualname__ += f"_{variant}_{_digest(Path(function.__code__.co_filename))}"
    compile_now = partial(compiler, signature, _nrt=False, error_model="numpy")
    try:
        return compile_now(cache=True)(copy)
    except (*_DAMAGE, OSError):  # it compiles at once, before its cache could be exchanged for ours
        with suppress(OSError):
            _Cache(copy).flush()
        return compile_now(cache=False)(copy)


# Kernels allocate nothing: the caller supplies every array. Without Numba's reference counts (_nrt),
# passing a tuple of arrays costs no atomic operations, which threads would otherwise contend for.
kernel = _compiler(_nrt=False)

# For kernels that only other kernels call. They compile faster without an entry point for Python.
inner = _compiler(_nrt=False, no_cpython_wrapper=True)
INLINED: Any = {"_nrt": False, "no_cpython_wrapper": True, "forceinline": True, "error_model": "numpy"}
inlined = _compiler(**INLINED)

# Without reference counts a function may not return a view of an array, so its body is pasted into the caller.
pasted = _compiler(_nrt=False, inline="always")

# For sums whose order does not matter, so that the loop can use vector registers.
vectorised = _compiler(_nrt=False, fastmath={"reassoc", "contract"})
