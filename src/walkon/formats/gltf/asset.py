"""A glTF file's JSON and buffers, with every index and length checked."""

import base64
import json
import struct
from pathlib import Path
from typing import Any
from urllib.parse import unquote, unquote_to_bytes

import numpy as np
from numpy.typing import NDArray

from walkon.arrays import Floats, Ints
from walkon.errors import InputError
from walkon.formats.gltf.compression import MESHOPT, unpack_view
from walkon.formats.gltf.document import Json
from walkon.formats.scenegraph.model import MOST_BYTES, label, reading, sound
from walkon.formats.scenegraph.pictures import beside
from walkon.text import decode, read_bytes

MOST_NUMBERS = 400_000_000  # read from all accessors together
COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}
_MOST_IMPLIED = 16_000_000  # numbers in an accessor that has no data of its own
# Of the extensions that a file may require, these are read, or change nothing that walkon keeps.
_KNOWN = ("KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_", "KHR_mesh_quantization", "KHR_draco_", "VRM")


class Asset:
    def __init__(self, path: Path) -> None:
        self.path = path
        text, self._chunk = _split(read_bytes(path, MOST_BYTES))
        self.json = _parse(text)
        self._buffers: dict[int, memoryview] = {}
        self._unpacked: dict[int, memoryview] = {}
        self._numbers = 0
        with reading("the file's header"):
            if not (version := str(self.json["asset"]["version"])).startswith("2"):
                raise InputError(f"this is glTF {version[:10]}; walkon reads glTF 2")
            for name in self.json.get("extensionsRequired", ()):
                if not name.startswith((*_KNOWN, *MESHOPT)):
                    raise InputError(f"the file requires the extension {name[:60]}, which walkon does not read")

    def all(self, kind: str) -> list[Json]:
        items = self.json.get(kind, [])
        if not isinstance(items, list):
            raise InputError(f"'{kind}' is not a list")
        return items

    def item(self, kind: str, index: object, user: str) -> Json:
        """One of a top-level list, such as "nodes", which `user` refers to."""
        items = self.all(kind)
        if type(index) is not int or not 0 <= index < len(items):
            raise InputError(f"{user} refers to {kind}[{str(index)[:20]}], but the file has {len(items)} {kind}")
        if not isinstance(items[index], dict):
            raise InputError(f"{kind}[{index}] is damaged: it is not an object")
        return items[index]

    def linked(self, uri: str) -> bytes:
        if uri[:5].lower() != "data:":
            try:
                return read_bytes(beside(self.path, unquote(uri)), MOST_BYTES)
            except InputError:
                return read_bytes(beside(self.path, uri), MOST_BYTES)  # Not every exporter escapes a % in a name.
        header, _, payload = uri.partition(",")
        return base64.b64decode(unquote(payload) + "==") if header.endswith("base64") else unquote_to_bytes(payload)

    def view(self, index: int, user: str) -> memoryview:
        view, what = self.item("bufferViews", index, user), f"buffer view {index}"
        with reading(what):
            packed = next((found for name in MESHOPT if (found := view.get("extensions", {}).get(name))), None)
            if packed is None:
                return self._range(view, what)
            if index not in self._unpacked:
                self._spend(whole(packed["count"]) * whole(packed["byteStride"]), what)
                self._unpacked[index] = unpack_view(self._range(packed, what), packed, what)
            return self._unpacked[index]

    def floats(self, index: int, user: str, *widths: int, stored: NDArray[Any] | None = None) -> Floats:
        """An accessor as (count, width). `stored` stands in for its data."""
        values = self._values(index, user, widths) if stored is None else stored
        if values.dtype.kind != "f" and self.item("accessors", index, user).get("normalized"):
            return np.asarray(np.maximum(values / np.iinfo(values.dtype).max, -1.0))
        with np.errstate(invalid="ignore"):
            return sound(values.astype(np.float64), f"accessor {index}, of {user},")

    def integers(self, index: int, user: str, width: int) -> Ints:
        values = self._values(index, user, (width,))
        if values.dtype.kind == "f" and not ((np.abs(values) < 2**31).all() and (values == values.round()).all()):
            raise InputError(f"accessor {index}, of {user}, must hold whole numbers")
        return values.astype(np.int64)

    def _values(self, index: int, user: str, widths: tuple[int, ...]) -> NDArray[Any]:
        accessor, what = self.item("accessors", index, user), f"accessor {index}"
        with reading(what):
            kind, width = np.dtype(COMPONENTS[accessor["componentType"]]), _WIDTHS[accessor["type"]]
            if width not in widths:
                raise InputError(f"{what} is a {accessor['type']}, but {user} needs {widths[0]} numbers an element")
            count = whole(accessor["count"])
            if "bufferView" in accessor:
                values = self._elements(accessor, kind, count, width, what)
            elif count * width > _MOST_IMPLIED:
                raise InputError(f"{what} declares {count:,} elements and has no data")
            else:
                values = np.zeros((count, width), kind)
            self._spend(count * width, what)
            if sparse := accessor.get("sparse"):
                changed, places = whole(sparse["count"]), sparse["indices"]
                rows = self._elements(places, np.dtype(COMPONENTS[places["componentType"]]), changed, 1, what)[:, 0]
                if changed and rows.max() >= count:
                    raise InputError(f"{what} has {count:,} elements, but its sparse data sets number {rows.max():,}")
                values = values.copy()
                values[rows] = self._elements(sparse["values"], kind, changed, width, what)
            return values

    def _elements(self, place: Json, kind: np.dtype[Any], count: int, width: int, what: str) -> NDArray[Any]:
        data, start, size = self.view(place["bufferView"], what), whole(place.get("byteOffset", 0)), kind.itemsize
        stride = whole(self.json["bufferViews"][place["bufferView"]].get("byteStride", 0)) or size * width
        if stride < size * width or start + stride * (count - 1) + size * width > len(data):
            raise InputError(
                f"{what} declares {count:,} elements of {size * width} bytes, {stride} apart from byte {start:,},"
                f" which do not fit the {len(data):,} bytes of buffer view {place['bufferView']}"
            )
        return np.ndarray((count, width), kind, data, start, (stride, size))

    def _range(self, view: Json, what: str) -> memoryview:
        index, start, length = view["buffer"], whole(view.get("byteOffset", 0)), whole(view["byteLength"])
        buffer = self.item("buffers", index, what)
        if index not in self._buffers:
            try:
                with reading("its address"):
                    self._buffers[index] = memoryview(self.linked(buffer["uri"])) if "uri" in buffer else self._chunk
            except InputError as error:
                raise InputError(f"{label('buffer', index, buffer.get('name'))}: {error.cause}") from None
        if start + length > (size := len(self._buffers[index])):
            raise InputError(f"{what} ends at byte {start + length:,}, but buffer {index} is cut short at {size:,}")
        return self._buffers[index][start : start + length]

    def _spend(self, numbers: int, what: str) -> None:
        self._numbers += numbers
        if self._numbers > MOST_NUMBERS:
            raise InputError(f"with {what}, the file holds more than the limit of {MOST_NUMBERS:,} numbers")


