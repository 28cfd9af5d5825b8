"""A whole gait for a body's abilities: a few cycles solved, and the rest of the table filled in between them."""

import numpy as np

from walkon.arrays import Floats, Row, Rows
from walkon.body import abilities as a
from walkon.body.abilities import FLEXION
from walkon.gait import cycles as c
from walkon.gait import patterns
from walkon.gait.adapting.habit import Habit, bear, usual_cycle
from walkon.gait.adapting.manner import USUAL_SPEED, Manner
from walkon.gait.adapting.problem import adapt_cycle
from walkon.motion import posture as p
from walkon.progress import tracked

_OWN_PACE = c.FIRST_WALK + c.WALK_SPEEDS.index(USUAL_SPEED)
# Each row that is solved, and the one whose answer it starts from, which keeps one strategy through all speeds.
_SOLVED = (
    (_OWN_PACE, None),
    (c.LAST_WALK, _OWN_PACE),
    (_OWN_PACE - 2, _OWN_PACE),
    (c.FIRST_WALK + 2, _OWN_PACE - 2),
    (c.ON_THE_SPOT, None),
    (c.BACKWARD, None),
)


def walking_cycle(normal: Rows, manner: Manner, speed: float, start: Floats | None = None) -> tuple[Row, Floats]:
    """One cycle at a dimensionless speed, and unknowns to `start` a like one from. `normal` is the normal gait."""
    stride = manner.stride(speed)
    return adapt_cycle(Habit(usual_cycle(normal, stride), manner, speed, stride / speed), manner, start)


def adapted_gait(normal: Rows, manner: Manner) -> Rows:
    gait, habits, own = normal.copy(), manner.habits(), manner.pace * USUAL_SPEED
    speeds = np.interp(normal["speed"], (0.0, USUAL_SPEED, c.WALK_SPEEDS[-1]), (0.0, own, manner.top_speed))
    answers: dict[int | None, Floats | None] = {None: None}
    for row, nearest in tracked(_SOLVED, "Adapting the gait", len(_SOLVED)):
        if row >= c.FIRST_WALK:
            gait[row], answers[row] = walking_cycle(normal, manner, speeds[row], answers[nearest])
            continue
        stride, seconds = (
            normal["stride"][row] * (1 - habits["shortening"]),
            patterns.SPOT_CYCLE * (1 + habits["dwelling"]),
        )
        gait[row], _ = adapt_cycle(Habit(usual_cycle(normal, stride), manner, stride / seconds, seconds), manner)

    solved = sorted(row for row, _ in _SOLVED)
    for row in set(range(c.FIRST_WALK, c.LAST_WALK)) - set(solved):
        below, above = max(each for each in solved if each < row), min(each for each in solved if each > row)
        share = np.interp(manner.stride(speeds[row]), gait["stride"][[below, above]], (0, 1))
        gait[row] = c.blended(gait[[below]], gait[[above]], share)[0]
        gait["speed"][row] = speeds[row]
    gait[c.STANDING] = _standing(normal[c.STANDING], gait[c.ON_THE_SPOT], manner)
    for habit, value in habits.items():
        gait[habit] = value
    return gait


def _standing(usual: Row, spot: Row, manner: Manner) -> Row:
    row, knees = spot.copy(), list(a.KNEE)
    row["body"] = usual["body"]
    bear(row["body"], manner)
    for channel in (p.FORE, p.PELVIS_PITCH):
        row["body"][..., channel] = spot["body"][..., channel].mean()
    least, most = manner.abilities["ranges"][knees, FLEXION].T
    bent = np.maximum(patterns.STANDING_KNEE + manner.abilities["held"][knees, FLEXION], least + np.radians(1.5))
    row["legs"][..., c.KNEE] = np.maximum(np.minimum(bent, most), np.radians(2))[:, None]
    # A heel that stays up through a stance on the spot is up in standing too.
    grounded = spot["legs"][:, c.LEG_INTERVALS // 4 : c.LEG_INTERVALS * 3 // 4, c.PITCH]
    row["legs"][..., c.PITCH] = np.minimum(grounded.max(axis=1), 0.0)[:, None]
    return row
