"""Reads Wavefront OBJ, with the colours and pictures of its MTL file."""

from array import array
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from walkon.errors import InputError
from walkon.formats.meshes.plain import CLAY, MOST_BYTES, painted_surface, plain_figure
from walkon.formats.scenegraph.model import MOST_VERTICES, Surface, within
from walkon.formats.scenegraph.pictures import beside
from walkon.formats.scenegraph.polygons import Polygons
from walkon.formats.scenegraph.shading import Phong, Picture, Shading
from walkon.formats.tokens import LARGEST, naming, number_in
from walkon.motion.figure import Figure
from walkon.text import read_text

_CAGES = ("helper-", "joint-")  # MakeHuman's groups for fitting clothes and bones, which are never drawn
_MOST_MATERIALS = 256


@dataclass(slots=True)
class _Faces:
    sizes: "array[int]" = field(default_factory=lambda: array("q"))
    points: "array[int]" = field(default_factory=lambda: array("q"))
    uvs: "array[int]" = field(default_factory=lambda: array("q"))  # -1 where a corner has none


def read_obj(path: Path) -> Figure:
    with naming(path):
        reader = _Reader(path)
        for line, text in enumerate(read_text(path, max_bytes=MOST_BYTES).replace("\\\n", " ").split("\n"), 1):
            if words := text.partition("#")[0].split():
                reader.take(words[0].lower(), words[1:], line)
        return plain_figure(path, "OBJ", reader.surfaces(), len(reader.points) // 6, reader.notes)


class _Reader:
    def __init__(self, path: Path) -> None:
        self.points, self._uvs = array("d"), array("d")  # x y z r g b, with r below 0 for no colour; u v
        self.notes: list[str] = []
        self._path, self._material, self._in_cage = path, "", False
        self._faces: defaultdict[str, _Faces] = defaultdict(_Faces)
        self._library: dict[str, Phong] = {}

    def take(self, key: str, words: list[str], line: int) -> None:
        if key == "v":
            numbers = _numbers(words, 3, "a vertex", line)
            self.points.extend(numbers[:6] if len(numbers) >= 6 else (*numbers[:3], -1.0, 0.0, 0.0))
            within(len(self.points) // 6, MOST_VERTICES, "vertices")
        elif key == "vt":
            self._uvs.extend((*_numbers(words, 1, "a texture point", line), 0.0)[:2])
        elif key == "f" and not self._in_cage:
            self._face(words, line)
        elif key in ("g", "o"):
            self._in_cage = bool(self._faces and words) and words[0].lower().startswith(_CAGES)
            if self._in_cage:
                self.notes.append(
                    "MakeHuman's groups 'helper-' and 'joint-' are no part of the body, and are left out."
                )
        elif key == "usemtl":
            self._material = " ".join(words).casefold()
            within(len(self._faces), _MOST_MATERIALS, "materials")
        elif key == "mtllib":
            self._read_library(" ".join(words))

    def surfaces(self) -> list[Surface]:
        points, uvs = np.array(self.points).reshape(-1, 6), np.append(self._uvs, (0.0, 0.0)).reshape(-1, 2)
        colors = None
        if len(points) and (points[:, 3] >= 0.0).all():
            colors = points[:, 3:] / (255.0 if points[:, 3:].max() > 1.5 else 1.0)
        shading, surfaces = Shading(self._path, self.notes), []
        for name, faces in self._faces.items():
            phong = self._library.get(name, Phong(name or "clay", CLAY))
            polygons = Polygons(np.array(faces.sizes), np.array(faces.points), uvs=uvs[np.array(faces.uvs)])
            surfaces.append(painted_surface(phong.name, points[:, :3], polygons, *shading.material(phong), colors))
        return surfaces

    def _face(self, words: list[str], line: int) -> None:
        if len(words) < 3:
            raise InputError(f"a face needs three corners or more, and this has {len(words)}", line=line)
        faces = self._faces[self._material]
        faces.sizes.append(len(words))
        for word in words:
            point, _, rest = word.partition("/")
            uv = rest.partition("/")[0]
            faces.points.append(_index(point, len(self.points) // 6, "vertex", line))
            faces.uvs.append(_index(uv, len(self._uvs) // 2, "texture point", line) if uv and self._uvs else -1)

    def _read_library(self, reference: str) -> None:
        try:
            name = ""
            for line, text in enumerate(read_text(beside(self._path, reference, search=True)).split("\n"), 1):
                key, *words = text.split() or [""]
                if (key := key.lower()) == "newmtl":
                    name = " ".join(words).casefold()
                    self._library[name] = Phong(" ".join(words) or "plain")
                elif name in self._library and key == "kd":
                    color = tuple(_numbers(words, 3, "a colour", line)[:3])
                    self._library[name] = replace(self._library[name], color=color)
                elif name in self._library and key == "map_kd" and words:
                    file = words[-1] if words[0].startswith("-") else " ".join(words)
                    self._library[name] = replace(self._library[name], picture=Picture(file))
        except InputError as error:
            self.notes.append(f"The materials in '{reference[:80]}' are left out: {error.cause}.")


def _numbers(words: list[str], least: int, what: str, line: int) -> list[float]:
    if len(words) < least:
        raise InputError(f"{what} needs {least} numbers, and this has {len(words)}", line=line)
    try:
        numbers = list(map(float, words))
        if sum(map(abs, numbers)) < LARGEST:
            return numbers
    except ValueError:
        pass
    return [number_in(word, f"a number of {what}", line) for word in words]


def _index(word: str, count: int, what: str, line: int) -> int:
    try:
        number = int(word)
    except ValueError:
        raise InputError(f"a face's corner must be a whole number, and is '{word[:40]}'", line=line) from None
    if not 0 < abs(number) <= count:
        raise InputError(f"a face uses {what} {word[:40]}, and there are {count:,} before it", line=line)
    return number - 1 if number > 0 else count + number
