"""The pose stream: a binary frame for each tick, laid out as docs/live.md describes."""

import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from walkon.arrays import Floats, Ints, Rows
from walkon.body.face import FACE_SHAPES
from walkon.body.hanim import JOINT_COUNT
from walkon.errors import InputError

VERSION = 1
_HEADER = struct.Struct("<HHIdII")  # version, joints, revision, time, people, pieces
PERSON = np.dtype([("root", "<f8", 3), ("rotations", "<u4", JOINT_COUNT), ("face", "u1", len(FACE_SHAPES))])
PIECE = np.dtype([("at", "<f8", 3), ("rotation", "<u4"), ("scale", "<f4")])
_STEPS = 511 * math.sqrt(2)  # of the three smallest parts of a unit quaternion, none of which is over 1 / sqrt(2)
_OTHERS = np.array([[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]])
_SHIFTS = np.array([20, 10, 0], np.uint32)


@dataclass(frozen=True, slots=True, eq=False)
class Poses:
    """People and pieces are in the order of the cast of this `revision`."""

    revision: int
    time: float
    roots: Floats  # (people, 3)
    rotations: Floats  # (people, joints, 4)
    faces: Floats  # (people, 52)
    places: Floats  # (pieces, 3)
    turns: Floats  # (pieces, 4)
    scales: Floats  # (pieces,)
    effects: bytes = b""  # the state of each, packed

    def encode(self) -> bytes:
        people, pieces = np.empty(len(self.roots), PERSON), np.empty(len(self.places), PIECE)
        people["root"], people["rotations"] = self.roots, _packed(self.rotations)
        people["face"] = np.clip(self.faces, 0.0, 1.0) * 255 + 0.5
        pieces["at"], pieces["rotation"], pieces["scale"] = self.places, _packed(self.turns), self.scales
        header = _HEADER.pack(VERSION, JOINT_COUNT, self.revision, self.time, len(people), len(pieces))
        return header + people.tobytes() + pieces.tobytes() + self.effects

    @classmethod
    def decode(cls, data: bytes) -> "Poses":
        version, _, revision, time, count, loose = _HEADER.unpack_from(data)
        if version != VERSION:
            raise InputError(f"the stream has version {version}, and this walkon reads version {VERSION}.")
        people: Rows = np.frombuffer(data, PERSON, count, _HEADER.size)
        pieces: Rows = np.frombuffer(data, PIECE, loose, _HEADER.size + people.nbytes)
        bodies = people["root"], _unpacked(people["rotations"]), people["face"] / 255
        effects = data[_HEADER.size + people.nbytes + pieces.nbytes :]
        return cls(revision, time, *bodies, pieces["at"], _unpacked(pieces["rotation"]), pieces["scale"], effects)


def _packed(rotations: Floats | Sequence[Floats]) -> Ints:
    """Two bits say which part is largest, and it is made positive. The others have ten bits each."""
    rotations = np.asarray(rotations)
    largest = np.abs(rotations).argmax(axis=-1)
    sign = np.sign(np.take_along_axis(rotations, largest[..., None], -1))
    steps = (np.take_along_axis(rotations, _OTHERS[largest], -1) * sign * _STEPS + 511.5).astype(np.uint32)
    return np.asarray(largest.astype(np.uint32) << 30 | steps[..., 0] << 20 | steps[..., 1] << 10 | steps[..., 2])


def _unpacked(words: Ints) -> Floats:
    others = ((words[..., None] >> _SHIFTS & 1023) - 511.0) / _STEPS
    rotations = np.repeat(np.sqrt(np.maximum(1.0 - (others**2).sum(axis=-1, keepdims=True), 0.0)), 4, axis=-1)
    np.put_along_axis(rotations, _OTHERS[words >> 30], others, -1)
    return rotations
