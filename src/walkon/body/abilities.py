"""What a body can do, as one row of numbers. Deficits compile to it, and everything that moves the body reads it."""

import numpy as np

from walkon.arrays import Row

_LIMB = ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
# The neck and the trunk stand for whole chains.
JOINT_NAMES = ("neck", "trunk", *(f"{side}_{joint}" for joint in _LIMB for side in "lr"))
NECK, TRUNK = 0, 1
# Each of these is (left, right).
SHOULDER, ELBOW, WRIST, HIP, KNEE, ANKLE = ((2 + 2 * place, 3 + 2 * place) for place in range(len(_LIMB)))

# Positive is: flexion (dorsiflexion at the ankle); abduction (toward the thumb at the wrist, eversion at the ankle,
# a bend to the left in the neck and trunk); inward rotation (pronation at the elbow, a turn to the left).
AXIS_NAMES = ("flexion", "abduction", "rotation")
FLEXION, ABDUCTION, ROTATION = range(3)
NEGATIVE, POSITIVE = 0, 1  # the two ends of a range, and the two directions of a muscle's pull

PAIN_SITES = ("hip", "knee", "heel", "forefoot")

# Degrees. Shoulder flexion and abduction, elbow flexion, hip flexion and abduction, and the knee's and the ankle's
# flexion are the means of young men in table 4.2 of the thesis (see docs/impairments.md). The rest are the norms of the
# American Academy of Orthopaedic Surgeons, rounded.
_HEALTHY = {
    "neck": ((-60, 55), (-45, 45), (-78, 78)),
    "trunk": ((-30, 80), (-35, 35), (-45, 45)),
    "shoulder": ((-61, 188), (-48, 134), (-90, 70)),
    "elbow": ((0, 142), (0, 0), (-80, 80)),
    "wrist": ((-70, 80), (-30, 20), (0, 0)),
    "hip": ((-30, 113), (-31, 53), (-45, 45)),
    "knee": ((0, 144), (0, 0), (0, 0)),
    "ankle": ((-38, 35), (-35, 15), (0, 0)),
}

_JOINTS = len(JOINT_NAMES)
# Every field is a float, so that one row can fade into another. Degrees of a deficit run from 0 (none) to 1.
ABILITIES = np.dtype(
    [
        ("ranges", "f8", (_JOINTS, 3, 2)),  # radians
        ("strength", "f8", (_JOINTS, 3, 2)),  # share of a healthy muscle's, toward each end of the range
        ("held", "f8", (_JOINTS, 3)),  # radians by which tone or habit shifts the joint's resting angle
        ("stiffness", "f8", _JOINTS),  # resistance to moving away from that angle; spasticity or rigidity
        ("slowness", "f8", _JOINTS),
        ("smallness", "f8", _JOINTS),  # movements fall short while their rhythm is kept; hypokinesia
        ("rest_tremor", "f8", _JOINTS),
        ("action_tremor", "f8", _JOINTS),
        ("incoordination", "f8", _JOINTS),
        ("pain", "f8", (2, len(PAIN_SITES))),  # under load, by side
        ("imbalance", "f8", 2),  # when standing on that leg
        ("numbness", "f8", 2),  # loss of the sense of where that leg is
        ("freezing", "f8"),
        ("festination", "f8"),
        ("fatigue", "f8"),
        # What a person does beyond what their deficits would lead one to expect; measured walks often show it.
        ("hurry", "f8"),
        ("long_steps", "f8"),
        ("short_stance", "f8", 2),  # that foot leaves the ground early
        ("yields_knee", "f8", 2),  # that knee sinks as it takes the weight
        # Preferences among compensations, by side.
        ("drops_pelvis", "f8", 2),  # 1 lets the pelvis drop over weak abductors; 0 leans the trunk
        ("snaps_knee", "f8", 2),  # how far a weak knee locks backward in stance
        ("swings_wide", "f8", 2),  # how much a leg that is too long is swung round rather than lifted
    ]
)


def healthy() -> Row:
    """A new row with no deficit."""
    row = np.zeros(1, ABILITIES)[0]
    row["ranges"] = np.radians([_HEALTHY[name.split("_")[-1]] for name in JOINT_NAMES])
    row["strength"] = 1.0
    return row
