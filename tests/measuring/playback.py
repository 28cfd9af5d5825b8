"""Play a written GLB as a viewer would, with none of walkon's own code."""

import json
import struct
import tempfile
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

TYPES = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def played(recording, person=None):
    with tempfile.TemporaryDirectory() as folder:
        recording.save(Path(folder) / "take.glb")
        return Playback(Path(folder) / "take.glb", person)


class Playback:
    """One person, by default the first, at every key of the animation."""

    def __init__(self, path, person=None):
        data = Path(path).read_bytes()
        (size,) = struct.unpack_from("<I", data, 12)
        self.gltf, self.blob = json.loads(data[20 : 20 + size]), data[28 + size :]
        self.nodes = self.gltf["nodes"]
        roots = [node["name"] for node in self.nodes if node.get("name", "").endswith("_humanoid_root")]
        self.person = person or roots[0].removesuffix("_humanoid_root")
        (animation,) = self.gltf["animations"]
        self.tracks = {}
        for channel in animation["channels"]:
            sampler = animation["samplers"][channel["sampler"]]
            times = self.read(sampler["input"])[:, 0]
            values = self.read(sampler["output"]).reshape(len(times), -1)
            self.tracks[channel["target"]["node"], channel["target"]["path"]] = times, values
        self.times = max((times for times, _ in self.tracks.values()), key=len).astype(float)
        self.world = {}
        for top in self.gltf["scenes"][0]["nodes"]:
            self._place(top, np.eye(4))

    def read(self, index):
        accessor = self.gltf["accessors"][index]
        start, width = self.gltf["bufferViews"][accessor["bufferView"]].get("byteOffset", 0), WIDTHS[accessor["type"]]
        return np.frombuffer(self.blob, TYPES[accessor["componentType"]], accessor["count"] * width, start).reshape(
            -1, width
        )

    def _sampled(self, node, path, default):
        times, values = self.tracks.get((node, path), ([0.0], np.array([self.nodes[node].get(path, default)])))
        return np.column_stack([np.interp(self.times, times, column) for column in values.T])

    def _place(self, node, above):
        local = np.tile(np.eye(4), (len(self.times), 1, 1))
        local[:, :3, :3] = Rotation.from_quat(self._sampled(node, "rotation", [0, 0, 0, 1])).as_matrix()
        local[:, :3, 3] = self._sampled(node, "translation", [0, 0, 0])
        self.world[node] = above @ local
        for child in self.nodes[node].get("children", ()):
            self._place(child, self.world[node])

    def _node(self, name):
        return next(index for index, node in enumerate(self.nodes) if node.get("name") == f"{self.person}_{name}")

    def frame(self, time):
        return int(np.argmin(abs(self.times - time)))

    def at(self, joint):
        """World positions, (frames, 3)."""
        return self.world[self._node(joint)][:, :3, 3]

    def rest(self, joint):
        """The position in the rest pose, from the root."""
        node, parents = self._node(joint), {c: i for i, n in enumerate(self.nodes) for c in n.get("children", ())}
        position = np.zeros(3)
        while node != self._node("humanoid_root"):
            position += self.nodes[node].get("translation", 0)
            node = parents[node]
        return position

    def axes(self, joint):
        """World rotations, (frames, 3, 3); the columns are the joint's left, up and forward."""
        return self.world[self._node(joint)][:, :3, :3]

    def face(self, shape):
        node = self._node("skin")
        names = self.gltf["meshes"][self.nodes[node]["mesh"]]["extras"]["targetNames"]
        return self._sampled(node, "weights", [0.0] * len(names))[:, names.index(shape)]

    def part(self, name):
        """A mesh's bind positions, the name of each vertex's main joint, and a function that skins chosen vertices."""
        node = self.nodes[self._node(name)]
        skin, (primitive,) = self.gltf["skins"][node["skin"]], self.gltf["meshes"][node["mesh"]]["primitives"]
        points, joints, weights = (
            self.read(primitive["attributes"][key]) for key in ("POSITION", "JOINTS_0", "WEIGHTS_0")
        )
        inverse_bind = self.read(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
        matrices = np.stack([self.world[joint] for joint in skin["joints"]], axis=1) @ inverse_bind
        names = np.array([self.nodes[joint]["name"].removeprefix(f"{self.person}_") for joint in skin["joints"]])

        def skinned(chosen, frames=slice(None), vectors=None):
            own = np.c_[points, np.ones(len(points))] if vectors is None else np.c_[vectors, np.zeros(len(points))]
            spread = np.zeros((len(own[chosen]), len(names), 4))
            for slot in range(4):
                spread[np.arange(len(spread)), joints[chosen, slot]] += weights[chosen, slot, None] * own[chosen]
            return np.einsum("fjik,vjk->fvi", matrices[frames, :, :3], spread, optimize=True)

        normals = self.read(primitive["attributes"]["NORMAL"])
        return points, normals, names[joints[np.arange(len(joints)), weights.argmax(axis=1)]], skinned
