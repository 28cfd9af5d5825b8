"""The meshes of a chair's left wheels, about their hubs."""

import numpy as np

from walkon.arrays import Floats, Row
from walkon.geometry.mesh import Mesh
from walkon.geometry.rigid import Vec
from walkon.geometry.solids import merged, mirrored, moved, ring, rounded_box, tube, turned, wheel

BLACK, METAL = (0.012, 0.012, 0.014), (0.52, 0.54, 0.57)
_TYRE = 0.026  # metres across
_SPOKES, _RIM_STAYS = 14, 6  # Many more spokes would seem to turn backward in a video.


def push_wheel(build: Row, paint: Vec) -> Mesh:
    radius, inner = build.wheel, build.wheel - _TYRE - 0.006
    out, rim = build.rim[0] - build.track, build.rim[1]
    hub = [(-0.03, 0.0), (-0.03, 0.028), (-0.018, 0.016), (0.018, 0.016), (0.03, 0.028), (0.036, 0.0)]
    parts = [
        ring(radius - _TYRE / 2.0, _TYRE, BLACK, sides=56),
        ring(inner, 0.022, paint, width=0.018, sides=48),
        moved(ring(rim, 0.018, METAL, sides=56), (out, 0.0, 0.0)),
        turned(hub, paint, sides=14),
        rounded_box((0.008, 0.018, 0.06), 0.004, (0.9, 0.55, 0.05), (0.0, 0.78 * inner, 0.0)),  # a reflector
    ]
    for spoke in range(_SPOKES):
        way = _outward(spoke / _SPOKES)
        parts.append(
            tube([0.024 * way + (0.027 if spoke % 2 else -0.027) * np.eye(3)[0], inner * way], 0.002, METAL, sides=4)
        )
    for stay in range(_RIM_STAYS):
        way = _outward((stay + 0.5) / _RIM_STAYS)
        parts.append(tube([inner * way, rim * way + out * np.eye(3)[0]], 0.004, METAL, sides=4))
    return merged(parts)


def drive_wheel(build: Row, paint: Vec) -> Mesh:
    radius, width = build.wheel, 0.42 * build.wheel
    cap = [(0.3 * width, 0.2 * radius), (0.52 * width, 0.17 * radius), (0.62 * width, 0.0)]
    return merged([wheel(radius, width, BLACK, METAL), turned(cap, paint, sides=16)])


def caster_fork(build: Row) -> Mesh:
    """From the swivel's axis, at the height of the caster's hub. The stem is long enough to follow the ground."""
    radius = build.caster
    x, crown = 0.42 * radius, 1.25 * radius
    prong = tube([(0.0, crown, 0.0), (x, crown, 0.0), (x, 0.0, -build.trail)], 0.12 * radius, METAL, bend=0.01, sides=6)
    return merged([prong, mirrored(prong), tube([(0.0, crown, 0.0), (0.0, 2.2 * radius, 0.0)], 0.16 * radius, METAL)])


def _outward(share: float) -> Floats:
    return np.array([0.0, np.cos(2.0 * np.pi * share), np.sin(2.0 * np.pi * share)])
