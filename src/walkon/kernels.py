"""The project's numba decorators, so that compile options live in one place."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

from walkon.caches import cache_folder, source_stamp

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Infinity stands for "never" in time tables, so the flags that assume finite numbers stay off.
_FAST_MATH = {"contract", "arcp", "nsz", "afn", "reassoc"}
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": _FAST_MATH}


def routine(function: _Function) -> _Function:
    """For what only kernels call. It compiles faster than a kernel, and must not allocate."""
    return register_jitable(_nrt=False, forceinline=True, **_OPTIONS)(function)


def kernel(function: _Function) -> _Function:
    """Compile on first call, release the GIL, and cache the machine code on disk."""
    # numba's own cache misses a change to a kernel in another file, so the folder is named for all the sources.
    module = function.__module__
    config: Any = numba.config
    users_folder = config.CACHE_DIR
    config.CACHE_DIR = str(cache_folder() / "kernels" / source_stamp(module))
    try:
        compile_lazily = numba.njit(cache=True, nogil=True, **_OPTIONS)
        return cast(_Function, compile_lazily(function))
    finally:
        config.CACHE_DIR = users_folder
