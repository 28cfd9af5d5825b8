"""A walk as the paths of a few landmarks. Skeletons, markers and joint angles all become one."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from walkon.arrays import Floats
from walkon.errors import InputError
from walkon.gait.lab.series import bridged, length, median, upsample
from walkon.motion.capture import FootEvent

# `asis` and `psis` are the front and back iliac spines. Those named for a joint are its centre, and a `_side` one lies
# outward on that joint's axis. `toe` is at the ball of the foot, and `tip` at the end of the toes.
LANDMARKS = (
    *("asis", "psis", "hip", "knee", "knee_side", "ankle", "ankle_side", "heel", "toe", "tip"),
    *("shoulder", "elbow", "wrist"),
)
OUTWARD = np.array([1.0, -1.0])  # along the body's left, for the left and the right side
HALF_KNEE, HALF_ANKLE = 0.058, 0.04  # leg lengths
LONGEST_SECONDS = 1800
_SLOWEST_FPS, _WORKING_FPS, _FASTEST_FPS = 10, 100, 5000
_HIP_HEIGHT_OVER_BONES = 1.09  # the ankle's height is the rest
_LOOP_MISMATCH = 0.06  # leg lengths


@dataclass(frozen=True, slots=True, eq=False)
class Trial:
    """Metres, with Y up, in right-handed axes. The walk may go any way, or nowhere on a treadmill."""

    fps: float
    points: Floats  # (frames, LANDMARKS, left and right, 3), NaN where unknown
    leg_length: float  # the hip's height in standing
    exact: bool = False  # the foot's landmarks are on its sole, and nothing is noisy
    sized: bool = True  # if not, the body's size is a guess, and no length is reported
    events: tuple[FootEvent, ...] = ()  # those that came with the recording
    angles: Mapping[str, Floats] = field(default_factory=dict)  # (frames, 2): likewise, and they replace those computed
    unknown: frozenset[str] = frozenset()  # angles that the landmarks show only by assumption
    notes: tuple[str, ...] = ()  # what a reader of the results should know

    def __getitem__(self, landmark: str) -> Floats:
        """(frames, 2, 3)"""
        return self.points[:, LANDMARKS.index(landmark)]

    @property
    def seconds(self) -> float:
        return (len(self.points) - 1) / self.fps

    def pelvis(self) -> Floats:
        """The path (frames, 3) of the best seen point of the pelvis, with its gaps bridged."""
        paths = [self[name].mean(axis=1) for name in ("hip", "psis", "asis")]
        if np.isnan(paths).all():
            paths = [self[name][:, side] for name in ("hip", "asis", "psis", "heel") for side in (0, 1)]
        return bridged(min(paths, key=lambda path: round(float(np.isnan(path).mean()), 1)))


def check_length(frames: int, fps: float) -> None:
    """Raise InputError if a recording is too coarse, short or long to measure."""
    if not _SLOWEST_FPS <= fps <= _FASTEST_FPS:
        raise InputError(f"there are {fps:g} frames a second; steps are timed at {_SLOWEST_FPS} to {_FASTEST_FPS}")
    if frames < 5:
        raise InputError(f"a walk cannot be measured on {frames} frames")
    if (frames - 1) / fps > LONGEST_SECONDS:
        raise InputError(f"the recording lasts {frames / fps:.0f} s, and the limit is {LONGEST_SECONDS} s")


def leg_length_of(hip: Floats, knee: Floats, ankle: Floats) -> float:
    """The hip's standing height from the paths of the joints, or NaN."""
    return median(length(hip - knee) + length(knee - ankle)) * _HIP_HEIGHT_OVER_BONES


def refined(trial: Trial) -> Trial:
    """The trial at a rate that resolves events and peaks."""
    factor = math.ceil(_WORKING_FPS / trial.fps - 0.01)
    if factor < 2:
        return trial
    angles = {name: upsample(values, factor) for name, values in trial.angles.items()}
    return replace(trial, fps=trial.fps * factor, points=upsample(trial.points, factor), angles=angles)


def looped(trial: Trial) -> tuple[Trial, float] | None:
    """Three rounds of a recording that comes back to its first pose, and the seconds of one. None if it does not."""
    pelvis = trial.pelvis()
    legs = np.concatenate([trial[name] for name in ("knee", "heel", "toe")], axis=1) - pelvis[:, None]
    legs = legs[:, np.isfinite(legs).all(axis=(0, 2))]
    if not legs.size:
        return None
    # A leg passes each pose twice in a cycle, so where it is heading counts too.
    state = np.concatenate([legs, 0.1 * trial.fps * np.gradient(legs, axis=0)], axis=1)
    mismatch = np.sqrt((length(state - state[0]) ** 2).mean(axis=1)) / trial.leg_length
    half = len(mismatch) // 2
    period = half + int(np.argmin(mismatch[half:]))
    if mismatch[period] > min(_LOOP_MISMATCH, mismatch[:period].max() / 4):
        return None
    travel = pelvis[period] - pelvis[0]
    seam = np.nan_to_num(trial.points[period] - trial.points[0] - travel)
    cycle = trial.points[:period] - np.linspace(0 * seam, seam, period, endpoint=False)
    points = np.concatenate([cycle + travel * turn for turn in range(3)])
    angles = {name: np.tile(values[:period], (3, 1)) for name, values in trial.angles.items()}
    return replace(trial, points=points, events=(), angles=angles), period / trial.fps
