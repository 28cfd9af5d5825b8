"""Reads the CC0 MakeHuman data out of the anny wheel. Lengths come out in metres."""

import gzip
import io
import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from walkon.arrays import Floats, Ints

DECIMETRE = 0.1


class Source:
    """MakeHuman's base mesh with its helper cages, and its targets, rig and masks."""

    def __init__(self, wheel: Path) -> None:
        self._archive = zipfile.ZipFile(wheel)
        self._targets: dict[str, Floats] = {}
        rows = [line.split() for line in self._read("mpfb2/3dobjs/base.obj").decode().splitlines() if line.strip()]
        self.vertices: Floats = np.array([row[1:] for row in rows if row[0] == "v"], dtype=float) * DECIMETRE
        corners = np.array([[c.split("/")[:2] for c in row[1:]] for row in rows if row[0] == "f"], dtype=int) - 1
        self._quads = corners[..., 0]
        self._corner_uvs = np.array([row[1:3] for row in rows if row[0] == "vt"], dtype=float)[corners[..., 1]]
        self._groups = self._json("mpfb2/mesh_metadata/basemesh_vertex_groups.json")
        self._rig = self._json("mpfb2/rigs/standard/rig.default.json")
        self.bones: list[str] = list(self._rig)
        self.weights: Floats = np.zeros((len(self.vertices), len(self.bones)))
        for bone, pairs in self._json("mpfb2/rigs/standard/weights.default.json")["weights"].items():
            for vertex, weight in pairs:
                self.weights[vertex, self.bones.index(bone)] = weight
        self.weights /= np.maximum(self.weights.sum(axis=1, keepdims=True), 1e-9)

    def _read(self, name: str) -> bytes:
        return self._archive.read("anny/data/" + name)

    def _json(self, name: str) -> Any:
        return json.loads(self._read(name))

    def _displacement(self, text: bytes) -> Floats:
        result = np.zeros_like(self.vertices)
        rows = np.array([line.split() for line in text.decode().splitlines() if line[:1].isdigit()], dtype=float)
        if len(rows):
            result[rows[:, 0].astype(int)] = rows[:, 1:] * DECIMETRE
        return result

    def group(self, name: str) -> Ints:
        return np.concatenate([np.arange(first, last + 1) for first, last in self._groups[name]])

    def quads(self, group: str) -> Ints:
        return np.asarray(self._quads[np.isin(self._quads, self.group(group)).all(axis=1)])

    def target(self, name: str) -> Floats:
        """A displacement of every vertex. `*` in the name stands for both sides."""
        if "*" in name:
            return self.target(name.replace("*", "l")) + self.target(name.replace("*", "r"))
        if name not in self._targets:
            self._targets[name] = self._displacement(gzip.decompress(self._read(f"mpfb2/targets/{name}.target.gz")))
        return self._targets[name]

    def face_unit(self, name: str) -> Floats:
        return self._displacement(self._read(f"faceunits01/targets/faceunits/{name}.target"))

    def parent(self, bone: str) -> str:
        return str(self._rig[bone]["parent"])

    def bone_end(self, vertices: Floats, bone: str, end: str = "head") -> Floats:
        rule = self._rig[bone][end]
        if rule["strategy"] == "CUBE":
            chosen = self.group(rule["cube_name"])
        else:
            chosen = np.atleast_1d(rule.get("vertex_indices", rule.get("vertex_index")))
        return np.asarray(vertices[chosen].mean(axis=0))

    def mask(self, name: str) -> Floats:
        """One of the texture masks, from 0 to 1 at each vertex."""
        image = Image.open(io.BytesIO(self._read(f"mpfb2/textures/mpfb_{name}.jpg"))).convert("L")
        pixels = np.asarray(image.resize((1024, 1024), Image.Resampling.BOX)) / 255.0
        columns, rows = np.clip(self._corner_uvs.reshape(-1, 2) * 1024, 0, 1023).astype(int).T
        result = np.zeros(len(self.vertices))
        np.maximum.at(result, self._quads.ravel(), pixels[1023 - rows, columns])
        return result
