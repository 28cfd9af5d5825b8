"""Plans the camera for a whole take: still if the action fits, else gliding along with it. It never turns."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from walkon.arrays import Floats
from walkon.motion.take import Take
from walkon.render.camera import Camera
from walkon.render.framing import Angle, best_bearing, distance_for, elevation_for, spaced
from walkon.render.outlines import HEAD, Outlines, corners_of, outlines_of

# Shares of the picture's height that the tallest person takes up.
GOOD_SHARE = 0.5  # enough for a still camera
LEAST_SHARE = 0.1  # below this, some people are left out of the picture

_CROWD = 12  # people
_GLIDE_SECONDS = 0.9  # the deviation of the blur, which leaves nothing of even a slow stride's sway
_ZOOM_SECONDS = 0.9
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

    every = np.arange(take.frames)
    track = np.stack([_glide(np.interp(every, frames, axis), _GLIDE_SECONDS * take.fps) for axis in middle.T], axis=1)
    track[:, 1] = (people.centres[:, :, HEAD, 1] + people.radii[:, HEAD]).max() * 0.48
    needed = angle.distances(people.centres - track[frames, None, None], people.radii).max(axis=(1, 2))
    distances = _steady(np.interp(every, frames, np.minimum(needed, farthest)), _ZOOM_SECONDS * take.fps)

    good = distance_for(people.heights.max(), GOOD_SHARE)
    if still := _still_camera(people, things, angle, min(max(good, _WORTH_MOVING * distances.mean()), farthest)):
        return [still] * take.frames
    if needed.min() > farthest and np.ptp(track, axis=0).max() < 0.1 * farthest:  # A large crowd that mills about.
        return [angle.camera(track.mean(axis=0), farthest)] * take.frames
    return [angle.camera(target, distance) for target, distance in zip(track, distances.tolist(), strict=True)]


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


def _glide(path: Floats, deviation: float) -> Floats:
    """Blur a path (frames,). It is carried straight on past its ends, so that a steady walk stays steady."""
    if len(path) == 1:
        return path
    bell = _bell(deviation)
    known = min(max(round(2.0 * deviation), 2), len(path))

    def onward(last: Floats) -> Floats:
        slope, end = np.polyfit(np.arange(1 - known, 1), last, 1)
        return np.asarray(end + np.arange(1, len(bell) // 2 + 1) * slope)

    return np.convolve(np.concatenate([onward(path[:known][::-1])[::-1], path, onward(path[-known:])]), bell, "valid")


def _steady(needed: Floats, deviation: float) -> Floats:
    """Distances that are never less than those needed: one for the whole take, unless they differ much."""
    bell = _bell(deviation)
    held = sliding_window_view(np.pad(needed, len(bell) // 2, mode="edge"), len(bell)).max(axis=1)
    if held.max() < _WORTH_MOVING * held.min():
        return np.full(len(needed), held.max())
    return np.convolve(np.pad(held, len(bell) // 2, mode="edge"), bell, "valid")


def _bell(deviation: float) -> Floats:
    """Weights that sum to 1. They are near a Gaussian's, but come smoothly to an end."""
    weights = np.blackman(2 * math.ceil(3.1 * deviation) + 1)
    return np.asarray(weights / weights.sum())
