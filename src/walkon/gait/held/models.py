"""The meshes of canes, crutches, frames and rollators, facing +Z.

A piece's origin is the middle of its grip, the point midway between its two grips, or its axle or pivot.
"""

import math
from functools import lru_cache

import numpy as np

from walkon.gait.held import fitting as f
from walkon.geometry.mesh import Mesh
from walkon.geometry.rigid import Vec, about_x, about_z
from walkon.geometry.solids import merged, mirrored, moved, rounded_box, tube, turned, wheel

_RUBBER, _FOAM, _PLASTIC = (0.02, 0.02, 0.022), (0.035, 0.035, 0.04), (0.07, 0.075, 0.085)
_ALUMINIUM, _BRONZE, _BLUE = (0.42, 0.44, 0.47), (0.16, 0.065, 0.025), (0.02, 0.12, 0.36)
_WHITE, _RED, _WINE = (0.92, 0.92, 0.9), (0.62, 0.02, 0.02), (0.33, 0.02, 0.035)
_UPRIGHT = about_z(math.pi / 2)
BALL_RADIUS = 0.022  # of a white cane's tip

Pieces = tuple[tuple[str, Mesh], ...]
_cached = lru_cache(maxsize=64)


@_cached
def cane(height: float, k: float) -> Pieces:
    """With a swan neck, which puts the hand over the shaft."""
    neck = [(0, 0, -0.05), (0, 0, 0.1), (0, -0.075, 0.1), (0, -0.15, 0), (0, -0.26, 0)]
    joint = -0.52 * height
    parts = [
        tube([*(k * np.array(neck)), (0, joint, 0)], 0.0115 * k, _BRONZE, bend=0.04 * k),
        _grip((0, 0, 0), k),
        *_lower_leg((0, joint, 0), (0, -height, 0), k),
    ]
    return (("cane", merged(parts)),)


@_cached
def crutches(height: float, k: float, forearm: float, arm_radius: float) -> Pieces:
    """Forearm crutches. The cuff, open in front, ends a little below the elbow."""
    back, joint = -f.CRUTCH_GRIP_AHEAD * k, -0.5 * height
    up = np.array([0.0, math.cos(f.CRUTCH_BEND), -math.sin(f.CRUTCH_BEND)])
    behind, cuff, radius = np.cross(up, (1, 0, 0)), up * 0.97 * forearm, 1.02 * arm_radius
    top = cuff + behind * (radius + 0.012 * k)
    parts = [
        tube([(0, joint, back), (0, 0.03 * k, back), top], 0.012 * k, _ALUMINIUM, bend=0.04 * k),
        tube([(0, -0.06 * k, back), (0, 0.03 * k, back), top + 0.02 * k * up], 0.0155 * k, _BLUE, bend=0.04 * k),
        tube([(0, -0.045 * k, back), (0, 0, back + 0.015 * k), (0, 0, 0)], 0.012 * k, _BLUE, bend=0.02 * k),
        _grip((0, 0, 0.006 * k), k),
        *_lower_leg((0, joint, back), (0, -height, back), k),
    ]
    turn = np.linspace(-2.55, 2.55, 15)[:, None]
    band = cuff + radius * (np.cos(turn) * behind + np.sin(turn) * (1, 0, 0))
    parts += [tube(band + up * rise * k, 0.0065 * k, _BLUE, sides=6) for rise in (-0.018, -0.009, 0.0, 0.009, 0.018)]
    crutch = merged(parts)
    return ("l_crutch", crutch), ("r_crutch", crutch)


