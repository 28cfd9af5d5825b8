"""Sampled motion of one body."""

from dataclasses import dataclass

from walkon.arrays import Floats


@dataclass(frozen=True, slots=True, eq=False)
class Clip:
    """Frame `n` is the pose at `n / fps` seconds."""

    fps: float
    root: Floats  # (frames, 3) float64, the root joint's world position
    rotations: Floats  # (frames, joints, 4) float32, x y z w, each in its parent's frame; the root's is in the world
    face: Floats  # (frames, 52) float32, in the order of FACE_SHAPES

    @property
    def frames(self) -> int:
        return len(self.root)
