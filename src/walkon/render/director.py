"""Plans the camera for a whole take: still if the action fits, else gliding along with it. It never turns."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from walkon.arrays import Floats
from walkon.motion.take import Take
from walkon.render.camera import Camera
from walkon.render.framing import Angle, best_bearing, distance_for, elevation_for, spaced
from walkon.render.outlines import HEAD, Outlines, corners_of, outlines_of

# Shares of the picture's height that the tallest person takes up.
GOOD_SHARE = 0.5  # enough for a still camera
LEAST_SHARE = 0.1  # below this, some people are left out of the picture

_CROWD = 12  # people
_GLIDE_SECONDS = 0.9  # the deviation of a Gaussian, which leaves nothing of even a slow stride's sway
_ZOOM_SECONDS = 1.2
_WORTH_MOVING = 1.25  # how much larger people must become for the camera to follow or zoom
_MOST_POSES = 60_000


def plan_cameras(take: Take, aspect: float, least_share: float = LEAST_SHARE, turn_deg: float = 0.0) -> list[Camera]:
    """A camera for every frame, `turn_deg` round from the best side."""
    frames = spaced(take.frames, max(min(math.ceil(take.seconds * 15.0) + 1, _MOST_POSES // len(take.actors)), 2))
    step = max(take.seconds / max(len(frames) - 1, 1), 1e-3)
    everyone = outlines_of(take.actors, frames)
    farthest = distance_for(everyone.heights.max(), least_share)
    people, middle = _subjects(everyone, width=0.8 * aspect * everyone.heights.max() / least_share)
    things = [corners_of(prop) for prop in take.props]
    elevation = elevation_for(people)
    bearing = best_bearing(people, _speeds(people.ground, step), things, elevation, aspect)
    angle = Angle(bearing + turn_deg, elevation, aspect)

    even = np.linspace(0, take.frames - 1, len(frames))
    track = _smooth(np.stack([np.interp(even, frames, axis) for axis in middle.T], axis=1), _GLIDE_SECONDS / step)
    track[:, 1] = (people.centres[:, :, HEAD, 1] + people.radii[:, HEAD]).max() * 0.48
    needed = angle.distances(people.centres - track[:, None, None], people.radii).max(axis=(1, 2))
    distances = _steady(np.minimum(needed, farthest), _ZOOM_SECONDS / step)

    good = distance_for(people.heights.max(), GOOD_SHARE)
    still = _still_camera(people, things, angle, min(max(good, _WORTH_MOVING * distances.mean()), farthest))
    if still is None and np.ptp(track, axis=0).max() < 0.1 * distances.min() and np.ptp(distances) == 0.0:
        still = angle.camera(track.mean(axis=0), distances[0]) if needed.max() > farthest else None
    if still is not None or len(frames) == 1:
        return [still or angle.camera(track[0], distances[0])] * take.frames
    path = CubicSpline(even, np.column_stack([track, distances]))(np.arange(take.frames))
    return [angle.camera(point[:3], point[3]) for point in path]


def _subjects(everyone: Outlines, width: float) -> tuple[Outlines, Floats]:
    """The people to film, and their middle (moments, 3), given the width of floor that a picture can hold."""
    ground = everyone.ground
    if np.ptp(ground, axis=1).max() > width:
        median = np.median(ground, axis=1)
        gaps = np.linalg.norm(ground - median[:, None], axis=-1)
        if len(everyone.heights) >= _CROWD and gaps.min(axis=1).max() < width / 4.0:
            return everyone, median
        lead = np.argmin(gaps.mean(axis=0).round(3))
        apart = np.linalg.norm(ground - ground[:, lead, None], axis=-1).max(axis=0)
        everyone = everyone.of(np.flatnonzero(apart <= width / 2.0))
        ground = everyone.ground
    return everyone, (ground.min(axis=1) + ground.max(axis=1)) / 2.0


def _still_camera(people: Outlines, things: Sequence[Floats], angle: Angle, limit: float) -> Camera | None:
    """One camera for the whole take, with as many things as fit, unless it must stand beyond `limit`."""
    centres = people.centres.reshape(-1, 3)
    radii = np.broadcast_to(people.radii, people.centres.shape[:-1]).ravel()
    target, distance = angle.fit(centres, radii)
    if distance > limit:
        return None
    for box in sorted(things, key=lambda box: math.dist(box.mean(axis=0), target)):
        more = np.concatenate([centres, box]), np.concatenate([radii, np.full(len(box), 0.05)])
        wider = angle.fit(*more)
        # The target moves to a new middle, so it is the people's depth that tells how small they become.
        if wider[1] + (wider[0] - people.ground.mean(axis=(0, 1))) @ angle.toward_eye <= 1.15 * limit:
            (centres, radii), (target, distance) = more, wider
    return angle.camera(target, distance)


def _speeds(ground: Floats, step: float) -> Floats:
    if len(ground) == 1:
        return np.zeros(ground.shape[:2])
    return np.asarray(np.linalg.norm(np.gradient(ground, step, axis=0), axis=-1))


def _smooth(path: Floats, deviation: float) -> Floats:
    """Blur a path (moments, 3). It is carried straight on past its ends, so that a steady walk stays steady."""
    if len(path) == 1:
        return path
    pad, known = math.ceil(4.0 * deviation), min(max(round(2.0 * deviation), 2), len(path))

    def onward(last: Floats) -> Floats:
        slope, end = np.polyfit(np.arange(1 - known, 1), last, 1)
        return np.asarray(end + np.arange(1, pad + 1)[:, None] * slope)

    padded = np.concatenate([onward(path[:known][::-1])[::-1], path, onward(path[-known:])])
    return np.asarray(gaussian_filter1d(padded, deviation, axis=0)[pad:-pad])


def _steady(needed: Floats, deviation: float) -> Floats:
    """Distances that are never less than those needed: one for the whole take, unless they differ much."""
    reach = math.ceil(3.0 * deviation)
    held = maximum_filter1d(needed, 2 * reach + 1, mode="nearest")
    if held.max() < _WORTH_MOVING * held.min():
        return np.full(len(needed), held.max())
    return np.asarray(gaussian_filter1d(held, deviation, mode="nearest", radius=reach))
