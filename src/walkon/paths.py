"""Finds the files that a file names, as its author's computer would: in any letter case, and with either slash."""

import os
import re
from pathlib import Path

from walkon.errors import InputError
from walkon.text import folded

_REMOTE = re.compile(r"//|[a-zA-Z][\w+.-]+://")


def named(folder: Path, name: str | os.PathLike[str]) -> Path:
    """The path, which may not exist and may lie anywhere on this machine. For walkon's own files, which users write."""
    spelt = os.fspath(name).replace("\\", "/")
    if isinstance(name, str) and _REMOTE.match(spelt):
        raise InputError(f"'{name[:200]}' is on the network, and walkon fetches nothing. Name a copy on this machine.")
    if os.path.exists(path := folder / spelt):  # noqa: PTH110 - it bears any name
        return path
    found = folder
    for step in Path(spelt).parts:
        if not os.path.exists(found / step):  # noqa: PTH110
            try:
                step = min(each.name for each in found.iterdir() if folded(each.name) == folded(step))
            except (OSError, ValueError):
                return path
        found /= step
    return found


def inside(folder: Path, name: str, whose: str = "file") -> Path:
    """The same, but in or below the folder. For scripts and models, which come from anywhere."""
    if _REMOTE.match(name.replace("\\", "/")) or not lies_in(folder, path := named(folder, name)):
        raise InputError(f"'{name[:200]}' is outside the {whose}'s folder, so it is not read.")
    return path


def lies_in(folder: Path, path: Path) -> bool:
    """Links are followed."""
    try:
        return path.resolve().is_relative_to(folder.resolve())
    except (OSError, RuntimeError, ValueError):
        return False
