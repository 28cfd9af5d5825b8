"""Reads the skeletons and motion of a GLB that walkon wrote."""

import json
import struct
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from walkon.arrays import Floats
from walkon.body import hanim
from walkon.body.skeleton import Skeleton
from walkon.errors import InputError
from walkon.geometry import quat
from walkon.motion.capture import MOST_BYTES, MOST_FRAMES, SkeletonMotion
from walkon.text import read_bytes

_ROOT = "_" + hanim.JOINTS[hanim.ROOT]
_FLOAT = 5126
_DAMAGE = (LookupError, ValueError, TypeError, AttributeError, ArithmeticError, RecursionError, struct.error)


def read_glb(path: Path) -> dict[str, Callable[[], SkeletonMotion]]:
    """For each person's id, a function that reads their motion."""
    data = read_bytes(path, 4 * MOST_BYTES)
    if data[:4] != b"glTF":
        raise InputError("this is no GLB file: it does not begin with 'glTF'")
    try:
        (size,) = struct.unpack_from("<I", data, 12)
        document, buffer = json.loads(data[20 : 20 + size]), memoryview(data)[28 + size :]
        nodes = {node.get("name", ""): index for index, node in enumerate(document.get("nodes", ()))}
        people = [name.removesuffix(_ROOT) for name in nodes if name.endswith(_ROOT)]
    except _DAMAGE:
        raise InputError("the file is damaged or cut short") from None
    if not people:
        raise InputError(f"the file holds nobody with the joints that walkon writes, such as ana{_ROOT}")

    def motion(person: str) -> SkeletonMotion:
        try:
            joints = [nodes[f"{person}_{joint}"] for joint in hanim.JOINTS]
            return _motion(document, partial(_floats, document, buffer), joints)
        except InputError:
            raise
        except _DAMAGE:
            raise InputError(f"the motion of {person} is damaged, or is not as walkon writes it") from None

    return {person: partial(motion, person) for person in people}


def _motion(document: Any, floats: Callable[[int, int], Floats], joints: list[int]) -> SkeletonMotion:
    if not document.get("animations"):
        raise InputError("the file holds no animation")
    animation = document["animations"][0]
    samplers = {
        (channel["target"]["node"], channel["target"]["path"]): animation["samplers"][channel["sampler"]]
        for channel in animation["channels"]
    }
    times = floats(samplers[joints[0], "translation"]["input"], 1)[:, 0]
    if not 1 < len(times) <= MOST_FRAMES or not times[-1] > times[0]:
        raise InputError(f"the animation has {len(times)} frames; it needs from 2 to {MOST_FRAMES:,}")

    def track(node: int, path: str, width: int) -> Floats:
        keys, values = floats(samplers[node, path]["input"], 1)[:, 0], floats(samplers[node, path]["output"], width)
        return np.column_stack([np.interp(times, keys, part) for part in values.T])

    rotations = quat.identity(len(times), len(joints)).astype(np.float32)
    for joint, node in enumerate(joints):
        if "rotation" in document["nodes"][node]:
            raise ValueError("The rest pose is not the neutral one.")
        if (node, "rotation") in samplers:
            rotations[:, joint] = np.clip(track(node, "rotation", 4), -1, 1)
    offsets = np.array([document["nodes"][node].get("translation", (0, 0, 0)) for node in joints], float)
    skeleton = Skeleton(hanim.JOINTS, hanim.PARENTS, np.clip(offsets, -1e3, 1e3).reshape(len(joints), 3))
    fps = round((len(times) - 1) / float(times[-1] - times[0]), 4)
    return SkeletonMotion(skeleton, fps, track(joints[0], "translation", 3), rotations)


def _floats(document: Any, buffer: memoryview, index: int, width: int) -> Floats:
    accessor = document["accessors"][index]
    view = document["bufferViews"][accessor["bufferView"]]
    if accessor["componentType"] != _FLOAT or view.get("byteStride", 4 * width) != 4 * width:
        raise ValueError("The keys are not plain floats.")
    start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
    values = np.frombuffer(buffer, "<f4", accessor["count"] * width, start).reshape(-1, width)
    if not (np.abs(values) < 1e9).all():
        raise ValueError("A key is no number.")
    return values.astype(float)
