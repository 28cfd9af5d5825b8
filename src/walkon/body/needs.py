"""What a row of abilities says about aids: which leg needs one, and whether an arm can use it."""

import math

import numpy as np

from walkon.arrays import Row
from walkon.body import abilities as a
from walkon.body.equipment import KINDS

_DRAWN_UP = math.radians(4)  # An arm that is weaker than the other and held flexed by more than this is paretic.


def arm_trouble(abilities: Row, side: int, aid: str) -> str | None:
    """Why this arm cannot use the aid, in words that follow "the left", or None if it can."""
    if (demand := KINDS[aid].demand) is None:
        return None
    joints = [a.SHOULDER[side], a.ELBOW[side], a.WRIST[side]]
    strength, other = (_arm_strength(abilities, arm) for arm in (side, 1 - side))
    if strength < demand.strength:
        return "arm is too weak"
    if abilities["held"][a.ELBOW[side], a.FLEXION] > _DRAWN_UP and strength < 0.95 * other:
        return "arm is paretic"
    if abilities["stiffness"][joints].min() > demand.stiffness:
        return "arm is too stiff"
    needs = (
        ("elbow moves", joints[1], a.FLEXION, demand.elbow),
        ("shoulder flexes", joints[0], a.FLEXION, demand.shoulder),
        ("shoulder abducts", joints[0], a.ABDUCTION, (0.0, demand.abduction)),
        ("shoulder rotates", joints[0], a.ROTATION, demand.rotation),
    )
    for movement, joint, axis, (low, high) in needs:
        least, most = np.degrees(abilities["ranges"][joint, axis])
        if least > low + 1e-6 or most < high - 1e-6:
            return f"{movement} only from {least:.0f} to {most:.0f} degrees"
    return None


def folds_freely(abilities: Row, side: int) -> bool:
    """Whether an arm can keep hold of a grip while its shoulder sinks to the level of it."""
    joints = [a.SHOULDER[side], a.ELBOW[side]]
    own, healthy = (row["ranges"][joints] for row in (abilities, a.healthy()))
    return bool((abs(own - healthy) < math.radians(15)).all())


def _arm_strength(abilities: Row, side: int) -> float:
    return float(abilities["strength"][[a.SHOULDER[side], a.ELBOW[side], a.WRIST[side]], a.FLEXION].min())


def leg_trouble(abilities: Row, side: int) -> float:
    """0 for a sound leg, and about the severity for a leg with one impairment."""
    joints = [a.HIP[side], a.KNEE[side], a.ANKLE[side]]
    spans, healthy = (np.diff(row["ranges"][joints, a.FLEXION]) for row in (abilities, a.healthy()))
    troubles = (
        1.0 - abilities["strength"][joints].min(),
        1.0 - (spans / healthy).min(),
        abilities["pain"][side].max(),
        *(abilities[field][joints].max() for field in ("stiffness", "incoordination", "smallness")),
        abilities["imbalance"][side],
        abilities["numbness"][side],
    )
    return float(max(troubles) + 0.05 * sum(troubles))


def foot_drop(abilities: Row, side: int) -> float:
    """From 0 to 1, how much an ankle fails to hold the foot up."""
    ankle = a.ANKLE[side]
    pulled_down = -abilities["held"][ankle, a.FLEXION] / math.radians(30)
    return float(max(1.0 - abilities["strength"][ankle, a.FLEXION, a.POSITIVE], min(pulled_down, 1.0)))
