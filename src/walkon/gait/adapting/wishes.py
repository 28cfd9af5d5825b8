"""What each joint of a leg would do if it were alone, and the bounds that its deficits set. Angles are radians."""

from dataclasses import dataclass

import numpy as np

from walkon.arrays import Floats
from walkon.body.abilities import ABDUCTION, FLEXION, NEGATIVE, POSITIVE
from walkon.gait.adapting.manner import HEEL_PAIN, LEGS, Manner
from walkon.gait.curves import LEAST_KNEE, clearance

HIP, KNEE, ANKLE, HIP_OUT, PITCH = range(5)  # three flexions, the hip's abduction and the foot's pitch
_MARGIN = np.radians(1.5)
_RESTING = np.radians([[4.0], [6.0], [0.0]])
_HANGING_FOOT, _HEELS_OFF = np.radians(-34), np.radians(-14)


@dataclass(frozen=True, slots=True, eq=False)
class Wishes:
    """Each is (5, samples), except the clearance."""

    angles: Floats
    weights: Floats
    least: Floats
    most: Floats
    clearance: Floats


def wishes_of(manner: Manner, side: int, usual: Floats, phase: Floats) -> Wishes:
    """`usual` are the five angles in normal walking, and `phase` is the leg's."""
    abilities, joints = manner.abilities, LEGS[:, side]
    weakness, stiffness = manner.weakness[joints, FLEXION], abilities["stiffness"][joints, None]

    def during(*corners: float) -> Floats:
        """1 between the middle two phases, 0 outside the outer two, and smooth between."""
        x = np.interp((phase - corners[0]) % 2.0, np.subtract(corners, corners[0]), (0, 1, 1, 0))
        return np.asarray(x * x * (3 - 2 * x))

    # The stride is already as short as small movements at the hips make it.
    kept = (1 - stiffness) * (1 - abilities["smallness"][joints, None])
    kept[HIP] = np.minimum(kept[HIP] / (1 - manner.smallness), 1.3)
    angles = usual.copy()
    angles[:3] = _RESTING + kept * (usual[:3] - _RESTING)
    rise = np.maximum(angles[:3] - _RESTING, 0.0)
    angles[HIP] -= 0.5 * weakness[HIP, POSITIVE] ** 2 * rise[HIP]
    angles[KNEE] -= 0.35 * weakness[KNEE, POSITIVE] ** 2 * rise[KNEE] * during(0.7, 1.0, 1.7, 2.0)
    angles[KNEE] -= (
        min(2 * abilities["snaps_knee"][side], 1.0) * (angles[KNEE] - LEAST_KNEE) * during(-0.1, 0.15, 0.7, 0.95)
    )
    # A weak calf lets the shin fall forward and gives no push.
    calf = weakness[ANKLE, NEGATIVE]
    angles[ANKLE] += calf * (
        np.radians(5) * during(0.4, 0.75, 0.85, 1.1) - np.minimum(angles[ANKLE], 0) * during(0.7, 0.85, 1.4, 1.7)
    )
    angles[:3] += abilities["held"][joints, FLEXION, None]

    ranges = np.array([*abilities["ranges"][joints, FLEXION], abilities["ranges"][joints[HIP], ABDUCTION], (-2, 2)])
    ranges += np.minimum(_MARGIN, np.ptp(ranges, axis=1, keepdims=True) / 4) * (1, -1)
    ranges[KNEE, NEGATIVE] = max(ranges[KNEE, NEGATIVE], min(LEAST_KNEE, ranges[KNEE, POSITIVE]), _MARGIN)
    ranges[KNEE, POSITIVE] = max(ranges[KNEE])
    angles[KNEE] = _squeezed(angles[KNEE], *ranges[KNEE])
    # A knee that is bent under the body takes the hip and the ankle with it.
    sinking = max(angles[KNEE].min() - usual[KNEE].min(), 0.0)
    angles[HIP] += 0.55 * sinking
    angles[ANKLE] += 0.45 * sinking * during(-0.2, 0.15, 1.0, 1.6)
    yielding = np.radians(22) * abilities["yields_knee"][side] * during(-0.2, 0.17, 0.25, 0.7)
    angles[:3] += np.array([[0.5], [1.0], [0.5]]) * yielding
    for joint in (HIP, ANKLE):
        angles[joint] = _squeezed(angles[joint], *ranges[joint])
    least, most = np.repeat(ranges.T[:, :, None], len(phase), axis=2)

    # With no load on it, a joint goes no further than its own muscles take it against gravity and its stiffness.
    unloaded, free = during(0.9, 1.15, 2.0, 2.22), np.radians(60)
    hindered = np.minimum(4 * (1 - kept[:, 0]) + 4 * weakness[:, POSITIVE], 1.0)
    most[KNEE] = np.minimum(
        most[KNEE], angles[KNEE] + free * (1 - hindered[KNEE]) ** 2 + np.radians(12) * (1 - during(0.7, 1.0, 1.75, 2.0))
    )
    hanging = angles[ANKLE] + weakness[ANKLE, POSITIVE] * np.minimum(_HANGING_FOOT - angles[ANKLE], 0.0)
    angles[ANKLE] += unloaded * (hanging - angles[ANKLE])
    tight = min(hindered[ANKLE] + max(-abilities["held"][joints[ANKLE], FLEXION], 0.0) / 0.1, 1.0)
    most[ANKLE] = np.minimum(most[ANKLE], angles[ANKLE] + np.radians(25 - 21 * unloaded) * (1 - tight * unloaded))

    # Weak dorsiflexors cannot lower the foot gently either, and a painful heel is kept off the ground.
    flat_by = 0.2 * (1 - 0.8 * weakness[ANKLE, POSITIVE])
    most[PITCH] = np.where(phase <= 1, np.interp(phase, (0.5 * flat_by, flat_by), (0.7, 0.0)), 2.0)
    shuffle = abilities["smallness"][joints[ANKLE]]
    most[PITCH] = np.minimum(most[PITCH], np.maximum(usual[PITCH], 0.0) * (1 - shuffle) + 0.5 * (1 - shuffle) ** 40)
    sore = min(abilities["pain"][side, HEEL_PAIN] / 0.6, 1.0)
    most[PITCH] += (
        sore**0.3
        * during(-0.4, -0.1, 0.6, 0.9)
        * (np.minimum(_HEELS_OFF * sore + (1 - sore) * usual[PITCH], most[PITCH]) - most[PITCH])
    )

    weights = np.array([[1.0], [1.0], [1.2], [0.25], [0.0]]) * np.ones_like(phase)
    weights[:3] *= 1 + 2.5 * stiffness
    weights[HIP] *= 1 - 0.1 * during(1.0, 1.3, 1.8, 2.0)
    weights[KNEE] *= 0.4 + 1.6 * during(-0.15, 0.1, 0.7, 1.1)
    weights[PITCH] = 3.0 * (np.abs(usual[PITCH]) < 0.01) * (phase < 1)
    angles[:3] = np.clip(angles[:3], least[:3], np.maximum(most[:3], least[:3]))

    # People lift a foot higher when they cannot trust it, and one that cannot be felt is held up and then stamped down.
    swing = np.maximum(phase - 1.0, 0.0)
    wary = 0.042 * weakness[ANKLE, POSITIVE] ** 3 * during(1.0, 1.35, 1.45, 1.85)
    unbent = max(1 - np.ptp(angles[KNEE]) / np.ptp(usual[KNEE]), 0.0)
    wary += 0.026 * unbent**2 * (1 - manner.smallness) ** 2 * during(1.15, 1.5, 1.62, 1.95)
    wary += 0.1 * abilities["numbness"][side] * during(1.1, 1.6, 1.74, 2.0)
    return Wishes(
        angles, weights, least, np.maximum(most, least), clearance(swing) * (1 - 0.3 * manner.smallness) + wary
    )


def _squeezed(curve: Floats, least: float, most: float) -> Floats:
    """Within a range, and with its shape kept: clipping would leave flat tops and corners."""
    ends = np.array([curve.min(), curve.max()])
    inside = np.clip(ends, least, most)
    # A joint that cannot straighten still moves, from where it has to start.
    inside[1] = min(max(inside[1], inside[0] + 0.52 * np.ptp(ends)), most)
    return np.asarray(inside[0] + (curve - ends[0]) * np.ptp(inside) / max(np.ptp(ends), 1e-9))
