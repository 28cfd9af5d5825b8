"""The limits that a file puts on its joints' own axes, as a person's ranges."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from walkon.body import abilities as a
from walkon.body import hanim
from walkon.geometry import quat
from walkon.motion.character import Character
from walkon.motion.figure import Limit
from walkon.motion.mapping.rebinding import owners

# The body's axis for flexion, abduction and rotation in the neutral pose, on the left. A joint lacks those that are 0.
_BALL, _SPINE = np.array([[-1, 0, 0], [0, 0, 1], [0, -1, 0]]), np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])
_AXES = {
    "neck": _SPINE,
    "trunk": _SPINE,
    "shoulder": _BALL,
    "elbow": _BALL * [[1], [0], [1]],
    "wrist": np.array([[0, 0, -1], [-1, 0, 0], [0, 0, 0]]),
    "hip": _BALL,
    "knee": _SPINE * [[1], [0], [0]],
    "ankle": _BALL * [[1], [1], [0]],
}
_JOINTS = {
    **dict.fromkeys(range(hanim.VL5, hanim.VT1 + 1), a.TRUNK),
    **dict.fromkeys(range(hanim.VC4, hanim.SKULL + 1), a.NECK),
    **dict(zip((*hanim.SHOULDER, *hanim.ELBOW, *hanim.WRIST), (*a.SHOULDER, *a.ELBOW, *a.WRIST), strict=True)),
    **dict(zip((*hanim.HIP, *hanim.KNEE, *hanim.ANKLE), (*a.HIP, *a.KNEE, *a.ANKLE), strict=True)),
}
_ALIGNED = 0.7  # the least cosine between a file's axis and a movement's


def ranges_of(character: Character) -> tuple[dict[str, object], ...]:
    """Written as impairments are. The limits of several joints in one chain, such as the trunk's, add up."""
    sums: dict[tuple[int, int], np.ndarray] = defaultdict(lambda: np.zeros(2))
    for _, joint, axis, degrees in _matched(character):
        if axis is not None:
            sums[joint, axis] += degrees
    healthy = np.degrees(a.healthy()["ranges"])
    return tuple(
        {"joint": a.JOINT_NAMES[joint], a.AXIS_NAMES[axis]: np.clip(ends, *healthy[joint, axis]).tolist()}
        for (joint, axis), ends in sums.items()
        if ends[0] > healthy[joint, axis, 0] or ends[1] < healthy[joint, axis, 1]
    )


def unused_limits(character: Character) -> list[str]:
    """A sentence for each limit on a joint that has ranges, which is not one of those."""
    return [
        f"{character.figure.source}:{limit.line}: the limit on '{limit.joint}' is left out: "
        + ("only XRot, YRot, ZRot and Twist limit a joint." if limit.axis is None else "it does not turn that way.")
        for limit, _, axis, _ in _matched(character)
        if axis is None
    ]


def _matched(character: Character) -> Iterator[tuple[Limit, int, int | None, tuple[float, float]]]:
    """Each limit on a joint that has ranges, with that joint, the movement if it is one, and its ends in degrees."""
    skeleton, neutral, owner = character.figure.skeleton, character.neutral, owners(character)
    for limit in character.figure.limits:
        own = skeleton.names.index(limit.joint)
        joint = _JOINTS.get(int(owner[own]))
        # A face's joints ride on the skull, and are no part of the neck.
        if joint is None or (owner[own] == hanim.SKULL and own not in character.joints.values()):
            continue
        if limit.axis is None:
            yield limit, joint, None, limit.degrees
            continue
        side, _, name = a.JOINT_NAMES[joint].rpartition("_")
        movements = _AXES[name] * ((1, -1, -1) if side == "r" else 1)
        along = limit.axis if skeleton.axes is None else quat.rotate(skeleton.axes[own], limit.axis)
        cosines = movements @ quat.rotate(neutral[own], along)
        axis = int(np.abs(cosines).argmax())
        # A file counts from its pose of rest, such as a T, and a range from the neutral pose.
        rest = movements[axis] @ quat.to_vector(quat.mul(neutral[skeleton.parents[own]], quat.inverse(neutral[own])))
        low, high = sorted(np.degrees(rest) + np.sign(cosines[axis]) * np.array(limit.degrees))
        yield limit, joint, axis if abs(cosines[axis]) > _ALIGNED else None, (low, high)
