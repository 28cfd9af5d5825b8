"""Reads STL, as text or binary."""

from pathlib import Path

import numpy as np

from walkon.arrays import Floats
from walkon.errors import InputError
from walkon.formats.meshes.plain import MOST_BYTES, MOST_FACES, clay_surface, plain_figure
from walkon.formats.scenegraph.model import sound, within
from walkon.formats.tokens import naming, number_in
from walkon.motion.figure import Figure
from walkon.text import decode, read_bytes

_HEADER = 84
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def read_stl(path: Path) -> Figure:
    with naming(path):
        data = read_bytes(path, MOST_BYTES)
        corners = sound(_corners(data), "the mesh")
        points, index = np.unique(corners + 0.0, axis=0, return_inverse=True)
        surface = clay_surface(path.stem, points, np.full(len(corners) // 3, 3), index.ravel())
        return plain_figure(path, "STL", [surface], len(points), [])


def _corners(data: bytes) -> Floats:
    count = int.from_bytes(data[_HEADER - 4 : _HEADER], "little")
    size = _HEADER + count * _FACET.itemsize
    # Binary files may begin with "solid" too, so their length is the surer sign.
    head = data[:1024].replace(b"\0", b"").lower()
    if size != len(data) and b"solid" in head and (b"facet" in head or b"endsolid" in head):
        return _from_text(decode(data))
    if size > len(data):
        raise InputError(f"the file is cut short, or is no STL: {count:,} triangles need {size:,} bytes")
    within(count, MOST_FACES, "triangles")
    with np.errstate(invalid="ignore"):
        return np.frombuffer(data, _FACET, count, _HEADER)["corners"].reshape(-1, 3).astype(np.float64)


def _from_text(text: str) -> Floats:
    corners, closed, line = [], False, 1
    for line, written in enumerate(text.lower().split("\n"), 1):
        key, *words = written.split() or [""]
        closed = key == "endsolid" if key else closed
        if key == "vertex":
            if len(words) != 3:
                raise InputError(f"a vertex needs 3 numbers, and this has {len(words)}", line=line)
            corners.append([number_in(word, "a number of a vertex", line) for word in words])
        elif key == "endloop" and len(corners) % 3:
            raise InputError("a facet must have three vertices", line=line)
    if len(corners) % 3 or not closed:
        raise InputError("the file is cut short: it does not end with 'endsolid'", line=line)
    return np.array(corners).reshape(-1, 3)
