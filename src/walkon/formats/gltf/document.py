"""The bookkeeping of a glTF 2.0 file: numbered objects, accessors into one buffer, and the GLB container."""

import hashlib
import json
import struct
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from walkon.arrays import Floats, Ints

Json: TypeAlias = dict[str, Any]

VERTEX_DATA, INDEX_DATA = 34962, 34963
CLAMP, REPEAT = 33071, 10497

_COMPONENT_TYPES = {"uint8": 5121, "uint16": 5123, "uint32": 5125, "float32": 5126}
_ELEMENT_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Document:
    """A glTF file in the making. Equal arrays are stored once, so people share what they have in common."""

    def __init__(self) -> None:
        self._json: Json = {"asset": {"version": "2.0", "generator": "walkon", "extras": {"walkon": 1}}, "scene": 0}
        self._buffer = bytearray()
        self._views: dict[tuple[bytes, int | None, tuple[int, ...], str], int] = {}
        self._shared: dict[tuple[str, str], int] = {}
        self.made: dict[object, int] = {}  # for callers to note what they have added

    def add(self, kind: str, item: Json) -> int:
        """Append to a top-level list, such as "nodes", and return the index. The item may still be changed."""
        items = self._json.setdefault(kind, [])
        items.append(item)
        return len(items) - 1

    def share(self, kind: str, item: Json) -> int:
        """Like `add`, but an equal item that was shared before serves again."""
        key = kind, json.dumps(item)
        if key not in self._shared:
            self._shared[key] = self.add(kind, item)
        return self._shared[key]

    def accessor(self, values: NDArray[Any], target: int | None = None, *, bounds: bool = False) -> int:
        """Store an array (elements,) or (elements, components) of a type that glTF has."""
        rows = values.reshape(len(values), -1)
        accessor = {"bufferView": self._view(rows, target), **_layout(rows, len(rows))}
        return self.share("accessors", accessor | _bounds(rows) if bounds else accessor)

    def sparse_accessor(self, count: int, indices: Ints, values: Floats) -> int:
        """Store `count` vectors that are zero but for `values` (moved, 3) at increasing `indices` (moved,)."""
        rows = values.astype(np.float32)
        with_zero = rows if len(rows) == count else np.vstack([rows, np.zeros((1, 3), np.float32)])
        accessor = _layout(rows, count) | _bounds(with_zero)
        if len(rows):
            places = as_indices(indices, count)
            accessor["sparse"] = {
                "count": len(rows),
                "indices": {"bufferView": self._view(places), "componentType": _COMPONENT_TYPES[places.dtype.name]},
                "values": {"bufferView": self._view(rows)},
            }
        return self.share("accessors", accessor)

    def blob(self, data: bytes) -> int:
        """Store a file, such as a picture, and return its buffer view."""
        return self._view(np.frombuffer(data, np.uint8))

    def to_glb(self) -> bytes:
        whole = self._json | {"buffers": [{"byteLength": len(self._buffer)}]}
        text = json.dumps(whole, separators=(",", ":"), allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        chunks = [struct.pack("<I4s", len(text), b"JSON"), text, struct.pack("<I4s", len(self._buffer), b"BIN\0")]
        size = 12 + sum(map(len, chunks)) + len(self._buffer)
        return b"".join([struct.pack("<4sII", b"glTF", 2, size), *chunks, self._buffer])

    def _view(self, values: NDArray[Any], target: int | None = None) -> int:
        data = values.astype(values.dtype.newbyteorder("<"), copy=False).tobytes()
        key = hashlib.sha256(data).digest(), target, values.shape, values.dtype.name
        if key not in self._views:
            view = {"buffer": 0, "byteOffset": len(self._buffer), "byteLength": len(data)}
            if target:
                view["target"] = target
            if target == VERTEX_DATA:  # glTF asks for a stride once two accessors read one view.
                view["byteStride"] = len(data) // len(values)
            self._views[key] = self.add("bufferViews", view)
            self._buffer += data + bytes(-len(data) % 4)
        return self._views[key]


def as_indices(indices: Ints, count: int) -> Ints:
    """Indices into `count` things, flat, in the smaller type that holds them. The largest value of each is reserved."""
    return indices.ravel().astype(np.uint16 if count < 0xFFFF else np.uint32)


def _layout(rows: NDArray[Any], count: int) -> Json:
    return {"componentType": _COMPONENT_TYPES[rows.dtype.name], "type": _ELEMENT_TYPES[rows.shape[1]], "count": count}


def _bounds(rows: NDArray[Any]) -> Json:
    return {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
