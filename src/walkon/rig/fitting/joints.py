"""Fits the joints to an upright surface, and weighs how much it looks like a person."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from walkon.arrays import Floats
from walkon.body import hanim
from walkon.body.hanim import LEFT, RIGHT
from walkon.rig.fitting.arms import Arm, arm_joints, find_arms, find_shoulder, hanging_arms
from walkon.rig.fitting.solid import Solid
from walkon.rig.fitting.trunk import crotch_height, hip_height, leg_joints, neck_height, trunk_joints
from walkon.rig.surface import Surface

CELL = 1.0 / 170.0
MIRROR = np.array([-1.0, 1.0, 1.0])
_LIMBS = (hanim.HIP, hanim.KNEE, hanim.ANKLE, hanim.TOE, hanim.SHOULDER, hanim.ELBOW, hanim.WRIST)
_LOW_SHOULDERS, _NECK = 0.78, 0.05  # from where a neck is looked for, and how far it is above the shoulders
_HAND = 0.65  # of a forearm
_SYMMETRICAL = 0.97  # of the solid lies in its mirror image


@dataclass(slots=True, eq=False)
class Fit:
    """Joints are given by their index in H-Anim's table."""

    solid: Solid
    joints: dict[int, Floats] = field(default_factory=dict)
    tips: dict[int, Floats] = field(default_factory=dict)  # where the last bone of a chain ends
    doubts: dict[str, float] = field(default_factory=dict)  # each with the share of the confidence that it leaves
    symmetrical: bool = False

    @property
    def confidence(self) -> float:
        return float(np.prod(list(self.doubts.values())))

    def doubt(self, what: str, value: float, sure: float, worst: float, least: float = 0.0) -> None:
        share = float(np.interp((value - sure) / (worst - sure), (0.0, 1.0), (1.0, least)))
        if share < 1.0:
            self.doubts[what] = min(share, self.doubts.get(what, 1.0))


def fit_joints(surface: Surface, hints: Mapping[int, Floats]) -> Fit:
    """A hinted joint is where the hint says, and others follow it."""
    fit = Fit(Solid.of(surface, CELL).in_one_piece())
    points = fit.solid.points()
    if len(points) < 500 or np.ptp(points[:, 1]) < 0.8 or not (points[:, 0].min() < 0.0 < points[:, 0].max()):
        return Fit(fit.solid, doubts={"it is not one solid body": 0.0})
    likeness = float(fit.solid.holds(points * MIRROR).mean())
    fit.doubt("its left and right differ", likeness, 0.8, 0.35)
    fit.doubt("it is too deep from front to back for its height", float(np.std(points[:, 2])), 0.09, 0.16)
    solid, arms = _free_arms(fit.solid)
    if not arms:
        arms = hanging_arms(solid, neck_height(solid, _LOW_SHOULDERS)[0] - _NECK)
        if not all(joint in hints for joint in hanim.WRIST):
            fit.doubts["no two arms stand clear of the trunk"] = 0.5
    for side in (LEFT, RIGHT):
        _fit_arm(fit, solid, arms[side], side, hints)
    _fit_legs(fit, solid, arms, hints)
    fit.symmetrical = likeness > _SYMMETRICAL and not hints
    if fit.symmetrical:
        for places in (fit.joints, fit.tips):
            for left, right in (pair for pair in _LIMBS if pair[LEFT] in places):
                places[left] = (places[left] + places[right] * MIRROR) / 2.0
                places[right] = places[left] * MIRROR
    neck, narrowing = neck_height(fit.solid, _level(fit, hanim.SHOULDER))
    fit.doubt("no neck shows below the head", narrowing, 0.97, 1.0, 0.8)
    fit.joints |= trunk_joints(fit.solid, fit.joints, neck) | dict(hints)
    fit.tips[hanim.SKULL] = np.array([fit.joints[hanim.SKULL][0], 0.98, fit.joints[hanim.SKULL][2]])
    _weigh_proportions(fit)
    return fit


def _free_arms(solid: Solid) -> tuple[Solid, tuple[Arm, Arm] | None]:
    """Hands that touch the thighs come free once the solid is peeled."""
    peeled = solid
    for _ in range(3):
        if (arms := find_arms(peeled)) and all(np.ptp(arm.line, axis=0).max() > 0.14 for arm in arms):
            return peeled, arms
        peeled = peeled.peeled().in_one_piece()
    return solid, None


def _fit_arm(fit: Fit, solid: Solid, arm: Arm, side: int, hints: Mapping[int, Floats]) -> None:
    shoulder, elbow, wrist = (pair[side] for pair in _LIMBS[4:])
    fit.joints[shoulder] = hints[shoulder] if shoulder in hints else find_shoulder(solid, arm, 1.0 - 2.0 * side)
    fit.joints[elbow], fit.joints[wrist], fit.tips[wrist] = arm_joints(arm, fit.joints[shoulder])
    fit.joints |= {joint: hints[joint] for joint in (elbow, wrist) if joint in hints}
    if np.linalg.norm(fit.tips[wrist] - fit.joints[wrist]) > 0.2:
        fit.tips[wrist] = fit.joints[wrist] + _HAND * (fit.joints[wrist] - fit.joints[elbow])


def _fit_legs(fit: Fit, solid: Solid, arms: tuple[Arm, Arm], hints: Mapping[int, Floats]) -> None:
    shoulders = _level(fit, hanim.SHOULDER)
    crotch = crotch_height(solid, 0.75 * shoulders)
    hinted = [hints[hip][1] for hip in hanim.HIP if hip in hints]
    if not hinted:
        fit.doubt("no gap shows between two legs", crotch / shoulders, 0.35, 0.02, 0.45)
    hips = float(np.mean(hinted)) if hinted else hip_height(crotch, shoulders)
    legs = ~(arms[LEFT].cells | arms[RIGHT].cells)
    for side in (LEFT, RIGHT):
        joints, fit.tips[hanim.TOE[side]] = leg_joints(solid, legs, side, hips, shoulders)
        fit.joints |= {joint: hints.get(joint, place) for joint, place in joints.items()}


def _weigh_proportions(fit: Fit) -> None:
    joints = fit.joints
    shoulders = _level(fit, hanim.SHOULDER)
    fit.doubt("the arms join the trunk too low for a person's", shoulders, 0.6, 0.4)
    fit.doubt("there is no head above the shoulders", shoulders, 0.88, 0.94)
    fit.doubt("the hips are not below the shoulders", shoulders - _level(fit, hanim.HIP), 0.12, 0.04)
    unlike = max(float(np.linalg.norm(joints[left] - joints[right] * MIRROR)) for left, right in _LIMBS)
    fit.doubt("the limbs of the two sides differ", unlike, 0.06, 0.4, 0.3)
    places = np.array([joints[joint] for pair in _LIMBS for joint in pair])
    fit.doubt("some joints lie outside the mesh", float(fit.solid.holds(places).mean()), 0.95, 0.4)
    for shoulder, wrist in zip(hanim.SHOULDER, hanim.WRIST, strict=True):
        reach = float(np.linalg.norm(joints[wrist] - joints[shoulder]))
        fit.doubt("the arms are too short or too long for a person's", abs(reach - 0.3), 0.13, 0.28)


def _level(fit: Fit, pair: tuple[int, int]) -> float:
    return float(fit.joints[pair[LEFT]][1] + fit.joints[pair[RIGHT]][1]) / 2.0