@_cached
def white_cane(length: float, k: float) -> Pieces:
    """A folding long cane. `length` is from the hand to the middle of the ball."""

    def part(start: float, end: float, radius: float, color: Vec) -> Mesh:
        return tube([(0, -start * length, 0), (0, -end * length, 0)], radius * k, color)

    turn = np.linspace(0.0, math.pi, 9)
    ball = turned(BALL_RADIUS * k * np.column_stack([-np.cos(turn), np.sin(turn)]), _WHITE, sides=14)
    parts = [part(-0.05, 0.17, 0.012, _FOAM), part(0.17, 0.8, 0.009, _WHITE), part(0.8, 0.95, 0.0093, _RED)]
    parts += [part(0.95, 1.0, 0.008, _WHITE), moved(ball, (0, -length, 0))]
    parts += [part(joint, joint + 0.006, 0.0098, _PLASTIC) for joint in (0.38, 0.59)]
    return (("white_cane", merged(parts)),)


@_cached
def frame(height: float, k: float, grip_out: float, base_out: float) -> Pieces:
    rear, front = ((place - f.FRAME_GRIP) * k for place in (f.FRAME_REAR, f.FRAME_FRONT))

    def leg(top: float, foot: float, down: float) -> Vec:
        return grip_out + (base_out - grip_out) * down, -height * down, top + (foot - top) * down

    def back(down: float) -> Vec:
        return leg(-0.115 * k, rear, down)

    def fore(down: float) -> Vec:
        return leg(0.2 * k, front, down)

    def across(down: float) -> Mesh:
        x, y, z = fore(down)
        bar = [(x, y, z), (x - 0.03 * k, y, z + 0.06 * k), (0.03 * k - x, y, z + 0.06 * k), (-x, y, z)]
        return tube(bar, 0.011 * k, _ALUMINIUM, bend=0.03 * k)

    parts = [
        tube([back(0.62), back(0), fore(0), fore(0.62)], 0.0125 * k, _ALUMINIUM, bend=0.06 * k),
        tube([back(0.5), fore(0.5)], 0.01 * k, _ALUMINIUM),
        _grip((grip_out, 0, 0), k),
        *_lower_leg(back(0.62), back(1), k),
        *_lower_leg(fore(0.62), fore(1), k),
    ]
    parts += [tube([fore(down - 0.025), fore(down + 0.025)], 0.017 * k, _PLASTIC) for down in (0.14, 0.36)]
    side = merged(parts)
    return (("walker", merged([side, mirrored(side), across(0.14), across(0.36)])),)


