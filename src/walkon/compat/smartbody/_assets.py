"""Finds a script's files by name, as SmartBody does."""

import os
from itertools import islice
from pathlib import Path

from walkon.errors import InputError
from walkon.paths import named

MOST_FILES = 100_000  # under one asset path
MOTION_SUFFIXES = (".skm", ".bvh", ".amc", ".dae", ".fbx", ".glb")


class Assets:
    def __init__(self, home: Path) -> None:
        self.media = self._home = home
        self._folders: list[Path] = []
        self._files: dict[str, Path] = {}  # by name in lower case; the first that was found

    def set_media(self, folder: str) -> None:
        self.media = named(self._home, folder)

    def add(self, folder: str) -> None:
        """One that is absent is passed over, as scripts name many that they do not need."""
        self._folders.append(named(self.media, folder))

    def scan(self) -> None:
        while self._folders:
            folder = self._folders.pop(0)
            found = (Path(top, name) for top, _, names in os.walk(folder) for name in names)
            paths = sorted(islice(found, MOST_FILES + 1))
            if len(paths) > MOST_FILES:
                raise InputError(f"an asset path may hold at most {MOST_FILES:,} files", source=str(folder))
            for path in paths:
                self._files.setdefault(path.name.lower(), path)

    def file(self, name: str) -> Path | None:
        self.scan()
        near = (named(folder, name) for folder in (self.media, self._home))
        return self._files.get(name.lower()) or next((path for path in near if name and path.is_file()), None)

    def motion(self, name: str) -> Path | None:
        return next(filter(None, (self.file(name + suffix) for suffix in MOTION_SUFFIXES)), None)

    def names(self, *suffixes: str) -> list[Path]:
        self.scan()
        return [path for path in self._files.values() if path.suffix.lower() in suffixes]
