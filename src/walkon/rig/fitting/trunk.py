"""Places the legs, the spine and the collarbones, by the rules of docs/rigging.md."""

import numpy as np
from scipy import ndimage

from walkon.arrays import Bools, Floats
from walkon.body import hanim
from walkon.rig.fitting.solid import Solid

_X, _Y, _Z = np.eye(3)
# Heights as shares of the way from the hips to the shoulders.
_SPINE = {hanim.VL5: 0.21, hanim.VL3: 0.37, hanim.VL1: 0.5, hanim.VT10: 0.65, hanim.VT6: 0.8}
_HIP, _ANKLE = 0.645, 0.055  # of the shoulders' height
_ABOVE_CROTCH = 0.07  # of the same
_BALL = 0.72  # of the way from the heel to the toes


def crotch_height(solid: Solid, below: float) -> float:
    """Where the gap between the legs ends: the lowest point of the trunk in the plane between them."""
    middle = int(solid.cells(np.zeros(3))[0])
    heights = solid.origin[1] + solid.cell * np.arange(solid.filled.shape[1])
    thickness = solid.filled[middle - 1 : middle + 2].sum(axis=2).min(axis=0)
    gaps = (heights < below) & (thickness < 0.35 * thickness[np.searchsorted(heights, below)])
    return float(heights[gaps].max(initial=0.0))


def hip_height(crotch: float, shoulders: float) -> float:
    """Thighs that touch and skirts hide the crotch, so one that is far lower than usual is not believed."""
    seen, usual = crotch + _ABOVE_CROTCH * shoulders, _HIP * shoulders
    trust = np.interp(seen / usual, (0.6, 0.72, 1.12, 1.25), (0.0, 0.7, 0.7, 0.3))
    return float(usual + trust * (seen - usual))


def leg_joints(solid: Solid, legs: Bools, side: int, hips: float, shoulders: float) -> tuple[dict[int, Floats], Floats]:
    """The joints, and the tip of the toes. `legs` marks the solid's points that are not of an arm."""
    points, outward = solid.points()[legs], 1.0 - 2.0 * side
    points = points[outward * points[:, 0] > 0.0]

    def middle(height: float) -> Floats:
        apart = np.abs(points[:, 1] - height)
        section = points[apart <= apart.min() + 1.5 * solid.cell]
        return np.array([section[:, 0].mean(), height, section[:, 2].mean()])

    low = _ANKLE * shoulders
    ankle, above = middle(low + 0.03), middle(low + 0.08)
    ankle += (ankle - above) * 0.6 * np.array([1.0, 1.0, 0.0])
    hip = (middle(hips) + middle(hips - 0.04)) / 2.0
    hip[1] = hips
    foot = points[points[:, 1] < points[:, 1].min() + 0.6 * low]
    front = foot[foot[:, 2] > np.interp(_BALL - 0.1, (0.0, 1.0), (foot[:, 2].min(), foot[:, 2].max()))]
    front = front if len(front) else foot
    ball = np.array([front[:, 0].mean(), 0.25 * low, np.interp(_BALL, (0, 1), (foot[:, 2].min(), foot[:, 2].max()))])
    ball[2] = max(ball[2], ankle[2] + 0.3 * low)
    joints = hip, middle(low + 0.51 * (hips - low)), ankle, ball
    pairs = hanim.HIP, hanim.KNEE, hanim.ANKLE, hanim.TOE
    tip = np.array([ball[0], ball[1], max(foot[:, 2].max(), ball[2] + 0.01)])
    return {pair[side]: joint for pair, joint in zip(pairs, joints, strict=True)}, tip


def neck_height(solid: Solid, shoulders: float) -> tuple[float, float]:
    """The narrowest level between the shoulders and the crown, and its width as a share of the head's."""
    levels = np.arange(shoulders + 0.015, max(shoulders + 0.6 * (1.0 - shoulders), shoulders + 0.03), solid.cell)
    areas = np.array([_central_area(solid, level) for level in levels])
    usual = (levels - shoulders - 0.05) / 0.1
    at = int(np.argmin(np.log(areas) + usual**2))
    head = max(_central_area(solid, level) for level in np.linspace(levels[at], 1.0, 8))
    return float(levels[at]), float(np.sqrt(areas[at] / head))


def trunk_joints(solid: Solid, limbs: dict[int, Floats], neck: float) -> dict[int, Floats]:
    """The spine runs up the middle of the trunk, not along the back, so that bending keeps its volume."""
    hips, shoulders = (np.mean([limbs[joint] for joint in pair], axis=0) for pair in (hanim.HIP, hanim.SHOULDER))
    rise = shoulders[1] - hips[1]
    heights = {joint: hips[1] + share * rise for joint, share in _SPINE.items()}
    heights[hanim.VT1] = shoulders[1] + 0.45 * (neck - shoulders[1])
    heights[hanim.SKULL] = neck + min(0.03, 0.25 * (1.0 - neck))
    for joint, share in ((hanim.VC4, 0.33), (hanim.VC2, 0.67)):
        heights[joint] = heights[hanim.VT1] + share * (heights[hanim.SKULL] - heights[hanim.VT1])
    joints = {hanim.ROOT: hips, hanim.SACROILIAC: hips}
    nape = solid.centred(np.array([shoulders[0], neck, shoulders[2]]), _Z)
    for joint, height in heights.items():
        on_line = hips + (shoulders - hips) * min((height - hips[1]) / rise, 1.0)
        joints[joint] = (on_line + solid.centred(on_line, _Z)) / 2.0 if joint in _SPINE else nape.copy()
        joints[joint][1] = height
    # A collarbone starts near the middle and a little below the shoulder, or a shrug would push the arm outward.
    for side, shoulder in enumerate(limbs[joint] for joint in hanim.SHOULDER):
        inner = shoulders + 0.2 * (shoulder - shoulders) - 0.004 * _Y
        joints[hanim.CLAVICLE[side]], joints[hanim.SCAPULA[side]] = inner, inner + 0.75 * (shoulder - inner)
    return joints


def _central_area(solid: Solid, level: float) -> int:
    x, y, _ = solid.cells(level * _Y)
    labels = ndimage.label(solid.filled[:, y])[0]
    return int(np.isin(labels, labels[x][labels[x] > 0]).sum()) + 1
