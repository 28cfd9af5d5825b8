"""Runs many independent calls: here, on local processes, or on a Dask cluster. The results are the same on each."""

import pickle
import shutil
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent import futures
from contextlib import ExitStack, suppress
from importlib.metadata import version
from typing import Any, Self, TypeVar

from walkon.caches import cache_folder, fetched, keep
from walkon.errors import InputError, WalkonError
from walkon.progress import report

_Result = TypeVar("_Result")

MOST_JOBS = 256
_WORTH_PROCESSES = 10.0  # seconds of work left: a new process takes a few to import and to load its kernels
_CONNECTING, _WITHOUT_WORKERS = 10.0, 120.0  # seconds to wait
_KEPT = 30 * 86400.0  # seconds for which a sweep that was never finished can be resumed
_RESUMING = "Run the same command again to go on from here."
_one_at_a_time = threading.Lock()  # Calls share caches, and a Dask worker has several threads unless told otherwise.


class Executor:
    """Use it in a `with` block. A call takes no arguments and can be pickled, as a `partial` of a function can.

    `jobs` is the number of local processes. By default there is one for each core, once the work proves long.
    With a `key`, results are kept on disk until the block ends well, and a block with that key goes on from them.
    So the key must stand for all that decides which calls are made, in which order, and what they give.
    """

    def __init__(self, *, scheduler: str | None = None, jobs: int | None = None, key: str | None = None) -> None:
        if jobs is not None and not 1 <= jobs <= MOST_JOBS:
            raise InputError(f"jobs is {jobs}, and must be from 1 to {MOST_JOBS}")
        if jobs is not None and scheduler is not None:
            raise InputError("jobs counts local processes, so it cannot be given with a scheduler")
        self.resumed = 0  # calls whose results were found on disk
        self._scheduler, self._jobs = scheduler, jobs
        self._folder = cache_folder() / "sweeps" / key if key else None
        self._count, self._closing = 0, ExitStack()
        self._client: Any = None
        self._pool: futures.Executor | None = None

    def __enter__(self) -> Self:
        if self._scheduler is not None:
            self._client = self._closing.enter_context(_connected(self._scheduler))
            self._pool = self._client.get_executor(pure=False)
        for old in self._folder.parent.glob("*") if self._folder else ():
            with suppress(OSError):
                if time.time() - old.stat().st_mtime > _KEPT:
                    shutil.rmtree(old)
        return self

    def __exit__(self, error: object, *_: object) -> None:
        self._closing.close()
        if self._folder and error is None:
            shutil.rmtree(self._folder, ignore_errors=True)

    def run(self, label: str, calls: Sequence[Callable[[], _Result]]) -> list[_Result]:
        """The results, in the order of the calls. `label` names the work in its progress."""
        numbered = dict(enumerate(calls, self._count))
        self._count += len(calls)
        done = {number: kept[0] for number in numbered if (kept := self._kept(number))}
        self.resumed += len(done)
        report(label, len(done), len(calls))
        for number, result in self._results({key: call for key, call in numbered.items() if key not in done}):
            done[number] = result
            self._keep(number, result)
            report(label, len(done), len(calls))
        return [done[number] for number in numbered]

    def _results(self, calls: dict[int, Callable[[], _Result]]) -> Iterator[tuple[int, _Result]]:
        spent: list[float] = []
        while calls and not self._sharing(len(calls), spent):
            number, began = next(iter(calls)), time.monotonic()
            yield number, calls.pop(number)()
            spent.append(time.monotonic() - began)
        if self._pool is not None:
            yield from self._shared(self._pool, calls)

    def _sharing(self, left: int, spent: list[float]) -> bool:
        """The slowest call so far may have compiled kernels, and so says nothing of the rest."""
        if self._pool is None and left > 1 and self._jobs != 1:
            usual = (sum(spent) - max(spent)) / (len(spent) - 1) if len(spent) > 1 else 0.0
            if self._jobs or usual * left > _WORTH_PROCESSES:
                import loky

                if (count := self._jobs or loky.cpu_count()) > 1:
                    # Idle workers leave by themselves, so that none outlives a parent that is killed.
                    self._pool = pool = loky.ProcessPoolExecutor(count, timeout=30.0)
                    self._closing.callback(pool.shutdown, kill_workers=True)
        return self._pool is not None

    def _shared(self, pool: futures.Executor, calls: dict[int, Callable[[], Any]]) -> Iterator[tuple[int, Any]]:
        running: dict[futures.Future[bytes], int] = {}
        waiting, manned, release = list(calls)[::-1], time.monotonic(), version("walkon")
        while waiting or running:
            # Each call carries its own data, so only so many are held at once.
            while waiting and len(running) < 2 * MOST_JOBS:
                number = waiting.pop()
                running[pool.submit(_perform, pickle.dumps(calls[number]), release)] = number
            finished = futures.wait(running, 5.0, futures.FIRST_COMPLETED).done
            for future in finished:
                yield running.pop(future), _result_of(future)
            if finished or self._client is None or _has_workers(self._client):
                manned = time.monotonic()
            elif time.monotonic() - manned > _WITHOUT_WORKERS:
                raise WalkonError(
                    f"the scheduler at {self._scheduler} has had no worker for {_WITHOUT_WORKERS:g} s. "
                    f"Start one with: dask worker {self._scheduler}"
                )

    def _kept(self, number: int) -> tuple[Any] | None:
        found = fetched(self._folder / str(number)) if self._folder else None
        return None if found is None else (pickle.loads(found),)

    def _keep(self, number: int, result: object) -> None:
        if self._folder:
            keep(self._folder / str(number), pickle.dumps(result))


def _perform(call: bytes, release: str) -> bytes:
    if (own := version("walkon")) != release:
        raise WalkonError(f"a worker has walkon {own}, and this is {release}. Install the same version on both.")
    with _one_at_a_time:
        return pickle.dumps(pickle.loads(call)())


def _result_of(future: futures.Future[bytes]) -> Any:
    try:
        return pickle.loads(future.result())
    except futures.CancelledError:
        raise WalkonError(f"the scheduler stopped, or dropped the work. {_RESUMING}") from None
    except Exception as error:
        if isinstance(error, futures.BrokenExecutor) or type(error).__name__ == "KilledWorker":
            raise WalkonError(f"a worker process died, perhaps for lack of memory. {_RESUMING}") from None
        raise


def _has_workers(client: Any) -> bool:
    try:
        return bool(client.nthreads())
    except (OSError, AttributeError):  # A client that has lost its scheduler has None for it.
        raise WalkonError(f"the scheduler no longer answers. {_RESUMING}") from None


def _connected(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise WalkonError("a scheduler needs Dask. Install it with: pip install 'walkon[dask]'") from None
    example = "Start one with 'dask scheduler', and give the address that it prints, such as tcp://127.0.0.1:8786."
    if not address.strip():
        raise InputError(f"the scheduler's address is empty. {example}")
    try:
        return Client(address, timeout=_CONNECTING, set_as_default=False)  # type: ignore[no-untyped-call, unused-ignore]
    except (OSError, ValueError) as error:
        cause = "no Dask scheduler answers at" if isinstance(error, OSError) else "Dask cannot use the address"
        raise InputError(f"{cause} '{address}'. {example}") from None
