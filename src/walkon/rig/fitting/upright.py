"""Which way up a mesh stands, and which way it faces."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from walkon.arrays import Floats
from walkon.geometry import quat
from walkon.motion.mapping.overrides import AXES
from walkon.motion.mapping.standing import axis, to_walkon
from walkon.rig.fitting.solid import Solid
from walkon.rig.surface import Surface

_CELLS = 100
_SQUARE = np.radians(8.0)  # A figure that faces this near an axis was meant to face along it.
_TOES = 0.006  # by which the feet's middle is at least ahead of the shanks'


@dataclass(frozen=True, slots=True, eq=False)
class Stance:
    up: str
    turn: Floats  # (3, 3), from the file's axes to walkon's
    origin: Floats  # on the floor below the figure, once it is turned
    height: float  # in the file's unit
    has_toes: bool

    def of(self, points: Floats) -> Floats:
        return np.asarray((points @ self.turn.T - self.origin) / self.height)


def stances(surface: Surface, up: str | None, forward: str | None) -> list[Stance]:
    """The ways in which the mesh could be a standing person, the likeliest first."""
    size = np.ptp(surface.points, axis=0)
    solid = Solid.of(surface, float(size.max()) / _CELLS).in_one_piece()
    ups = [up] if up else [name for name in AXES if abs(axis(name)) @ size > 0.6 * size.max()]
    ups = [name for name in ups if not forward or name[1] != forward[1]]
    ups.sort(key=lambda name: -_likeness(solid, name) - 0.1 * (name in ("+y", "+z")))
    return [_stance(surface, solid.points(), name, forward) for name in ups]


def _likeness(solid: Solid, up: str) -> float:
    """Two legs low down, and one trunk and one head above them."""
    slices = np.moveaxis(solid.filled, "xyz".index(up[1]), 0)[:: -1 if up[0] == "-" else 1]
    slices = slices[slices.any(axis=(1, 2))]

    def paired(low: float, high: float) -> float:
        some = slices[int(low * len(slices)) : int(high * len(slices)) + 1]
        areas = [np.sort(np.bincount(ndimage.label(each)[0][each], minlength=3))[::-1] for each in some]
        return float(np.mean([each[1] > 0.5 * each[0] for each in areas]))

    return paired(0.03, 0.15) + paired(0.15, 0.33) - paired(0.58, 0.72) - paired(0.88, 0.97)


def _stance(surface: Surface, cells: Floats, up: str, forward: str | None) -> Stance:
    usual = forward or ("-y" if up[1] == "z" else "+z")
    turn = quat.to_matrix(to_walkon(axis(up), axis(usual)))
    heights = surface.points @ turn[1]
    floor, height = heights.min(), float(np.ptp(heights))
    if not forward:
        across = np.linalg.eigh(np.cov((cells @ turn.T)[:, ::2].T))[1][:, 1]
        yaw = np.arctan(across[1] / (across[0] or 1e-12))
        square = np.round(yaw / (np.pi / 2)) * np.pi / 2
        turn = quat.to_matrix(quat.from_axis_angle((0, 1, 0), square if abs(yaw - square) < _SQUARE else yaw)) @ turn
    level, ahead = (cells @ turn[1] - floor) / height, cells @ turn[2] / height
    feet, shanks = ahead[level < 0.03], ahead[(level > 0.09) & (level < 0.16)]
    toes = float(feet.max() + feet.min() - shanks.max() - shanks.min()) / 2.0 if len(feet) and len(shanks) else 0.0
    if toes < -_TOES and not forward:
        turn = turn * np.array([[-1.0], [1.0], [-1.0]])
    middle = (cells @ turn.T).mean(axis=0)
    return Stance(up, turn, np.array([middle[0], floor, middle[2]]), height, abs(toes) > _TOES)