@_cached
def rollator(height: float, k: float, grip_out: float, base_out: float) -> Pieces:
    radius, trail = f.WHEEL_RADIUS * k, f.CASTER_TRAIL * k
    axle = np.array([base_out - 0.03 * k, radius - height, (f.ROLLATOR_REAR - f.ROLLATOR_GRIP) * k])
    pivot = np.array([base_out - f.CASTER_IN * k, 2.3 * radius - height, (f.ROLLATOR_FRONT - f.ROLLATOR_GRIP) * k])
    grip = np.array([grip_out, 0.0, 0.0])
    crook, knee = np.add(grip, (0, 0, 0.13 * k)), np.add(pivot, (0, 0.09 * k, 0))
    seat_y = -0.33 * height
    fork = crook + (knee - crook) * (seat_y - 0.03 * k) / knee[1]

    def near(point: np.ndarray, *offsets: Vec) -> list[np.ndarray]:
        return [point + k * np.array(offset) for offset in offsets]

    seat_z, seat_out = fork[2] + 0.07 * k, fork[0]
    parts = [
        tube([grip, crook, crook + 0.3 * (knee - crook)], 0.011 * k, _ALUMINIUM, bend=0.05 * k),
        tube([crook + 0.2 * (knee - crook), knee, pivot], 0.015 * k, _WINE, bend=0.06 * k),
        tube([fork, *near(axle, (0, 0.13, 0.07)), axle], 0.014 * k, _WINE, bend=0.12 * k),
        tube(near(axle, (0, 0, 0), (0.03, 0, 0)), 0.009 * k, _ALUMINIUM),
        tube(near(pivot, (0, 0.05, 0), (0, 0, 0)), 0.021 * k, _PLASTIC),
        _grip(tuple(grip), k),
        # The brake: its loop under the grip, its cable, and its shoe over the wheel.
        rounded_box(k * np.array([0.036, 0.07, 0.04]), 0.012 * k, _PLASTIC, *near(grip, (0, -0.015, 0.085))),
        tube(
            near(grip, (0, -0.04, 0.08), (0, -0.058, -0.06), (0, -0.1, -0.06), (0, -0.085, 0.05), (0, -0.04, 0.09)),
            0.006 * k,
            _PLASTIC,
            bend=0.02 * k,
            sides=6,
        ),
        tube(
            [
                *near(grip, (0, -0.02, 0.1), (0.03, -0.06, 0.26)),
                *near(fork, (0.025, 0, 0)),
                *near(axle, (0.02, 0.13, 0.06)),
            ],
            0.003 * k,
            _RUBBER,
            bend=0.12 * k,
            sides=5,
        ),
        rounded_box(k * np.array([0.06, 0.018, 0.05]), 0.006 * k, _PLASTIC, *near(axle, (0.018, 0.112, 0.045))),
    ]
    side = merged(parts)
    hinge = crook + 0.24 * (knee - crook)
    backrest = np.array(near(hinge, (0, 0, 0), (0, 0.1, 0.3)))
    parts = [
        side,
        mirrored(side),
        tube([fork, fork * (-1, 1, 1)], 0.012 * k, _WINE),
        tube([knee, knee * (-1, 1, 1)], 0.012 * k, _WINE),
        rounded_box((2 * seat_out - 0.05 * k, 0.04 * k, 0.24 * k), 0.018 * k, _FOAM, (0, seat_y, seat_z)),
        rounded_box(
            (1.3 * seat_out, 0.15 * k, 0.15 * k), 0.025 * k, _PLASTIC, (0, seat_y - 0.1 * k, seat_z + 0.04 * k)
        ),
        tube([*backrest, *(backrest[::-1] * (-1, 1, 1))], 0.016 * k, _FOAM, bend=0.14 * k),
    ]
    prong = k * np.array([(0, 0, 0), (0.026, -0.005, 0), (0.026, -0.04, -0.01)])
    prong_mesh = tube([*prong, (0.026 * k, -1.3 * radius, -trail)], 0.008 * k, _PLASTIC, bend=0.015 * k, sides=8)
    caster, tyre = merged([prong_mesh, mirrored(prong_mesh)]), wheel(radius, 0.032 * k, _RUBBER, _ALUMINIUM)
    moving = (("caster", caster), ("front_wheel", tyre), ("rear_wheel", tyre))
    return ("rollator", merged(parts)), *((f"{side}_{name}", mesh) for name, mesh in moving for side in "lr")


def _grip(at: Vec, k: float) -> Mesh:
    along = np.outer([-0.062, -0.054, -0.048, 0.0, 0.048, 0.054, 0.06], (0, 0, k))
    return tube(along + at, k * np.array([0.018, 0.018, 0.0145, 0.016, 0.0145, 0.017, 0.017]), _FOAM, sides=12)


def _lower_leg(joint: Vec, foot: Vec, k: float) -> list[Mesh]:
    """The part that slides to set the height: its collar, the tube and the ferrule, whose lowest point is `foot`."""
    start, end = np.array(joint), np.array(foot)
    down = (end - start) / np.linalg.norm(end - start)
    outline = [(0, 0), (0.0028, 0.007), (0.008, 0.0155), (0.013, 0.019), (0.022, 0.018), (0.055, 0.0135), (0.055, 0)]
    lean = about_x(math.atan2(-down[2], -down[1]))
    ferrule = moved(moved(turned(k * np.array(outline), _RUBBER, sides=14), rotation=_UPRIGHT), foot, lean)
    return [
        tube([start - 0.02 * k * down, start + 0.012 * k * down], 0.0148 * k, _PLASTIC),
        tube([start, end - 0.04 * k * down], 0.0098 * k, _ALUMINIUM),
        ferrule,
    ]
