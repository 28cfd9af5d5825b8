"""Shares the people of a large scene between threads. Kernels release the GIL, and the result is the same."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import Any

_WORTH_A_THREAD = 1000  # rows


@cache
def thread_count() -> int:
    """`WALKON_THREADS`, or else one for each core that this process may use, up to 8."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    asked = os.environ.get("WALKON_THREADS", "")
    return min(max(int(asked), 1), 64) if asked.isdecimal() else min(cores, 8)


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """A forked process has none of its parent's threads."""
    return ThreadPoolExecutor(thread_name_prefix="walkon")


def in_parts(count: int, work: Callable[[slice], Any], least: int = _WORTH_A_THREAD) -> list[Any]:
    """What `work` gives for slices that together cover `count` rows, in order. It must write only to its own."""
    if (parts := min(thread_count(), count // least)) <= 1:
        return [work(slice(0, count))]
    first, *rest = (slice(count * part // parts, count * (part + 1) // parts) for part in range(parts))
    others = [_pool(os.getpid()).submit(work, part) for part in rest]
    try:
        own = work(first)
    finally:
        wait(others)
    return [own, *(other.result() for other in others)]


def by_rows(kernel: Callable[..., Any], *tables: Any, then: tuple[Any, ...] = ()) -> None:
    """Call a kernel whose first arguments have a row for each person."""
    if len(tables[0]) < 2 * _WORTH_A_THREAD:
        kernel(*tables, *then)
    else:
        in_parts(len(tables[0]), lambda part: kernel(*(table[part] for table in tables), *then))


def by_people(kernel: Callable[..., Any], people: int, *arguments: Any) -> None:
    """Call a kernel whose last two arguments are the first person to change and the one after the last."""
    in_parts(people, lambda part: kernel(*arguments, part.start, part.stop))
