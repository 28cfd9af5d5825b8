"""The stepper's state: a row for each walker and one for each foot.

A place is (x, z, heading). A station is the place where a walker would stand if both feet stopped beside the one that
has just landed. Fields that come in pairs hold a value for the start and for the end of the current step.
"""

import numpy as np

from walkon.gait.cycles import LEG_CHANNELS

MOST_WAYPOINTS = 32
CHANGES = 3  # the gaits that a walker passes through when their condition changes
MOVING, STICKING, FROZEN = range(3)
STANDS, STARTS, STEPS, SETTLES = range(4)

WALKER = np.dtype(
    [
        ("key", "i8"),  # of this person's noise
        ("gait", "i8"),  # the first row of their cycles
        ("rest", "i8"),  # the row that they stand in
        ("changes", "i8", CHANGES),  # gaits to come, the next one last
        ("change_times", "f8", CHANGES),
        ("changes_left", "i8"),
        ("shifting", "?"),  # they are settling from one way of standing to another
        ("frozen", "i8"),
        ("thawed_until", "i8"),  # a count of steps
        ("tired", "f8"),
        ("tired_at", "f8"),
        # The current step, which runs from one foot's landing to the other's.
        ("state", "i8"),
        ("support", "i8"),  # the side that landed as it began
        ("count", "i8"),
        ("began", "f8"),
        ("seconds", "f8"),
        ("speed", "f8"),  # dimensionless
        ("closing", "?"),  # it brings the feet side by side
        ("station", "f8", 3),
        ("path", "f8", (2, 3)),
        ("path_rate", "f8", (2, 3)),
        ("cycle", "f8", 2),  # a fractional row
        ("running", "f8", 2),
        ("sag", "f8", 2),  # metres that the rear leg would hold the pelvis above where the front leg would
        ("lean", "f8", (2, 2)),  # pitch and roll into an acceleration
        ("glance", "f8", 2),  # the head's yaw into a turn
        ("level", "f8", 2),  # of the ground below the body, smoothed over steps
        # The order being carried out.
        ("going", "?"),
        ("runs", "?"),
        ("sidles", "?"),  # steps sideways or backward rather than turn to the way
        ("has_facing", "?"),
        ("facing", "f8"),
        ("departure", "f8"),
        ("wanted_speed", "f8"),  # dimensionless
        ("tempo", "f8"),  # stretches every step, to arrive on time
        ("waypoint", "i8"),
        ("last_waypoint", "i8"),
        ("route", "f8", (MOST_WAYPOINTS, 2)),
    ],
    align=True,
)

FOOT = np.dtype(
    [
        ("anchor", "f8", 3),  # the footprint that it stands on, or has left
        ("aim", "f8", 3),  # the footprint that it set off for
        ("goal", "f8", 3),  # the one it will land on, which a runner chooses only in mid-air
        ("phase", "f8", 2),
        ("lift_off", "f8"),  # the share of the step at which it leaves the ground; 0 if it does not
        ("push_off", "f8"),  # the pitch that it had beyond its cycle's as it left the ground
        ("detour", "f8", 2),  # how far the middle of its swing bows round the other foot, in x and z
        # Where it is in this frame.
        ("ankle", "f8", 3),
        ("yaw", "f8"),
        ("stance", "f8"),  # from 0 to 1 on the ground, 1 in the air
        ("swing", "f8"),  # from 0 to 1 in the air, 0 on the ground
        ("channels", "f8", LEG_CHANNELS),  # what the cycle asks of this leg
    ],
    align=True,
)

FOOT_STRIKE = np.dtype([("time", "f8"), ("person", "i8"), ("side", "i8")])
