"""Plans the camera for a whole take: still if the action fits, else gliding along with it. It never turns."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from walkon.arrays import Bools, Floats
from walkon.motion.take import Take
from walkon.render.camera import Camera
from walkon.render.framing import Angle, best_bearing, distance_for, elevation_for, nearest_things, spaced
from walkon.render.outlines import HEAD, HIPS, Outlines, corners_of, outlines_of
from walkon.render.screening import elevation_over, screens_of

# Shares of the picture's height that the tallest person takes up.
GOOD_SHARE = 0.5  # enough for a still camera
_SHARE_IN_A_PLACE = 0.45  # at most
LEAST_SHARE = 0.1  # below this, some people are left out of the picture

_CROWD = 12  # people
_GLIDE_SECONDS = 0.9  # the deviation of the blur, which leaves nothing of even a slow stride's sway
_ZOOM_SECONDS = 0.9
_WORTH_MOVING = 1.25  # how much larger people must become for the camera to follow or zoom
_FOR_A_THING = 1.25  # how much smaller than is good they may become to make room for a thing
_ROOM_ROUND_THINGS = 0.05  # metres
_STAYING_SPEED = 0.4  # metres a second
_MOST_POSES = 60_000
_OVER_A_PLACE_DEG = 18.0  # from lower down, floors and walls run together


def plan_cameras(take: Take, aspect: float, least_share: float = LEAST_SHARE, turn_deg: float = 0.0) -> list[Camera]:
    """A camera for every frame, `turn_deg` round from the best side. In a place it stands back to show some of it."""
    if is_a_spectacle(take):
        return [_on_everything(take, aspect, turn_deg)] * take.frames
    frames = spaced(take.frames, max(min(math.ceil(take.seconds * 15.0) + 1, _MOST_POSES // len(take.actors)), 2))
    step = max(take.seconds / max(len(frames) - 1, 1), 1e-3)
    everyone = outlines_of(take.actors, frames)
    farthest = distance_for(everyone.heights.max(), least_share)
    people, middle = _subjects(everyone, width=0.8 * aspect * everyone.heights.max() / least_share)
    good = min(distance_for(people.heights.max(), GOOD_SHARE), farthest)
    boxes = [corners_of(prop) for prop in take.props if not prop.scenery]
    boxes += [corners_of(prop, -1) for prop in take.props if prop.positions is not None]
    things = nearest_things(boxes, people)
    placed = any(prop.scenery for prop in take.props)
    nearest = min(distance_for(people.heights.max(), _SHARE_IN_A_PLACE), farthest) if placed else 0.0
    good = max(good, nearest)
    speeds, elevation = _speeds(people.ground, step), elevation_for(people)
    screens = screens_of(take.props, people.ground)
    elevation = max(elevation, _OVER_A_PLACE_DEG) if placed else elevation
    bearing = best_bearing(people, speeds, things, elevation, aspect, screens) + turn_deg
    feet = people.at(spaced(len(people.centres), 24)).of(slice(4)).ground
    angle = Angle(bearing, elevation_over(screens, feet, [bearing], elevation, good), aspect)

    def every_frame(values: Floats) -> Floats:
        return np.interp(np.arange(take.frames), frames, values)

    def glided(points: Floats) -> Floats:
        return np.stack([_glide(every_frame(axis), _GLIDE_SECONDS * take.fps) for axis in points.T], axis=1)

    def needed_along(track: Floats) -> Floats:
        return np.asarray(angle.distances(people.centres - track[frames, None, None], people.radii).max(axis=(1, 2)))

    middle[:, 1] += (people.centres[:, :, HEAD, 1] - people.ground[..., 1] + people.radii[:, HEAD]).max() * 0.48
    track = glided(middle)
    needed = needed_along(track)
    if still := _still_camera(people, things, angle, min(max(good, _WORTH_MOVING * needed.mean()), farthest)):
        return [angle.camera(np.array(still.target), max(still.distance, nearest)) if placed else still] * take.frames
    if needed.min() > farthest and np.ptp(track, axis=0).max() < 0.1 * farthest:  # A large crowd that mills about.
        return [angle.camera(track.mean(axis=0), farthest)] * take.frames

    # Things join the picture only while people stay by them: the camera would lurch at each one that they pass.
    wider = np.zeros(len(frames))
    staying = np.flatnonzero(_speeds(track[frames, None], step)[:, 0] < _STAYING_SPEED)
    if things and len(staying):
        targets, distances, joined = _fit_with_things(people.at(staying), things, angle, good)
        middle[staying[joined]], wider[staying[joined]] = targets[joined], distances[joined]
        track = glided(middle)
    needed = np.minimum(np.maximum(needed_along(track), wider).clip(nearest), farthest)
    distances = _steady(every_frame(needed), _ZOOM_SECONDS * take.fps)
    return [angle.camera(target, distance) for target, distance in zip(track, distances.tolist(), strict=True)]


def is_a_spectacle(take: Take) -> bool:
    """Whether its effects matter as much as its people."""
    return not take.actors or any(each.framed for each in take.effects)


def _on_everything(take: Take, aspect: float, turn_deg: float) -> Camera:
    """From across the way that it all spreads, and from higher the flatter it is."""
    clouds = [each.extent() for each in take.effects if each.framed]
    clouds += [corners_of(prop) for prop in take.props if not prop.scenery]
    if take.actors:
        people = outlines_of(take.actors, spaced(take.frames, 24))
        clouds += [(people.centres + side * people.radii[..., None]).reshape(-1, 3) for side in (-1.0, 1.0)]
    points = np.vstack(clouds or [np.eye(3)])
    width, height, depth = np.ptp(points, axis=0) + 1e-6
    elevation = float(np.interp(height / max(width, depth), (0.1, 0.6), (35.0, 10.0)))
    angle = Angle((-70.0 if depth > 1.5 * width else 20.0) + turn_deg, elevation, aspect)
    return angle.camera(*angle.fit(points, 0.04 * max(width, height, depth, 0.1)))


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
    if angle.fit(people.centres, people.radii)[1] > limit:
        return None
    targets, distances, _ = _fit_with_things(people.all_at_once(), things, angle, limit)
    return angle.camera(targets[0], distances[0])


def _fit_with_things(
    people: Outlines, things: Sequence[Floats], angle: Angle, limit: float
) -> tuple[Floats, Floats, Bools]:
    """Each moment's target and distance, with the things that leave people near enough, and whether there were any."""
    centres, radii = people.centres.reshape(len(people.centres), -1, 3), people.radii.ravel()
    targets, distances = angle.fit_each(centres, radii)
    anywhere, joined = people.centres[:, :1, HIPS], np.zeros(len(centres), bool)
    for box in things:
        radii = np.append(radii, np.full(len(box), _ROOM_ROUND_THINGS))
        corners = np.broadcast_to(box, (len(centres), *box.shape))
        new_targets, new_distances = angle.fit_each(np.concatenate([centres, corners], axis=1), radii)
        # The target moves to a new middle, so it is the people's depth that tells how small they become.
        fits = new_distances + (new_targets - people.ground.mean(axis=1)) @ angle.toward_eye <= _FOR_A_THING * limit
        targets[fits], distances[fits] = new_targets[fits], new_distances[fits]
        centres = np.concatenate([centres, np.where(fits[:, None, None], corners, anywhere)], axis=1)
        joined |= fits
    return targets, distances, joined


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

    def padded(values: Floats) -> Floats:
        return np.pad(values, len(bell) // 2, mode="edge")

    blurred = np.convolve(padded(needed), bell, "valid")
    if needed.max() < _WORTH_MOVING * blurred.min():
        return np.full(len(needed), needed.max())
    # Blurring cuts the peaks. What it took is made good over a whole window, so blurring that again loses none.
    lost = sliding_window_view(padded(np.maximum(needed - blurred, 0.0)), len(bell)).max(axis=1)
    return np.asarray(blurred + np.convolve(padded(lost), bell, "valid"))


def _bell(deviation: float) -> Floats:
    """Weights that sum to 1. They are near a Gaussian's, but come smoothly to an end."""
    weights = np.blackman(2 * math.ceil(3.1 * deviation) + 1)
    return np.asarray(weights / weights.sum())
