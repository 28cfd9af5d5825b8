"""The project's numba decorators, so that compile options live in one place."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self, TypeVar, cast

import numba
from numba.core.caching import UserProvidedCacheLocator
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import register_jitable

from walkon.caches import cache_folder, sealed, source_stamp

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Infinity stands for "never" in time tables, so the flags that assume finite numbers stay off.
_FAST_MATH = {"contract", "arcp", "nsz", "afn", "reassoc"}
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": _FAST_MATH}
_LONGEST_WAIT = 180.0  # seconds for another process, which may have been suspended


def routine(function: _Function) -> _Function:
    """For what only kernels call. It compiles faster than a kernel, and must not allocate."""
    return register_jitable(_nrt=False, forceinline=True, **_OPTIONS)(function)


def kernel(function: _Function) -> _Function:
    """Compile on first call, release the GIL, and cache the machine code on disk."""
    config: Any = numba.config
    users_choice = config.CACHE_LOCATOR_CLASSES
    config.CACHE_LOCATOR_CLASSES = f"{__name__}.{_BySources.__name__}"
    try:
        compiled: Any = numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
    finally:
        config.CACHE_LOCATOR_CLASSES = users_choice
    if compiled is not function:  # as it is under NUMBA_DISABLE_JIT
        compiled.compile = _guarded(compiled.compile, _folder_of(function), function.__name__)
    return cast(_Function, compiled)


def _guarded(compile_for: Callable[[Any], Any], folder: Path, name: str) -> Callable[[Any], Any]:
    """Of several processes that need a kernel, one compiles it and the others load that, if it is undamaged."""

    def in_turn(signature: Any) -> Any:
        from filelock import FileLock

        # numba's lock comes first in every thread, so that two cannot each hold what the other waits for.
        with global_compiler_lock, ExitStack() as held:
            with suppress(OSError, NotImplementedError):
                held.enter_context(FileLock(folder / f"{name}.lock", timeout=_LONGEST_WAIT, is_singleton=True))
            held.enter_context(sealed(folder / f"{name}.sum", f"*.{name}-*.nb[ic]"))
            try:
                return compile_for(signature)
            except OSError:  # It is compiled, and only the disk would not take it.
                return compile_for(signature)

    return in_turn


def _folder_of(function: Callable[..., Any]) -> Path:
    return cache_folder() / "kernels" / f"{function.__module__}-{source_stamp(function.__module__)}"


class _BySources(UserProvidedCacheLocator):
    """Files a kernel under a digest of all its sources, wherever walkon is installed.

    numba's own cache misses a change to a routine in another file, and compiles again for every virtual environment.
    """

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self._py_file = file
        self._lineno = function.__code__.co_firstlineno
        self._stamp = source_stamp(function.__module__)
        self._cache_path = str(_folder_of(function))

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> Self:
        return cls(function, file)

    def get_source_stamp(self) -> str:
        return self._stamp
