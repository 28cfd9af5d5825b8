"""Finds a moving belt, and turns the walk on it into one over the ground."""

from dataclasses import replace

import numpy as np

from walkon.arrays import Floats
from walkon.gait.lab.series import LEVEL, length, median
from walkon.gait.lab.trial import Trial

_BLOCK_SECONDS = 4.0  # several strides, yet short enough to follow a belt that changes speed
_SLOWEST_BELT = 0.08  # m/s
_LOWEST_PERCENT = 30  # A forefoot is on the ground for longer than this, even in running.


def over_ground(trial: Trial) -> tuple[Trial, float | None]:
    """The trial as seen from the belt, and the belt's speed. With no belt, the trial itself and None."""
    frames = np.arange(len(trial.points))
    blocks = np.array_split(frames, max(1, round(trial.seconds / _BLOCK_SECONDS)))
    toes, pelvis = trial["toe"], trial.pelvis() * LEVEL
    velocities = np.gradient(toes, axis=0) * trial.fps * LEVEL
    belts = np.array([_planted_velocity(toes[block], velocities[block]) for block in blocks])
    travel = np.array([length(pelvis[block[-1]] - pelvis[block[0]]) * trial.fps / len(block) for block in blocks])
    moving = length(belts) > np.maximum(_SLOWEST_BELT, 2 * travel)  # Feet on a footrest go as fast as the body.
    if moving.sum() <= (travel > _SLOWEST_BELT).sum() / 2:
        return trial, None
    seen = np.isfinite(belts[:, 0])
    middles = np.array([block.mean() for block in blocks])[seen]
    velocity = np.column_stack([np.interp(frames, middles, part) for part in belts[seen].T])
    carried = np.cumsum(velocity, axis=0) / trial.fps
    return replace(trial, points=trial.points - carried[:, None, None]), median(length(belts[moving]))


def _planted_velocity(toes: Floats, velocities: Floats) -> Floats:
    """The usual velocity (3,) of the forefeet (frames, 2, 3) while they are lowest."""
    planted = []
    for side in (0, 1):
        seen = np.isfinite(velocities[:, side, 0] + toes[:, side, 1])
        if seen.any():
            heights = toes[seen, side, 1]
            planted.append(velocities[seen, side][heights <= np.percentile(heights, _LOWEST_PERCENT)])
    return np.asarray(np.median(np.concatenate(planted), axis=0)) if planted else np.full(3, np.nan)
