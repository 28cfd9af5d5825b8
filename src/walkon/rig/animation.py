"""Keys on a rig's controls, and the clip that they bake to."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from walkon.arrays import Floats
from walkon.body.face import FACE_SHAPES
from walkon.geometry import quat
from walkon.motion.clip import Clip
from walkon.motion.figure import Figure
from walkon.rig import curves
from walkon.rig.curves import Key
from walkon.rig.graph import Rig
from walkon.rig.nodes import CHANNELS, TURNS
from walkon.rig.program import Evaluation

SHAPES = "shapes"  # the node whose attributes are the weights of the skin's shapes
_TOLERANCE, _TURN_TOLERANCE = 0.0001, 0.15  # metres and degrees, between a captured curve and its keys


class Animation:
    """A curve for each plug that has keys. Times are seconds."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self.curves: dict[str, list[Key]] = {}

    @property
    def times(self) -> list[float]:
        return sorted({key.x for keys in self.curves.values() for key in keys})

    def key(self, time: float, values: Mapping[str, float], tangent: str | float = "auto") -> None:
        """A plug's first key also keys its default at the poses before and after, so that those stay as they were."""
        times, time = self.times, round(time, 6)
        around = [each for each in times if each < time][-1:] + [each for each in times if each > time][:1]
        for plug, value in values.items():
            attribute = self._rig._attribute(plug)
            how = "step" if attribute.whole else tangent
            keys = self.curves.get(plug) or [Key(each, attribute.default, how) for each in around]
            keys = [key for key in keys if key.x != time] + [curves.checked_key(time, value, how)]
            self.curves[plug] = sorted(keys, key=lambda key: key.x)

    def unkey(self, time: float) -> None:
        kept = {plug: [key for key in keys if key.x != round(time, 6)] for plug, keys in self.curves.items()}
        self.curves = {plug: keys for plug, keys in kept.items() if keys}

    def sample(self, times: Floats) -> dict[str, Floats]:
        times = np.round(times, 6)
        return {
            plug: np.clip(curves.sample(keys, times), *self._rig._attribute(plug).limits)
            for plug, keys in self.curves.items()
        }

    def fit(self, times: Floats, values: Mapping[str, Any]) -> None:
        """Replace all keys with few that pass near these samples."""
        self.curves, first = {}, next(iter(values))
        for plug, value in values.items():
            samples = np.broadcast_to(value, times.shape)
            tolerance = _TURN_TOLERANCE if plug.partition(".")[2] in TURNS else _TOLERANCE
            if np.abs(samples - self._rig._attribute(plug).default).max() <= tolerance and plug != first:
                continue
            if self._rig._attribute(plug).whole:
                changes = np.flatnonzero(np.r_[True, np.diff(samples) != 0])
                self.curves[plug] = [Key(round(float(times[at]), 6), float(samples[at]), "step") for at in changes]
            else:
                self.curves[plug] = curves.fit(times.round(6), samples, tolerance)
        # A last key keeps the length of a clip in which little moves.
        held = self.curves[first]
        held += [Key(round(float(times[-1]), 6), held[-1].value)] * (held[-1].x < round(float(times[-1]), 6))


def joint_poses(figure: Figure, rig: Rig, found: Evaluation) -> tuple[Floats, Floats]:
    """World positions and rotations (poses, joints, ...). A joint that the rig lacks rides on its parent."""
    skeleton, count = figure.skeleton, len(found._values)
    places, turns = np.zeros((count, len(skeleton.names) + 1, 3)), quat.identity(count, len(skeleton.names) + 1)
    for joint, (name, parent) in enumerate(zip(skeleton.names, skeleton.parents, strict=True)):
        if name in rig._nodes:
            places[:, joint] = found.position(name)
            turns[:, joint] = quat.mul(found.rotation(name), quat.inverse(rig._nodes[name].orient))
        else:
            places[:, joint] = places[:, parent] + quat.rotate(turns[:, parent], skeleton.offsets[joint])
            turns[:, joint] = turns[:, parent]
    return places[:, :-1], turns[:, :-1]


def baked(figure: Figure, rig: Rig, found: Evaluation, fps: float) -> Clip:
    (places, turns), skeleton = joint_poses(figure, rig, found), figure.skeleton
    back = quat.inverse(turns[:, skeleton.parents])
    back[:, 0] = quat.identity()
    offsets = quat.rotate(back, places - places[:, skeleton.parents])
    offsets[:, 0] = skeleton.offsets[0]
    moved = np.abs(offsets - skeleton.offsets).max(axis=(0, 2)) > 1e-5
    offsets[:, ~moved] = skeleton.offsets[~moved]

    parts = figure.skin.parts if figure.skin else ()
    spelled = {name.lower(): name for name in (*FACE_SHAPES, *(name for part in parts for name in part.morphs))}
    names = [name for name in rig._nodes[SHAPES].attributes if name not in CHANNELS] if SHAPES in rig._nodes else []
    shapes = {spelled[name]: found.value(f"{SHAPES}.{name}").astype(np.float32) for name in names if name in spelled}
    face = np.column_stack([shapes.pop(name, np.zeros(len(places), np.float32)) for name in FACE_SHAPES])
    rotations = quat.mul(back, turns).astype(np.float32)
    return Clip(fps, places[:, 0].copy(), rotations, face, offsets.astype(np.float32) if moved.any() else None, shapes)
