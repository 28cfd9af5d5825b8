"""Clinical angles from landmarks. Each belongs to a side, and the signs mirror, so that the sides can be compared."""

import numpy as np

from walkon.arrays import Floats
from walkon.gait.lab.bands import standing_tilt
from walkon.gait.lab.series import LEVEL, UP, dot, length, square_to, unit
from walkon.gait.lab.trial import LANDMARKS, OUTWARD, Trial

# What a positive angle means. The first nine make the Gait Profile Score.
ANGLES = {
    "pelvis_tilt": "anterior",
    "pelvis_obliquity": "this side up",
    "pelvis_rotation": "this side forward",
    "hip_flexion": "flexion",
    "hip_adduction": "adduction",
    "hip_rotation": "internal",
    "knee_flexion": "flexion",
    "ankle_dorsiflexion": "toes up",
    "foot_progression": "toes in",
    "foot_pitch": "toes up from the floor",
    "thigh_angle": "knee forward",
    "shank_angle": "ankle forward",
    "trunk_tilt": "forward",
    "trunk_side_lean": "towards this side",
    "trunk_rotation": "this side forward",
    "upper_arm_angle": "elbow forward",
    "elbow_flexion": "flexion",
}
PROFILE_ANGLES = tuple(ANGLES)[:9]


def clinical_angles(trial: Trial, points: Floats, forward: Floats) -> dict[str, Floats]:
    """Degrees (..., 2) of landmarks (..., LANDMARKS, 2, 3) that travel along the level unit `forward` (..., 3)."""
    at = {name: points[..., index, :, :] for index, name in enumerate(LANDMARKS)}
    ahead = forward[..., None, :]
    left = np.cross(UP, ahead)

    def from_vertical(down: Floats) -> Floats:
        return np.arctan2(dot(down, ahead), -down[..., 1])

    def turned_forward(across: Floats) -> Floats:
        return np.asarray(np.arctan2(dot(across, ahead), dot(across, left)) * OUTWARD)

    pelvis_left, pelvis_up, pelvis_ahead = _pelvis_axes(at, left, trial)
    thigh_up, shank_up = unit(at["hip"] - at["knee"]), unit(at["knee"] - at["ankle"])
    knee_axis = (at["knee_side"] - at["knee"]) * OUTWARD[:, None]
    thigh_left = square_to(np.where(np.isnan(knee_axis), pelvis_left, knee_axis), thigh_up)
    foot = unit(at["toe"] - at["heel"])
    trunk = _middle(at["shoulder"]) - _middle(at["hip"])
    upper_arm, forearm = at["elbow"] - at["shoulder"], at["wrist"] - at["elbow"]

    # The pelvis turns, then lists, then tilts (Baker 2001). The hip flexes, then adducts, then turns.
    radians = {
        "pelvis_tilt": np.arctan2(-pelvis_ahead[..., 1], pelvis_up[..., 1]),
        "pelvis_obliquity": _arcsin(pelvis_left[..., 1]) * OUTWARD,
        "pelvis_rotation": turned_forward(pelvis_left),
        "hip_flexion": np.arctan2(-dot(thigh_up, pelvis_ahead), dot(thigh_up, pelvis_up)),
        "hip_adduction": _arcsin(dot(thigh_up, pelvis_left)) * OUTWARD,
        "hip_rotation": -OUTWARD
        * np.arctan2(dot(np.cross(thigh_left, thigh_up), pelvis_left), dot(thigh_left, pelvis_left)),
        "knee_flexion": np.arctan2(dot(np.cross(thigh_up, shank_up), thigh_left), dot(thigh_up, shank_up)),
        "ankle_dorsiflexion": _arcsin(dot(foot, shank_up)),
        # Out of the plane of travel, not about the vertical, which has no meaning once the foot points down.
        "foot_progression": -OUTWARD * _arcsin(dot(foot, left)),
        "foot_pitch": np.arctan2(foot[..., 1], np.copysign(length(foot * LEVEL), dot(foot, pelvis_ahead * LEVEL))),
        "thigh_angle": from_vertical(-thigh_up),
        "shank_angle": from_vertical(-shank_up),
        "trunk_tilt": -from_vertical(-trunk),
        "trunk_side_lean": np.arctan2(dot(trunk, left), trunk[..., 1]) * OUTWARD,
        "trunk_rotation": turned_forward(_across(at["shoulder"])),
        "upper_arm_angle": from_vertical(upper_arm),
        "elbow_flexion": np.arctan2(length(np.cross(upper_arm, forearm)), dot(upper_arm, forearm)),
    }
    return {
        name: np.broadcast_to(np.nan if name in trial.unknown else np.degrees(angle), foot.shape[:-1])
        for name, angle in radians.items()
    }


def _pelvis_axes(at: dict[str, Floats], left: Floats, trial: Trial) -> tuple[Floats, Floats, Floats]:
    """Left, up and ahead. Where the trial has no tilt to give, the pelvis is taken to keep its usual one."""
    across = _across(at["asis"])
    ahead: Floats = _middle(at["asis"]) - _middle(at["psis"])
    if np.isnan(ahead).all() and "pelvis_tilt" in trial.unknown:
        for substitute in (_across(at["hip"]), left):
            across = np.where(np.isnan(across), substitute, across)
        ahead = unit(np.cross(across, UP)) - UP * np.tan(np.radians(standing_tilt()))
    across = unit(across)
    ahead = square_to(ahead, across)
    return across, np.cross(ahead, across), ahead


def _across(pair: Floats) -> Floats:
    return pair[..., :1, :] - pair[..., 1:, :]


def _middle(pair: Floats) -> Floats:
    return (pair[..., :1, :] + pair[..., 1:, :]) / 2


def _arcsin(sine: Floats) -> Floats:
    return np.asarray(np.arcsin(np.clip(sine, -1, 1)))
