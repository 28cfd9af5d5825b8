"""Shows on standard error how far long work is."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from numba.core import event

from walkon.cli.messages import say
from walkon.progress import Listener, listening

_SECONDS_BETWEEN_LINES = 10.0


@contextmanager
def showing_progress() -> Iterator[None]:
    """Bars on a terminal, and elsewhere a line now and then."""
    with event.install_listener("numba:compile", _CompilationNotice()):
        if sys.stderr.isatty():
            with _bars() as listener, listening(listener):
                yield
        else:
            with listening(SparseLines()):
                yield


class SparseLines:
    """A listener for logs, silent unless work is long."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._last = clock()

    def __call__(self, label: str, done: int, total: int) -> None:
        if 0 < done < total and self._clock() - self._last >= _SECONDS_BETWEEN_LINES:
            self._last = self._clock()
            say(f"{label}: {done / total:.0%}")


@contextmanager
def _bars() -> Iterator[Listener]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    tasks: dict[str, TaskID] = {}
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bars:

        def listener(label: str, done: int, total: int) -> None:
            if label not in tasks:
                tasks[label] = bars.add_task(label, total=total)
            bars.update(tasks[label], completed=done, total=total, visible=done < total)

        yield listener


class _CompilationNotice(event.Listener):
    """numba announces only what it does not find in its cache."""

    _said = False

    def on_start(self, _event: object) -> None:
        if not self._said:
            self._said = True
            say("Compiling kernels for this machine. Later runs will reuse them.")

    def on_end(self, _event: object) -> None:
        """The end of one kernel says nothing of how many are left."""
