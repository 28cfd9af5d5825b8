"""Where to put a camera so that people fill the picture, and from which side they are best seen."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from walkon.arrays import Floats, Ints
from walkon.render.camera import Camera, axes_along, direction
from walkon.render.outlines import HANDS, HEAD, HIPS, Outlines, hidden_by
from walkon.render.screening import screened

FOV_DEG = 26.0  # a long lens, which keeps a body's proportions and its joint angles
LOW_ELEVATION_DEG = 8.0

_FILL = 0.92  # of the picture's width or height
_SLOPE = math.tan(math.radians(FOV_DEG) / 2.0)
_STANDING_TURN_DEG, _WALKING_TURN_DEG = 30.0, 65.0  # the best view, from straight ahead


@dataclass(frozen=True, slots=True)
class Angle:
    """The side from which a camera looks, and the shape of its picture."""

    bearing_deg: float  # from the subject toward the camera
    elevation_deg: float
    aspect: float  # width over height

    @property
    def toward_eye(self) -> Floats:
        return direction(self.bearing_deg, self.elevation_deg)

    def camera(self, target: Floats, distance: float) -> Camera:
        x, y, z = target.tolist()
        dx, dy, dz = (distance * self.toward_eye).tolist()
        return Camera((x + dx, y + dy, z + dz), (x, y, z), FOV_DEG)

    def fit(self, centres: Floats, radii: Floats | float) -> tuple[Floats, float]:
        """The target and distance of the nearest camera that holds balls (..., 3), and has them in the middle."""
        targets, distances = self.fit_each(centres[None], radii)
        return targets[0], float(distances[0])

    def fit_each(self, centres: Floats, radii: Floats | float) -> tuple[Floats, Floats]:
        """As `fit`, for each moment of balls (moments, ..., 3)."""
        axes, local, slopes, slack = self._seen(centres, radii)
        depth, balls = local[..., 2:], tuple(range(1, local.ndim - 1))
        first = (local[..., :2] + slopes * depth - slack).min(axis=balls)
        last = (local[..., :2] - slopes * depth + slack).max(axis=balls)
        middle = (depth.min(axis=balls) + depth.max(axis=balls)) / 2.0
        targets = np.column_stack([(first + last) / 2.0, middle]) @ axes
        return targets, middle[:, 0] + ((last - first) / slopes).max(axis=1) / 2.0

    def distances(self, centres: Floats, radii: Floats | float) -> Floats:
        """How far from its target a camera must be to hold each ball (..., 3), measured from that target."""
        _, local, slopes, slack = self._seen(centres, radii)
        return np.asarray(((np.abs(local[..., :2]) + slack) / slopes).max(axis=-1) - local[..., 2])

    def _seen(self, centres: Floats, radii: Floats | float) -> tuple[Floats, Floats, Floats, Floats]:
        axes, slopes = axes_along(-self.toward_eye), _FILL * _SLOPE * np.array([self.aspect, 1.0])
        return axes, centres @ axes.T, slopes, np.asarray(radii)[..., None] * np.hypot(1.0, slopes)


def distance_for(height: float, share: float) -> float:
    """The distance at which someone takes up a share of the picture's height."""
    return height / (2.0 * _SLOPE * share)


def elevation_for(people: Outlines) -> float:
    """Nearly level for a few people close together; higher for many or scattered ones, who would hide each other."""
    spread = np.ptp(people.ground, axis=1).max(axis=1).mean()
    by_spread = np.interp(spread, [3.0, 24.0], [LOW_ELEVATION_DEG, 22.0])
    return float(max(by_spread, np.interp(len(people.heights), [4, 40], [LOW_ELEVATION_DEG, 22.0])))


def nearest_things(things: Sequence[Floats], people: Outlines) -> list[Floats]:
    """The few boxes that someone comes closest to, nearest first."""
    return sorted(things, key=lambda box: float(np.linalg.norm(people.ground - box.mean(axis=0), axis=-1).min()))[:12]


def best_bearing(
    people: Outlines,
    speeds: Floats,
    things: Sequence[Floats],
    elevation: float,
    aspect: float,
    screens: Floats | None = None,
) -> float:
    """The side that shows faces, strides and raised arms, with the least in the way.

    `speeds` is (moments, people), and `things` holds the corners of boxes. `screens` are faces of scenery.
    """
    moments, some = spaced(len(speeds), 48), spaced(len(people.heights), 16)
    people, walking = people.at(moments).of(some), np.clip(speeds[moments][:, some] / 0.5, 0.0, 1.0)
    best_turn = _STANDING_TURN_DEG + walking * (_WALKING_TURN_DEG - _STANDING_TURN_DEG)
    together = people.centres - people.ground.mean(axis=1)[:, None, None]
    arms = people.centres[:, :, HANDS] - people.centres[:, :, HIPS, None]
    arms = arms * (arms[..., 1:2] > 0.1)

    def merit(bearing: float) -> float:
        angle = Angle(bearing, elevation, aspect)
        turn = (bearing - people.facing_deg + 180.0) % 360.0 - 180.0
        # On a tie, look from the right: a walker then crosses the picture in the direction of reading.
        shown = np.cos(np.radians(np.abs(turn) - best_turn)) + 0.02 * (turn < 0.0)
        _, distance = angle.fit(together, people.radii)
        eyes = people.ground.mean(axis=1) + [0.0, people.heights.mean() / 2.0, 0.0] + 1.5 * distance * angle.toward_eye
        hidden = np.zeros(turn.shape, bool)
        for box in things:
            hidden |= hidden_by(box, people, eyes)
        reach = np.abs(arms @ direction(bearing + 90.0, 0.0)).max(axis=(0, 2)).mean()
        blocked = 3.0 * hidden.mean() + 0.15 * hidden.any() + 1.5 * _overlap(people, eyes)
        if screens is not None and len(screens):
            few = people.at(slice(None, None, 4)).of(slice(4))
            points = np.stack([few.centres[:, :, HIPS], few.ground + np.array([0.0, 0.5, 0.0])])
            blocked += 3.0 * screened(screens, points, eyes[::4, None]).mean()
        return float(shown.mean() + 0.3 * reach - blocked - 0.35 * math.log(distance))

    # Candidates are whole steps from the first person's facing, so turning a scene turns its camera with it.
    return max((float(people.facing_deg[0, 0]) + turn for turn in range(-180, 180, 5)), key=merit)


def _overlap(people: Outlines, eyes: Floats) -> float:
    """The share of people who stand behind another."""
    sight = eyes[:, None] - people.centres[:, :, HEAD]
    sight /= np.linalg.norm(sight, axis=-1, keepdims=True)
    others = people.ground[:, None] - people.ground[:, :, None]
    along = np.einsum("mpoi,mpi->mpo", others, sight)
    aside = np.abs(others[..., 0] * sight[..., None, 2] - others[..., 2] * sight[..., None, 0])
    return float((np.clip((0.8 - aside) / 0.5, 0.0, 1.0) * (along > 0.0)).max(axis=2).mean())


def spaced(count: int, most: int) -> Ints:
    """At most `most` evenly spaced indices below `count`, with the first and the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)
