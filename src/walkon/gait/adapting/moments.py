"""The moments that a standing leg's muscles must supply, in N m per kg of body mass.

Each is that of normal walking, plus what gravity adds when the masses above the joint are carried differently.
"""

import numpy as np

from walkon.arrays import Floats
from walkon.body.abilities import ABDUCTION, FLEXION, NEGATIVE, POSITIVE
from walkon.gait.adapting.manner import HIP_PAIN, LEGS, Manner

# Through the stance, shaped on Schwartz, Rozumalski and Trost 2008, with the abductors' raised to an adult's.
_ABDUCTORS = {0: 0.0, 0.05: 0.0, 0.24: 0.8, 0.5: 0.74, 0.74: 0.72, 0.97: 0.0}
_HIP_EXTENSORS = {0: 0.38, 0.1: 0.55, 0.2: 0.5, 0.35: 0.22, 0.55: -0.05, 0.87: -0.6, 1.1: -0.6, 1.6: -0.3, 1.85: 0.05}
_KNEE_EXTENSORS = {0: -0.13, 0.13: 0.23, 0.22: 0.4, 0.4: 0.05, 0.65: -0.24, 0.85: -0.1, 1: 0.0}
_LOAD = {0: 0.0, 0.17: 1.0, 0.83: 1.0, 1: 0.0}

# The head, arms and trunk are 0.68 of the mass, centred a third of a leg above the hips (Winter 2009).
UPPER_LEVER = 0.68 * 0.33
_WEIGHT = 9.81 * 0.9  # per kg, times an adult's leg
_SLING = 1.6  # per radian: the fascia outside a hip that is let sag


class Moments:
    def __init__(self, manner: Manner, side: int, phase: Floats) -> None:
        """`phase` is the leg's in the normal cycle."""
        abilities, (hip, knee, _) = manner.abilities, LEGS[:, side]
        self._outward, self._load = 1 - 2 * side, _through(phase, _LOAD)
        self._sling = _SLING * abilities["drops_pelvis"][side]
        usual = np.array([_through(phase, keys) for keys in (_ABDUCTORS, _HIP_EXTENSORS, _KNEE_EXTENSORS)])
        strength = abilities["strength"][
            [hip, hip, knee], [ABDUCTION, FLEXION, FLEXION], [POSITIVE, NEGATIVE, NEGATIVE]
        ]
        # The abductors' pull is most of the force in the joint, so a painful hip spares them.
        strength[0] *= 1 - 0.6 * abilities["pain"][side, HIP_PAIN] ** 0.65
        # Healthy muscles have several times what walking asks, and the first loss comes out of that reserve.
        most = usual.max(axis=1) * (1.05 * strength + 5 * strength**24)
        usual *= 1 - manner.assistance.relief[side]
        usual[0] *= 1 - manner.assistance.propping[side]
        self._spare = most[:, None] - usual

    def shortfalls(self, pitch: Floats, roll: Floats, adduction: Floats, knee_ahead: Floats) -> list[Floats]:
        """From changes to the habitual cycle: the upper body's lean, the hip's sag, and the knee's place."""
        abductors = self._load * (self._outward * _WEIGHT * UPPER_LEVER * roll - self._sling * adduction)
        hip_extensors = _WEIGHT * UPPER_LEVER * pitch
        knee_extensors = self._load * _WEIGHT * 0.7 * (knee_ahead - UPPER_LEVER * pitch)
        added = (abductors, hip_extensors, knee_extensors)
        return [
            np.maximum(more - spare, 0.0) for more, spare in zip(added, self._spare, strict=True) if spare.min() < 1
        ]


def _through(phase: Floats, keys: dict[float, float]) -> Floats:
    return np.asarray(np.interp(phase, list(keys), list(keys.values()), period=2.0))
