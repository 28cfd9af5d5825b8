"""One cycle of the tables laid out in time, from the left foot's landing, so that both legs can be seen at once."""

from typing import NamedTuple

import numpy as np

from walkon.arrays import Floats, Row
from walkon.gait import cycles as c
from walkon.gait.adapting.figure import measure_leg
from walkon.motion import posture as p

SAMPLES = 80
TIME = np.arange(SAMPLES) / SAMPLES


class Curves(NamedTuple):
    """Each array is (channels, batch, samples)."""

    body: Floats  # a posture's channels, up to the chest's
    legs: tuple[Floats, Floats]
    lead: Floats  # (2, batch, 1)


class Layout:
    def __init__(self, row: Row) -> None:
        self.row = row
        stance, step = row["stance"], row["step"]
        self.starts = np.array([0.0, step[0]])
        self.own_time = (TIME - self.starts[:, None]) % 1.0
        self.phase = np.array([np.interp(self.own_time[side], (0, stance[side], 1), (0, 1, 2)) for side in (0, 1)])
        self.swing = np.maximum(self.phase - 1.0, 0.0)
        # The right foot leaves and lands, and then the left.
        self.events = np.array([0.0, step[0] + stance[1] - 1.0, step[0], stance[0], 1.0])

    def step_times(self) -> Floats:
        """The time of each node of the body's table, (2, nodes)."""
        return np.asarray(self.starts[:, None] + np.outer(self.row["step"], np.linspace(0, 1, c.STEP_INTERVALS + 1)))

    def body_at(self, time: Floats) -> Floats:
        """All of a posture's channels, (channels, times)."""
        nodes, table = self.step_times()[:, :-1].ravel(), self.row["body"][:, :-1].reshape(-1, p.CHANNELS)
        return np.array([np.interp(time, nodes, channel, period=1.0) for channel in table.T])

    def leg(self, side: int) -> Floats:
        nodes = np.linspace(0.0, 2.0, 2 * c.LEG_INTERVALS + 1)
        return np.array([np.interp(self.phase[side], nodes, channel) for channel in self.row["legs"][side].T])

    def curves(self) -> Curves:
        """As the row has them, in a batch of one."""
        body = self.body_at(TIME)[: p.HEAD_PITCH, None]
        return Curves(body, (self.leg(0)[:, None], self.leg(1)[:, None]), self.row["lead"][:, None, None])

    def measure(self, curves: Curves, side: int) -> Floats:
        """As `measure_leg`."""
        row, body, leg = self.row, curves.body, curves.legs[side]
        landing = (1.0 - row["passed"][side]) * row["stride"] / 2 + curves.lead[side]
        ahead = landing + row["stride"] * (leg[c.PROGRESS] - self.own_time[side]) - body[p.FORE]
        aside = row["width"] / 2 + leg[c.BOW] - (1 - 2 * side) * body[p.SIDE]
        given = np.array([leg[c.PITCH], leg[c.KNEE], aside, ahead, body[p.HEIGHT], leg[c.LIFT]])
        return measure_leg(body[p.PELVIS_PITCH : p.CHEST_PITCH], given, self.swing[side], side, row["toe_out"][side])
