"""The state of aids that are held or worn: a row for each one that somebody has, or is putting away.

A rest is where an aid stands: x, y, z, heading, pitch and roll. Fields with two ends hold a value for the start and for
the end of the walker's current step.
"""

import numpy as np

from walkon.arrays import Row
from walkon.geometry.easing import ease, glide
from walkon.kernels import routine

CANE, CRUTCHES, FRAME, ROLLATOR, WHITE_CANE, BRACE = range(6)
X, Y, Z, HEADING, PITCH, ROLL = range(6)
# A rollator's track adds these to the rest of the point between its casters. Each is for the left, then the right.
SWIVEL, FRONT_SPIN, REAR_SPIN = 6, 8, 10
TRACK_CHANNELS, TRACK_INTERVALS = 12, 24
MOST_PIECES = 7
CHANGE_SECONDS = 1.2  # to take an aid up or put it away
HANDS_SHARE = 0.65  # of that time, in which the hands move and the aid is unseen

HOLDING = np.dtype(
    [
        ("person", "i8"),
        ("kind", "i8"),
        ("model", "i8"),  # the aid's place among the kinds of equipment
        ("sides", "i8", 2),  # 1 for the hands that hold it, or the legs that wear it
        ("moves_with", "i8", 2),  # for each hand, the foot in whose step its stick moves
        ("moves_first", "?"),  # before that foot lifts, rather than with it
        ("raised_leg", "i8"),  # held off the ground between crutches, or -1
        ("since", "f8"),
        ("until", "f8"),
        # Its fit, in metres.
        ("scale", "f8"),  # of its parts, against those of an adult of 1.75 m
        ("reach", "f8", 2),  # from a shoulder to the palm, with the elbow as straight as it comfortably goes
        ("height", "f8"),  # of the grip
        ("grip_out", "f8"),  # from the midline
        ("base_out", "f8"),  # of a crutch's tip, a frame's foot or a wheel
        # The plan for the current step.
        ("planned", "?"),
        ("began", "f8"),  # these two are the walker's, and tell when the plan is out of date
        ("station", "f8", 3),
        ("rests", "f8", (2, 2, 6)),  # by hand and end; a frame has only the first
        ("moving", "f8", (2, 2)),  # by hand, the phases at which it lifts and lands
        ("track", "f8", (TRACK_INTERVALS + 1, TRACK_CHANNELS)),
        ("sweep", "f8", 2),  # a white cane's swing to the left, from -1 to 1
        ("extending", "f8", 4),  # how far it is held out: from, at what rate, to, and since when
        # Where it is in this frame.
        ("anchors", "f8", (2, 3)),  # by hand, what its arm must reach: a tip or a grip
        ("places", "f8", (MOST_PIECES, 3)),
        ("turns", "f8", (MOST_PIECES, 4)),
        ("shown", "f8"),
    ],
    align=True,
)


@routine
def taken_up(holding: Row, now: float) -> float:
    """How much of the arms and legs the aid has. They are in place before it appears, and stay until it has gone."""
    return glide(_presence(holding, now), 0.0, HANDS_SHARE)


@routine
def shown(holding: Row, now: float) -> float:
    return ease(_presence(holding, now), HANDS_SHARE, 1.0)


@routine
def _presence(holding: Row, now: float) -> float:
    return float(min((now - holding.since) / CHANGE_SECONDS, 1.0 - (now - holding.until) / CHANGE_SECONDS))
