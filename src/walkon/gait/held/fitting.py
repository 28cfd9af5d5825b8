"""Size an aid to a person. The constants are metres for an adult of 1.75 m, and shrink with `scale`."""

import math

import numpy as np

from walkon.arrays import Row
from walkon.body import abilities as a
from walkon.body.aids import SIDE_NAMES, Aid, spared_leg
from walkon.body.equipment import KINDS
from walkon.gait import cycles as c
from walkon.gait.held import rows as r
from walkon.motion import posture as p
from walkon.motion.arms import PALM

# A forearm crutch: its grip is ahead of its shaft, and its cuff leans back along the forearm.
CRUTCH_GRIP_AHEAD, CRUTCH_BEND = 0.06, math.radians(14)
# Ahead of the person's station.
FRAME_REAR, FRAME_GRIP, FRAME_FRONT = 0.03, 0.19, 0.47
ROLLATOR_REAR, ROLLATOR_GRIP, ROLLATOR_FRONT = 0.12, 0.23, 0.72
WHEEL_RADIUS, CASTER_TRAIL, CASTER_IN = 0.1, 0.035, 0.04

_KINDS = {
    "cane": r.CANE,
    "crutches": r.CRUTCHES,
    "walker": r.FRAME,
    "rollator": r.ROLLATOR,
    "white-cane": r.WHITE_CANE,
    "ankle-brace": r.BRACE,
}
_ADULT_LEG = 0.92
_STRAIGHTEST = math.radians(12)
_HANGING = 0.95  # of the arm's reach, from the shoulder down to a grip


def fit(holding: Row, aid: Aid, size: Row, abilities: Row, standing: Row) -> None:
    """Fill in what a fitted aid is, and its measures. `standing` is the cycle in which the person stands."""
    kind = holding["kind"] = _KINDS[aid.works_as]
    holding["model"] = list(KINDS).index(aid.name)
    paired = kind in (r.CRUTCHES, r.FRAME, r.ROLLATOR)
    holding["sides"] = [paired or aid.side in (name, "both") for name in SIDE_NAMES]
    spared = spared_leg(aid, abilities)
    holding["moves_with"] = (1, 0) if kind == r.CRUTCHES and aid.pattern in ("two-point", "four-point") else spared
    holding["moves_first"] = aid.pattern in ("four-point", "step-to")
    holding["raised_leg"] = spared if aid.pattern == "swing-through" else -1

    scale = holding["scale"] = size["leg"] / _ADULT_LEG
    holding["reach"] = [_reach(size, abilities, side) for side in range(2)]
    shoulder_out, shoulder_up, _ = size["shoulder"]
    if kind != r.WHITE_CANE:
        knee, stoop = standing["legs"][:, 0, c.KNEE].min(), standing["body"][0, 0, p.CHEST_PITCH]
        shoulder_up -= (size["thigh"] + size["shank"]) * (1.0 - math.cos(knee / 2))
        shoulder_up -= 0.8 * (size["shoulder"][1] - size["leg"]) * (1.0 - math.cos(stoop))
    grip_out = holding["grip_out"] = size["trunk"][:, 1].max() + 1.15 * size["arm_radius"]
    # A broad person's arms slant outward, and an aid that is set far ahead needs more of them.
    arm = (_HANGING - 0.02 * holding["moves_first"]) * holding["reach"][holding["sides"] == 1].min()
    hanging = math.sqrt(max(arm**2 - (grip_out - shoulder_out) ** 2, 0.25 * arm**2))
    holding["height"] = 0.87 * shoulder_up if kind == r.WHITE_CANE else shoulder_up - hanging
    if kind == r.CRUTCHES:
        # Forearm and hand lie near the line from the shoulder to the tip, which must pass the hip.
        levels, widths = size["trunk"][:, 0], size["trunk"][:, 1]
        drops = np.maximum(size["shoulder"][1] - levels, 1.5 * size["upper_arm"])
        slant = ((widths + 0.9 * size["arm_radius"] - shoulder_out) / drops).max()
        slant = min(slant, 0.06 + 0.72 * slant)
        holding["base_out"] = shoulder_out + slant * shoulder_up
        holding["height"] = math.hypot(shoulder_up, slant * shoulder_up) - arm
    elif paired:
        holding["grip_out"] += 0.015 * scale
        holding["base_out"] = holding["grip_out"] + (0.065 + 0.06 * abilities["imbalance"].min()) * scale


def _reach(size: Row, abilities: Row, side: int) -> float:
    bend = max(abilities["ranges"][a.ELBOW[side], a.FLEXION, a.NEGATIVE] - 0.3 * _STRAIGHTEST, _STRAIGHTEST)
    upper, lower = size["upper_arm"], size["forearm"] * (1.0 - 0.93 * PALM[1])
    return float(np.sqrt(upper**2 + lower**2 + 2.0 * upper * lower * math.cos(bend)))
