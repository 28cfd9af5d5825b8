"""How much of a clip a person can play."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from walkon.arrays import Floats, Row
from walkon.behavior.acts.act import LEGS, Situation
from walkon.behavior.controllers.clip_arms import lifted
from walkon.behavior.controllers.clips import HEAD, TRUNK, vigour
from walkon.behavior.stage import Stage
from walkon.body import abilities as a
from walkon.body.condition import Condition
from walkon.body.impairments import Impairment
from walkon.gait.played import score as s
from walkon.gait.played.fitting import Fitted
from walkon.gait.walker import Walker
from walkon.geometry.rigid import dot, rotate
from walkon.motion import posture as p
from walkon.motion.arm_limits import shoulder_allows
from walkon.motion.ranges import elbow_room, limits_upper_body, spine_room

_HEALTHY = a.healthy()
_LEG_JOINTS = [*a.HIP, *a.KNEE, *a.ANKLE]
_BY_JOINT = ("strength", "held", "stiffness", "slowness", "smallness", "incoordination")
_OF_WALKING = ("pain", "imbalance", "numbness", "freezing", "festination")
_STEP_IN = math.radians(50)  # of the knee, for the steps into a clip and out of it
_NOTICED, _LOOKS = math.radians(5), 60


def legs_are_free(situation: Situation) -> bool:
    """Whether they stand, or soon will, with nothing else for the legs to do."""
    walker = situation.walker
    seated = situation.stage.chairs.rider(situation.person) or walker.has_seat(situation.now)
    return not seated and situation.is_free(LEGS) and (not walker.going or walker.turning)


def why_not_step(walker: Walker, takes: Sequence[Fitted], shown: Impairment | None = None) -> str | None:
    """What keeps a person from taking the steps of these clips as they are. Of one `shown` in them, only its ranges."""
    abilities, aid = walker.condition.abilities, walker.condition.fitted[0]
    if aid:
        return f"they use the aid '{aid.name}'"
    rest, at_their_age = walker.condition, walker.condition.abilities_at_their_age
    if shown:
        if shown not in rest.impairments:
            return "their gait has changed"
        rest = replace(rest, impairments=tuple(each for each in rest.impairments if each != shown))
    if _sets_steps(rest):
        return "an impairment sets how they step"
    if not takes or (abilities["ranges"][_LEG_JOINTS] == at_their_age["ranges"][_LEG_JOINTS]).all():
        return None
    angles = np.concatenate([take.leg_angles() for take in takes], axis=1)
    for side in range(2):
        joints, axes = [*[a.HIP[side]] * 3, a.KNEE[side], a.ANKLE[side], a.ANKLE[side]], [0, 1, 2, 0, 0, 1]
        own, usual = abilities["ranges"][joints, axes], at_their_age["ranges"][joints, axes]
        least, most = angles[side].min(axis=0), np.maximum(angles[side].max(axis=0), (0.5, 0, 0, _STEP_IN, 0, 0))
        beyond = (own[:, 0] > np.maximum(usual[:, 0], least - _NOTICED)) | (
            own[:, 1] < np.minimum(usual[:, 1], most + _NOTICED)
        )
        if beyond.any():
            worst = beyond.argmax()
            return f"it needs more {a.AXIS_NAMES[axes[worst]]} than the {a.JOINT_NAMES[joints[worst]]} has"
    return None


def _sets_steps(condition: Condition) -> bool:
    own, usual = condition.abilities, condition.abilities_at_their_age
    of_legs = [(own[name][_LEG_JOINTS], usual[name][_LEG_JOINTS]) for name in _BY_JOINT]
    return not all(np.array_equal(*pair) for pair in (*of_legs, *((own[name], usual[name]) for name in _OF_WALKING)))


def why_stop(stage: Stage, person: int, takes: Sequence[Fitted], shown: Impairment | None = None) -> str | None:
    """As `why_not_step`, after a change of condition. A wheelchair already waits where the steps were to end."""
    return None if stage.chairs.rider(person) else why_not_step(stage.mover(person), takes, shown)


def shrinkage(score: Floats, abilities: Row, parts: Floats) -> str | None:
    """The joints that fall visibly short of a score, in words."""
    if not limits_upper_body(abilities):
        return None
    lost: dict[int, float] = {}
    for joint, angle in _losses(score[:: len(score) // _LOOKS + 1], abilities, parts):
        lost[joint] = max(lost.get(joint, 0.0), angle)
    words = [
        f"{math.degrees(angle):.0f} degrees at the {a.JOINT_NAMES[joint]}"
        for joint, angle in lost.items()
        if angle > _NOTICED
    ]
    return ", ".join(words) or None


def _losses(rows: Floats, abilities: Row, parts: Floats) -> Iterator[tuple[int, float]]:
    def short(joint: int, angles: Floats, low: float, high: float) -> tuple[int, float]:
        faded = (1.0 - vigour(abilities, joint)) * np.ptp(angles)
        return joint, float(max(low - angles.min(), angles.max() - high, faded))

    body = rows[:, s.BODY : s.SHRUG]
    for part, joint, top in ((TRUNK, a.TRUNK, p.CHEST_PITCH), (HEAD, a.NECK, p.HEAD_PITCH)):
        for axis in range(3 * bool(parts[part])):
            yield short(joint, body[:, top + axis] - body[:, top + axis - 3], *spine_room(abilities, joint, axis))
    for side in np.flatnonzero(parts[:2]).tolist():
        arm, elbow, wrist = rows[:, s.ARM[side] : s.ARM[side] + s.RAISED], a.ELBOW[side], a.WRIST[side]
        yield short(elbow, arm[:, s.ELBOW], *elbow_room(abilities, side))
        for channel, joint, axis in (
            (s.PRONATION, elbow, 2),
            (s.WRIST_FLEXION, wrist, 0),
            (s.WRIST_DEVIATION, wrist, 1),
        ):
            wanted = np.clip(arm[:, channel], *_HEALTHY["ranges"][joint, axis])
            yield short(joint, wanted, *abilities["ranges"][joint, axis])
        for x, y, z, w in (arm[:, :4] / np.linalg.norm(arm[:, :4], axis=1, keepdims=True)).tolist():
            allowed = shoulder_allows(lifted((x, y, z, w), abilities, side), abilities, side)
            kept = dot(rotate(allowed, (0.0, 1.0, 0.0)), rotate((x, y, z, w), (0.0, 1.0, 0.0)))
            yield a.SHOULDER[side], math.acos(min(kept, 1.0))
