"""Where walkon keeps what it can work out again: compiled kernels and solved gait cycles."""

import atexit
import hashlib
import os
import re
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

_PACKAGE = Path(__file__).parent
_IMPORT = re.compile(r"^from (walkon[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def cache_folder() -> Path:
    """`WALKON_CACHE`, else the user's cache folder, else a folder that lasts as long as this process."""
    folder = Path(os.environ.get("WALKON_CACHE") or user_cache_path("walkon", appauthor=False))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        folder = Path(tempfile.mkdtemp(prefix="walkon-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


@cache
def source_stamp(module: str) -> str:
    """A digest of a walkon module and all that it imports from walkon, to key what is derived from them."""
    reached, waiting = {module}, [module]
    while waiting:
        fresh = _imports(waiting.pop()) - reached
        reached |= fresh
        waiting += fresh
    return hashlib.sha256("".join(_source(name) for name in sorted(reached)).encode()).hexdigest()[:16]


@cache
def _source(module: str) -> str:
    path = _PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")
    return path.read_text(encoding="utf-8") if path.is_file() else ""


@cache
def _imports(module: str) -> frozenset[str]:
    found = set()
    for origin, names in _IMPORT.findall(_source(module)):
        found.add(origin)
        if not _source(origin):  # A package: the names are its modules.
            found.update(f"{origin}.{name}" for name in re.findall(r"\w+", names))
    return frozenset(found)


def keep(path: Path, data: bytes) -> None:
    """With a checksum. If the disk will not take it, the next run merely makes it again."""
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.write_bytes(hashlib.sha256(data).digest() + data)


def fetched(path: Path) -> bytes | None:
    """What `keep` kept, or None if it is absent, damaged or still being written."""
    try:
        found = path.read_bytes()
    except OSError:
        return None
    return found[32:] if hashlib.sha256(found[32:]).digest() == found[:32] else None


def kept(name: str, make: Callable[[], bytes], most: int = 400) -> bytes:
    """From the disk if it is there whole. Of those whose names begin with one word, the `most` last used stay."""
    if (data := fetched(path := cache_folder() / f"{name}.bin")) is None:
        keep(path, data := make())
        with suppress(OSError):
            for old in sorted(path.parent.glob(f"{name.partition('-')[0]}-*.bin"), key=os.path.getatime)[:-most]:
                old.unlink()
    return data


@contextmanager
def sealed(seal: Path, pattern: str) -> Iterator[None]:
    """For files beside `seal` that a library reads unchecked: delete them if they are not as it left them."""

    def checksums() -> bytes:
        files = sorted(seal.parent.glob(pattern))
        return b"".join(b"%08x\n" % zlib.crc32(file.read_bytes()) for file in files)

    def states() -> set[tuple[Path, int]]:
        return {(file, file.stat().st_mtime_ns) for file in seal.parent.glob(pattern)}

    before = None
    with suppress(OSError):
        if not seal.is_file() or seal.read_bytes() != checksums():
            for file in seal.parent.glob(pattern):
                file.unlink()
        before = states()
    yield
    with suppress(OSError):
        if states() != before:
            seal.write_bytes(checksums())
