"""Long work reports how far it is. Nothing is shown unless a caller, such as the command line, listens."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias, TypeVar

_Item = TypeVar("_Item")

Listener: TypeAlias = Callable[[str, int, int], None]  # label, done, total

_listener: ContextVar[Listener | None] = ContextVar("progress_listener", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the progress of all work inside the block to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report(label: str, done: int, total: int) -> None:
    """Say how far the work called `label` is. Its total may change on the way."""
    if listener := _listener.get():
        listener(label, done, total)


def tracked(items: Iterable[_Item], label: str, total: int) -> Iterator[_Item]:
    """Yield the items, reporting after each."""
    report(label, 0, total)
    for done, item in enumerate(items, 1):
        yield item
        report(label, done, total)
