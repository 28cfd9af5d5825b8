"""Trainers, lofted in rings from a flat sole up to the ankle."""

import numpy as np

from walkon.arrays import Floats
from walkon.body import hanim
from walkon.body.human.looks import linear
from walkon.body.human.surface import Surface, bound_to, join, mix, smoothstep, unit
from walkon.body.model import Measures, Part
from walkon.geometry.mesh import Material

_MATERIAL = Material("shoes", roughness=0.7)
_RIGID_BELOW = 0.016  # metres: lower vertices follow one joint only, as the floor sees them
_SOLE, _TREAD, _SOCK, _LACE = (linear(color) for color in ("#efece4", "#9c8463", "#4a4b52", "#f2f0ea"))

# The outline, from the heel (0) to the tip (1): its reach to the outer and the inner side, in half widths.
_STATIONS = (0, 0.007, 0.025, 0.06, 0.12, 0.2, 0.3, 0.42, 0.54, 0.63, 0.7, 0.76, 0.83, 0.89, 0.94, 0.975, 0.994, 1)
_OUTER = (0, 0.2, 0.39, 0.58, 0.73, 0.79, 0.81, 0.86, 0.95, 1, 1, 0.96, 0.86, 0.72, 0.54, 0.34, 0.15, 0)
_INNER = (0, 0.2, 0.39, 0.58, 0.73, 0.78, 0.76, 0.76, 0.86, 0.96, 1, 1, 0.95, 0.85, 0.69, 0.47, 0.23, 0)
_BALL_STATION = _STATIONS.index(0.7)

# The upper, from the welt to the collar: how far each ring has drawn in, and risen at the toe and at the heel.
_DRAWN_IN = (0, 0.015, 0.07, 0.17, 0.3, 0.45, 0.6, 0.75, 0.88, 1)
_TOE_RISE = (0, 0.11, 0.21, 0.28, 0.345, 0.45, 0.6, 0.76, 0.9, 1)
_HEEL_RISE = (0, 0.14, 0.28, 0.42, 0.55, 0.67, 0.78, 0.87, 0.94, 1)


def _around(values: tuple[float, ...], back: tuple[float, ...] | None = None) -> Floats:
    """From the tip, back along the outer side, and forward along the inner."""
    return np.array([*values[::-1], *(back or values)[1:-1]], dtype=float)


def _weights(points: Floats, ball: float, length: float) -> Floats:
    ahead = points[..., 2] - ball
    blur = 1e-4 + 0.1 * length * smoothstep(_RIGID_BELOW, _RIGID_BELOW + 0.08 * length, points[..., 1])
    on_toe = np.where(points[..., 1] < _RIGID_BELOW, ahead > 1e-6, smoothstep(-blur, blur, ahead))
    return mix(bound_to(hanim.ANKLE[0]), bound_to(hanim.TOE[0]), on_toe)


def _laces(upper: Floats, length: float) -> Floats:
    """Flat bars across the instep, (laces, 3, 5, 3)."""
    across = upper[:, [-5, -3, 0, 3, 5]]
    bars = []
    for place in np.linspace(4.7, 8.3, 5):
        row = int(place)
        middle = mix(across[row], across[row + 1], place - row)
        upward = unit(across[row + 1, 2] - across[row, 2]) * 0.011 * length
        proud = np.outer([0.0, 1.0, 1.1, 1.0, 0.0], [0.0, 0.011 * length, 0.005 * length])
        bars.append([middle - upward + 0.3 * proud, middle + proud, middle + upward + 0.3 * proud])
    return np.array(bars)


def make_shoes(joints: Floats, measures: Measures, color: Floats) -> Part:
    ankle, ball = joints[hanim.ANKLE[0]], joints[hanim.TOE[0], 2]
    length, along = measures.heel + measures.toe_tip, _around(_STATIONS)
    side = _around(_OUTER, tuple(-reach for reach in _INNER))
    x, z = ankle[0] + side * measures.foot_half_width, ankle[2] - measures.heel + along * length
    z[along == _STATIONS[_BALL_STATION]] = ball
    outline = np.stack([x, np.zeros_like(x), z], axis=1)
    inward = unit(np.cross((0, 1, 0), np.roll(outline, -1, axis=0) - np.roll(outline, 1, axis=0)))
    inward *= np.sign(inward[0, 2]) * -0.01 * length
    inward[along == _STATIONS[_BALL_STATION], 2] = 0.0

    def ring(height: Floats | float, inset: float) -> Floats:
        return np.asarray(outline + inset * inward + np.outer(height, (0, 1, 0)))

    def piece(grid: Floats, colors: Floats, closed: bool = True) -> Surface:
        return Surface.loft(grid, colors, _weights(grid, ball, length), closed)

    welt = length * np.interp(along, [0, 0.3, 0.7, 0.9, 1], [0.105, 0.1, 0.072, 0.074, 0.088])
    tread = length * (0.016 + 0.016 * smoothstep(0.85, 1.0, along))
    stations = np.arange(len(_STATIONS))
    underside = np.stack([outline[-stations], outline[stations]])
    midsole = np.stack([ring(tread, 0), ring(0.55 * welt, 0), ring(0.93 * welt, 0.4), ring(welt, 1.3)])

    turn = np.arctan2(side, (along - 0.5) * 3.2)
    front = smoothstep(0.15, 0.95, along)
    collar_height = ankle[1] + length * (-0.03 + 0.05 * front)
    collar = np.stack([0.125 * length * np.sin(turn), collar_height, length * (0.01 + 0.17 * np.cos(turn))], axis=1)
    collar += ankle * (1, 0, 1)
    base = ring(welt, 1.3)
    upper = mix(base, collar, np.array(_DRAWN_IN)[:, None])
    rise = mix(np.array(_HEEL_RISE), np.array(_TOE_RISE), smoothstep(0.3, 0.95, along)).T
    upper[..., 1] = welt + rise * (collar_height - welt)
    row = np.arange(len(_DRAWN_IN))[:, None]
    panels = np.maximum(smoothstep(0.13, 0.06, along), smoothstep(6.5, 5.0, abs(turn) * 10) * (row > 4))
    shade = (1.0 - 0.3 * panels) * np.where(row == 0, 0.6, 1.0)

    centre = collar.mean(axis=0)
    sock = np.stack([collar, mix(collar, centre, 0.16), mix(collar, centre, 0.25) + np.array([0, 0.3 * length, 0])])
    on_shin = mix(bound_to(hanim.ANKLE[0]), bound_to(hanim.KNEE[0]), np.array([[0.0], [0.0], [1.0]]))
    left = join(
        [
            piece(underside, _TREAD, closed=False),
            piece(np.stack([outline, ring(tread, 0)]), _TREAD),
            piece(midsole, _SOLE),
            piece(upper, color * shade[..., None]),
            piece(_laces(upper, length), _LACE, closed=False),
            Surface.loft(sock, _SOCK, on_shin, closed=True),
        ]
    )
    return join([left, left.mirrored()]).part(_MATERIAL)
