"""Files that are written whole or not at all."""

import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import product
from pathlib import Path

from walkon.errors import InputError, WalkonError

_OPEN_FILES = Path("/proc/self/fd")
_ON_WINDOWS = re.compile(r"[A-Za-z]:\\")
_spared: list[set[Path]] = []  # the files that were read, for each `sparing_inputs` that is open


@contextmanager
def sparing_inputs() -> Iterator[None]:
    """Meanwhile no file that has been read is replaced, however late or indirectly it was named."""
    _spared.append(set())
    try:
        yield
    finally:
        _spared.pop()


def note_input(path: str | os.PathLike[str]) -> None:
    for read in _spared:
        read.add(Path(path).absolute())


def keep_inputs(outputs: Iterable[Path], inputs: Iterable[Path | None] = ()) -> None:
    """Raise InputError if an output is one of these, which are yet to be read, or one that is being spared."""
    known = [*filter(None, inputs), *(path for read in _spared for path in tuple(read))]
    for output, each in product(outputs, known):
        with suppress(OSError):
            if output.samefile(each):
                raise InputError("this is an input, and would be overwritten; name another", source=str(output))


def check_writable(path: Path) -> None:
    """Raise InputError unless a file can be put at `path`. Missing folders are no obstacle, and none is made."""
    try:
        obstacle = _obstacle(_destination(path))
    except (OSError, ValueError) as error:
        obstacle = _reason(error)
    if obstacle:
        raise InputError(f"cannot be written: {obstacle}", source=str(path))
    keep_inputs([path])


@contextmanager
def staged(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """Yield an empty draft for each path, and move them all into place if the block ends well.

    If it does not, the drafts go, with the folders that were made for them, and older files stay as they were.
    """
    with ExitStack() as held, ExitStack() as undo:
        drafts = []
        for path in paths:
            with explaining(path):
                _make_folders(path, undo)
                drafts.append(_nameless(_destination(path).parent, held) or _hidden(path, undo))
        yield drafts
        keep_inputs(paths)
        finished = []
        for draft, path in zip(drafts, paths, strict=True):
            with explaining(path):
                finished.append(_linked(draft, path, undo) if draft.parent == _OPEN_FILES else draft)
        for draft, path in zip(finished, paths, strict=True):
            with explaining(path):
                destination = _destination(path)
                with suppress(OSError):  # There is no older file, or the disk has no permissions.
                    shutil.copymode(destination, draft)
                draft.replace(destination)
        undo.pop_all()


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """`staged` for one file."""
    with staged([path]) as (draft,), explaining(path):
        yield draft


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    """Turn a refusal by the system, such as a full disk, into an error that names the file that was asked for."""
    try:
        yield
    except OSError as error:
        raise WalkonError(f"{path}: cannot be written: {_reason(error)}") from error


def _destination(path: Path) -> Path:
    """A link is written through, not replaced."""
    return Path(os.path.realpath(path))


def _obstacle(destination: Path) -> str | None:
    if _ON_WINDOWS.match(destination.name):
        return "it is a path of Windows, and this is another system"
    if destination.is_dir():
        return "it is a folder"
    if destination.exists() and not destination.is_file():
        return "it is not an ordinary file"
    if destination.exists() and not os.access(destination, os.W_OK):
        return "it is read-only"
    folder = next(parent for parent in destination.parents if parent.exists())
    if not folder.is_dir():
        return f"{folder} is not a folder"
    # Only trying tells: permission bits say nothing of quotas, access lists and virtual file systems.
    trial = _draft_name(folder)
    try:
        trial.touch(exist_ok=False)
    except OSError as error:
        return f"no file can be made in {folder} ({_reason(error)})"
    trial.unlink()
    return None


def _make_folders(path: Path, undo: ExitStack) -> None:
    for folder in reversed(_destination(path).parents):
        if not folder.exists():
            undo.callback(_discard, folder)
            folder.mkdir(exist_ok=True)


def _nameless(folder: Path, held: ExitStack) -> Path | None:
    """Linux has files that are in no folder until they are linked to one, so that even a kill leaves nothing."""
    if not hasattr(os, "O_TMPFILE") or not _OPEN_FILES.is_dir():
        return None
    try:
        handle = os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666)
    except OSError:
        return None
    held.callback(os.close, handle)
    return _OPEN_FILES / str(handle)


def _hidden(path: Path, undo: ExitStack) -> Path:
    draft = _draft_name(_destination(path).parent)
    undo.callback(_discard, draft)
    draft.touch(exist_ok=False)  # Unlike tempfile, this gives the permissions of the user's umask.
    return draft


def _linked(draft: Path, path: Path, undo: ExitStack) -> Path:
    """A link cannot replace a file, so it takes a name of its own first."""
    linked = _draft_name(_destination(path).parent)
    undo.callback(_discard, linked)
    try:
        os.link(draft, linked, src_dir_fd=int(draft.name))  # Only with a descriptor does Python follow /proc's link.
    except OSError:
        shutil.copyfile(draft, linked)
    return linked


def _draft_name(folder: Path) -> Path:
    return folder / f".walkon-{secrets.token_hex(6)}"


def _discard(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir():
            path.rmdir()
        else:
            path.unlink()


def _reason(error: Exception) -> str:
    reason = getattr(error, "strerror", None) or str(error)
    return reason[:1].lower() + reason[1:]
