"""Finds the arms, by following each from its tip to where it joins the trunk."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from walkon.arrays import Bools, Floats
from walkon.geometry import quat
from walkon.rig.fitting.solid import Solid

_X, _Y, _Z = np.eye(3)
_LEAST_DETOUR = 0.3
_STEP = 0.0125
_WRIST, _ELBOW = 0.255, 0.51  # of the way from the fingertips to the shoulder, and from there to the wrist


@dataclass(frozen=True, slots=True, eq=False)
class Arm:
    """As far as it is free of the trunk."""

    line: Floats  # (points, 3) along its middle, from the tip
    radii: Floats  # (points,)
    cells: Bools  # among the solid's points


def find_arms(solid: Solid) -> tuple[Arm, Arm] | None:
    """Left and right. A hand is the farthest detour on the way from the head to a foot."""
    points, paths = solid.points(), solid.paths()
    if not len(points):
        return None

    def distances(sources: Bools | int) -> Floats:
        indices = [sources] if isinstance(sources, int) else np.flatnonzero(sources)
        return np.asarray(dijkstra(paths, directed=False, indices=indices, min_only=True))

    from_head = distances(int(np.argmax(points[:, 1] - np.abs(points[:, 0]))))
    arms = []
    for outward in (1.0, -1.0):
        side = outward * points[:, 0] > 0.0
        if not side.any():
            return None
        sole = side & (points[:, 1] < points[side, 1].min() + 0.02)
        detour = np.where(side, from_head + distances(sole) - from_head[sole].min(), 0.0)
        if detour.max() < _LEAST_DETOUR:
            return None
        arms.append(_trace(points, distances(int(detour.argmax())), float(detour.max()) / 2.0, solid.cell))
    return arms[0], arms[1]


def hanging_arms(solid: Solid, shoulders: float) -> tuple[Arm, Arm]:
    """For arms that lie against the trunk: those of usual proportions, just inside the outline."""
    points, levels = solid.points(), np.arange(0.48 * shoulders, 0.9 * shoulders, _STEP)
    radii, arms = np.interp(levels / shoulders, (0.48, 0.6, 0.9), (0.02, 0.016, 0.032)), []
    for outward in (1.0, -1.0):
        line = np.zeros((len(levels), 3))
        for at, (level, radius) in enumerate(zip(levels, radii, strict=True)):
            apart = np.abs(points[:, 1] - level)
            section = points[apart <= apart.min() + solid.cell]
            edge = (outward * section[:, 0]).max()
            line[at] = outward * (edge - radius), level, section[outward * section[:, 0] >= edge - radius, 2].mean()
        line = ndimage.gaussian_filter1d(line, 1.5, axis=0, mode="nearest")
        apart, nearest = KDTree(line).query(points)
        arms.append(Arm(line, radii, apart < 1.3 * radii[nearest]))
    return arms[0], arms[1]


def _trace(points: Floats, along: Floats, reach: float, cell: float) -> Arm:
    ring = (along / _STEP).astype(int)
    counts = np.maximum(np.bincount(ring), 1)
    middles = np.column_stack([np.bincount(ring, column) for column in points.T]) / counts[:, None]
    radii = np.sqrt(2.0 * np.bincount(ring, np.sum((points - middles[ring]) ** 2, axis=1)) / counts) - cell / 2.0
    end = int(max(0.14, 0.6 * reach) / _STEP)
    while end < (reach + 0.06) / _STEP and end + 1 < len(radii) and radii[end] < 1.3 * np.median(radii[end - 5 : end]):
        end += 1
    end -= 1
    return Arm(middles[:end], radii[:end], ring < end)


def find_shoulder(solid: Solid, arm: Arm, outward: float) -> Floats:
    """Above the side of the chest, and as deep below the shoulder's top as the arm is thick."""
    end, radius = arm.line[-1], float(np.median(arm.radii[-4:]))
    way = quat.unit(end - arm.line[-min(9, len(arm.line))])
    points = solid.points()
    level = points[arm.cells & (np.linalg.norm(points - end, axis=1) < 2.0 * radius), 1].min(initial=end[1]) - 0.015
    ribs = points[~arm.cells & (np.abs(points[:, 1] - level) < solid.cell)]
    middle = np.array([0.0, level, ribs[np.abs(ribs[:, 0]).argmin(), 2] if len(ribs) else end[2]])
    middle = solid.centred(middle, _Z)
    chest = min(solid.run(middle, outward * _X), abs(end[0])) - solid.cell / 2.0

    # An arm that hangs is followed up to the shoulder's top. One that is held out is followed in to the chest's side.
    steep = float(np.interp(way[1], (0.6, 0.9), (0.0, 1.0)))
    hung = end + way * max(solid.run(end, way, 0.3) - 1.3 * radius, 0.0)
    held = end + way * np.clip((abs(end[0]) - 1.08 * chest) / max(abs(way[0]), 0.3), 0.0, 0.15)
    shoulder = held + steep * (hung - held)
    if (depth := solid.run(shoulder, _Y)) < 4.0 * radius:
        shoulder[1] += 0.5 * (depth - 1.15 * radius) * bool(depth)
    return np.asarray((shoulder + solid.centred(shoulder, _Z)) / 2.0)


def arm_joints(arm: Arm, shoulder: Floats) -> tuple[Floats, Floats, Floats]:
    """The elbow, the wrist and the tip, each in the middle of the limb."""
    line = np.vstack([ndimage.gaussian_filter1d(arm.line, 1.0, axis=0, mode="nearest"), shoulder])
    along = np.r_[0.0, np.cumsum(np.linalg.norm(np.diff(line, axis=0), axis=1))]
    # The wrist is the narrowest place near where it usually is.
    usual = (along[:-1] / along[-1] - _WRIST) / 0.1
    wrist = along[np.argmin(np.log(np.maximum(arm.radii, 1e-3)) + 0.5 * usual**2)]

    def at(distance: float) -> Floats:
        return np.array([np.interp(distance, along, column) for column in line.T])

    return at(along[-1] - _ELBOW * (along[-1] - wrist)), at(wrist), arm.line[0]
