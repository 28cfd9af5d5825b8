"""Reads Stanford PLY, as text or binary, with its vertices' colours."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

import numpy as np

from walkon.arrays import Floats, Ints
from walkon.errors import InputError
from walkon.formats.meshes.plain import MOST_BYTES, MOST_FACES, clay_surface, plain_figure
from walkon.formats.scenegraph.model import within
from walkon.formats.tokens import naming, number_in
from walkon.motion.figure import Figure
from walkon.text import decode, read_bytes

_TYPES = {
    name: code
    for code, names in {
        **{"i1": "char int8", "u1": "uchar uint8", "i2": "short int16", "u2": "ushort uint16"},
        **{"i4": "int int32", "u4": "uint uint32", "f4": "float float32", "f8": "double float64"},
    }.items()
    for name in names.split()
}
_ORDERS = {"ascii": "", "binary_little_endian": "<", "binary_big_endian": ">"}
_END = re.compile(rb"end_header[ \t]*(\r\n|\r|\n)", re.IGNORECASE)
_LONGEST_HEADER = 2**16

_Columns: TypeAlias = dict[str, tuple[Ints, Floats]]  # by property: how many values each item has, and all of them


@dataclass(slots=True)
class _Element:
    name: str
    count: int
    properties: list[tuple[str, str | None, str]] = field(default_factory=list)  # name, type of a list's length, type


def read_ply(path: Path) -> Figure:
    with naming(path):
        data = read_bytes(path, MOST_BYTES)
        if b"\0" in data[:8]:  # Text that was saved as UTF-16.
            data = decode(data).encode()
        if not (end := _END.search(data, 0, _LONGEST_HEADER)):
            raise InputError("this is no PLY file: no line 'end_header' ends its header")
        header = decode(data[: end.start()]).lower().split("\n")
        order, elements = _header(header)
        body = data[end.end() :] if order else _numbers(decode(data[end.end() :]), len(header) + 1).tobytes()
        found, at = {}, 0
        for element in elements:
            found[element.name], at = _columns(element, body, at, order)
        return _figure(path, found.get("vertex", {}), found.get("face", {}))


def _header(lines: list[str]) -> tuple[str, list[_Element]]:
    order, elements = None, list[_Element]()
    for line, text in enumerate(lines, 1):
        match text.split():
            case ["format", kind, *_] if kind in _ORDERS:
                order = _ORDERS[kind]
            case ["element", name, count] if count.isascii() and count.isdigit() and len(count) < 20:
                within(int(count), MOST_FACES, f"items of '{name[:40]}'")
                elements.append(_Element(name, int(count)))
            case ["property", "list", length, kind, name] if elements and {length, kind} <= _TYPES.keys():
                elements[-1].properties.append((name, _TYPES[length], _TYPES[kind]))
            case ["property", kind, name] if elements and kind in _TYPES:
                elements[-1].properties.append((name, None, _TYPES[kind]))
            case ["format" | "element" | "property", *_]:
                raise InputError(f"the header's line '{text.strip()[:60]}' is not as PLY has it", line=line)
    if order is None:
        raise InputError("this is no PLY file: its header has no line 'format'")
    return order, elements


def _numbers(text: str, first_line: int) -> Floats:
    try:
        return np.array(text.split(), dtype=np.float64)
    except ValueError:
        lines = enumerate(text.split("\n"), first_line)
        return np.array([number_in(word, "a number", line) for line, words in lines for word in words.split()])


def _columns(element: _Element, body: bytes, at: int, order: str) -> tuple[_Columns, int]:
    """Items whose lists are as long as the first one's are read together. Text has been turned into doubles."""

    def typed(code: str) -> np.dtype[np.generic]:
        return np.dtype(order + code if order else "f8")

    short = InputError(f"the file is cut short, or damaged, in its {element.count:,} items of '{element.name[:40]}'")
    runs: list[list[Floats]] = []
    left, stride = element.count if element.properties else 0, element.count
    while left:
        fields: list[tuple[str, np.dtype[np.generic], tuple[int]]] = []
        for number, (_, length, kind) in enumerate(element.properties):
            size = 1.0
            if length:
                offset = at + np.dtype(fields).itemsize
                if offset + typed(length).itemsize > len(body):
                    raise short
                size = float(np.frombuffer(body, typed(length), 1, offset)[0])
                fields.append((f"length{number}", typed(length), (1,)))
            if not 0 <= size <= min(len(body), _LONGEST_HEADER):
                raise short
            fields.append((f"values{number}", typed(kind), (int(size),)))
        layout = np.dtype(fields)
        if not (room := min(left, stride, (len(body) - at) // layout.itemsize)):
            raise short
        rows = np.frombuffer(body, layout, room, at)
        for name in (name for name, _, _ in fields if name.startswith("length")):
            rows = rows[: int(np.argmax(np.append(rows[name][:, 0] != rows[name][0, 0], True)))]
        runs.append([rows[f"values{number}"] for number in range(len(element.properties))])
        left, at, stride = left - len(rows), at + rows.nbytes, 4 * len(rows)
    with np.errstate(invalid="ignore"):
        return {
            name: (
                np.repeat([each.shape[1] for each in column], [len(each) for each in column]),
                np.concatenate([each.ravel() for each in column]).astype(np.float64),
            )
            for (name, _, _), column in zip(element.properties, zip(*runs, strict=True), strict=False)
        }, at


def _figure(path: Path, vertex: _Columns, face: _Columns) -> Figure:
    def stacked(*names: str) -> Floats | None:
        single = all(name in vertex and (vertex[name][0] == 1).all() for name in names)
        return np.column_stack([vertex[name][1] for name in names]) if single else None

    if (points := stacked("x", "y", "z")) is None:
        raise InputError("the file has no vertices with x, y and z")
    if (colors := stacked("red", "green", "blue")) is not None and colors.max() > 1.0:
        colors /= 255.0
    sizes, corners = face.get("vertex_indices") or face.get("vertex_index") or (np.zeros(0, int), np.zeros(0))
    corners = np.clip(np.nan_to_num(corners, nan=-1.0), -1, len(points))[np.repeat(sizes >= 3, sizes)]
    surface = clay_surface(path.stem, points, sizes[sizes >= 3], corners.astype(np.int64), colors)
    return plain_figure(path, "PLY", [surface], len(points), [])