def whole(value: Any) -> int:
    """A count or an offset."""
    if value < 0 or value != int(value):
        raise ValueError(value)
    return int(value)


def vector(value: Any, size: int, what: str) -> Floats:
    return sound(np.array(value, dtype=np.float64).reshape(size), what)


def _split(data: bytes) -> tuple[bytes, memoryview]:
    """The JSON and the binary chunk, whatever the file's suffix."""
    if data[:4] != b"glTF":
        return data, memoryview(b"")
    version, length, size, kind = struct.unpack_from("<III4s", data[:20].ljust(20, b"\xff"), 4)
    if len(data) < max(length, 20 + size):
        raise InputError(f"the file is cut short: it has {len(data):,} bytes, fewer than its header declares")
    if version != 2:
        raise InputError(f"this is version {version} of binary glTF; walkon reads version 2")
    if kind != b"JSON":
        raise InputError("the file is damaged: its first chunk is not JSON")
    chunk = memoryview(data)[20 + size + -size % 4 :]
    if bytes(chunk[4:8]) == b"BIN\0" and int.from_bytes(chunk[:4], "little") > len(chunk):
        raise InputError(f"the file is cut short: its binary chunk has {len(chunk):,} bytes, fewer than it declares")
    return data[20 : 20 + size].rstrip(b"\0"), chunk[8:] if bytes(chunk[4:8]) == b"BIN\0" else memoryview(b"")


def _parse(data: bytes) -> Json:
    if not data.strip():
        raise InputError("the file is empty")
    if not data[:200].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{"):
        raise InputError("this is no glTF file: it begins with neither 'glTF' nor '{'", line=1)
    try:
        document: Json = json.loads(decode(data), strict=False)
    except json.JSONDecodeError as error:
        cause = f"the JSON is damaged or cut short at column {error.colno}: {error.msg.removesuffix(' at').lower()}"
        raise InputError(cause, line=error.lineno) from None
    except InputError:
        raise
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or holds a number that is too long") from None
    if "asset" not in document:
        raise InputError("this is JSON, but no glTF file: it has no 'asset'")
    return document
