"""The files that a client may name: those in the scene's folder, and those that a host has sent."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from walkon.errors import InputError, suggest
from walkon.formats import reading
from walkon.formats.places import reading as places
from walkon.outputs import whole_file
from walkon.paths import inside
from walkon.server.limits import MOST_UPLOADED_BYTES, MOST_UPLOADS, Refused

SCRIPT = "live.bml"  # as which a script that is sent is read, so that it names files in the folder and no others
# No YAML, which could name any file.
_SUFFIXES = (*reading.SUFFIXES, *places.SUFFIXES, ".bin", ".png", ".jpg", ".jpeg")
_PLAIN_NAME = re.compile(r"[^\x00-\x1f/\\:.][^\x00-\x1f/\\:]{0,99}")


class Files:
    """What is sent lasts as long as the server, in a folder of its own."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._scratch = tempfile.TemporaryDirectory(prefix="walkon-uploads-")
        self._sizes: dict[str, int] = {}

    def find(self, name: str) -> Path:
        if name in self._sizes:
            return Path(self._scratch.name, name)
        try:
            return inside(self.folder, name)
        except InputError:
            raise Refused(403, f"'{name[:200]}' is outside the scene's folder, so it is not read.") from None

    def keep(self, name: str, pieces: Sequence[bytes]) -> None:
        if not _PLAIN_NAME.fullmatch(name):
            raise Refused(403, f"'{name[:200]}' is no plain name of a file, of up to 100 characters with no folder.")
        if (suffix := Path(name).suffix.lower()) not in _SUFFIXES:
            raise InputError(f"'{name}' is no body, motion, plan or picture. {suggest(suffix, _SUFFIXES)}")
        sizes = self._sizes | {name: sum(map(len, pieces))}
        if len(sizes) > MOST_UPLOADS or sum(sizes.values()) > MOST_UPLOADED_BYTES:
            raise Refused(413, f"a world keeps {MOST_UPLOADS} files, of {MOST_UPLOADED_BYTES // 2**20:,} MB in all.")
        with whole_file(Path(self._scratch.name, name)) as draft, draft.open("wb") as file:
            file.writelines(pieces)
        self._sizes = sizes

    def unplaced(self, text: str) -> str:
        """A message with no folder of this machine in it."""
        for folder in (Path(self._scratch.name), self.folder.resolve()):
            text = text.replace(f"{folder}/", "").replace(f"{folder}\\", "")
        return text
