"""What each cycle would like to be, before the solver makes it agree with the ground.

Forward walking comes from the regression in `normal`. Stepping on the spot, running, the trunk and the arms are design
targets, shaped on published ranges; walking backward is slow walking played in reverse.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from walkon.arrays import Floats
from walkon.gait import normal
from walkon.gait.normal import STANDARD_TOE_OFF
from walkon.motion import posture as p

STANDING_KNEE = np.radians(6.0)
SPOT_CYCLE = 3.5  # a cycle on the spot, in units of sqrt(leg / g)
_SPOT_WIDTH = 0.21
# A real heel is still moving forward as it lands. Ours stops just before, so its curves run this much of a cycle early.
_ARRIVAL_LEAD = 0.012

# From standard phase to hip flexion, knee flexion and dorsiflexion, (3, samples), in degrees.
LegCurves: TypeAlias = Callable[[Floats], Floats]
# From the phase of the left leg's cycle to a posture's channels, (samples, channels).
BodyCurves: TypeAlias = Callable[[Floats], Floats]


@dataclass(frozen=True, slots=True, eq=False)
class Pattern:
    """Lengths are in leg lengths and times in sqrt(leg / g)."""

    speed: float
    seconds: float
    stance: float
    width: float
    flat: tuple[float, float]  # the part of the stance in which the sole lies flat
    legs: LegCurves
    body: BodyCurves
    running: bool = False

    @property
    def stride(self) -> float:
        return self.speed * self.seconds


def on_the_spot() -> Pattern:
    def legs(phase: Floats) -> Floats:
        knee = _through(phase, {0: 15, 12: 9, 25: 7, 48: 7, 62: 23, 78: 46, 92: 27})
        pitch = _through(phase, {0: -4, 10: 0, 30: 0, 50: 0, 62: -11, 76: -15, 90: -8})
        return np.array([knee / 2, knee, knee / 2 + pitch])

    def body(phase: Floats) -> Floats:
        return _walking_body(phase, 0.0, SPOT_CYCLE, _SPOT_WIDTH, 0.66)

    return Pattern(0.0, SPOT_CYCLE, 0.66, _SPOT_WIDTH, (0.2, 0.8), legs, body)


def walking(speed: float) -> Pattern:
    stride, stance = normal.stride(speed), normal.stance(speed)
    width = float(np.interp(speed, (0.0, 0.1, 0.4), (0.18, 0.145, 0.112)))
    # The slowest measured walk still has long strides. Shorter ones shade into stepping on the spot.
    measured = min(1.0, stride / normal.stride(0.17))

    # Marker models put a straight knee at about 0, where a skeleton's is singular.
    unlocked = max(2.0, 4.0 - float(normal.curve("knee_flexion", speed, np.linspace(0.3, 0.5, 9)).min()))

    def legs(phase: Floats) -> Floats:
        hip, knee, ankle = (
            normal.curve(name, speed, phase + _ARRIVAL_LEAD)
            for name in ("hip_flexion", "knee_flexion", "ankle_dorsiflexion")
        )
        # The clinical pelvis slopes forward at rest and the skeleton's does not.
        hip = hip - _mean_tilt(speed) + _extra_tilt(speed)
        return measured * np.array([hip, knee + unlocked, ankle]) + (1 - measured) * on_the_spot().legs(phase)

    def body(phase: Floats) -> Floats:
        return _walking_body(phase, speed, stride / speed, width, stance)

    heel_off = float(np.interp(speed, (0.1, 0.42, 0.76), (0.68, 0.52, 0.42)))
    return Pattern(speed, stride / speed, stance, width, (0.19, heel_off), legs, body)


def backward() -> Pattern:
    ahead = walking(0.07)

    def legs(phase: Floats) -> Floats:
        # People step back on soft knees.
        return np.asarray(ahead.legs((STANDARD_TOE_OFF - phase) % 1.0) + np.array([[3.5], [7.0], [3.5]]))

    def body(phase: Floats) -> Floats:
        channels = _walking_body((0.66 - phase) % 1.0, 0.1, SPOT_CYCLE, 0.17, 0.66)
        channels[:, p.CHEST_PITCH] += np.radians(2.0)
        return channels

    speed = -ahead.stride / SPOT_CYCLE
    return replace(on_the_spot(), speed=speed, width=0.17, flat=(0.32, 0.8), legs=legs, body=body)


def running(speed: float) -> Pattern:
    def by_speed(*values: float) -> float:
        return float(np.interp(speed, (0.5, 1.05, 2.4), values))

    seconds, stance = by_speed(2.58, 2.38, 1.88), by_speed(0.44, 0.34, 0.23)

    def legs(phase: Floats) -> Floats:
        reach, drive, fold = by_speed(27, 40, 68), by_speed(-5, -13, -20), by_speed(62, 92, 128)
        land = by_speed(22, 28, 38)
        hip = {0: land, 22: land - 2, 45: 6, 62: drive, 66: drive + 1, 78: reach * 0.4, 90: reach}
        knee = {0: 17, 26: 40, 58: 18, 62: 19, 70: fold * 0.72, 79: fold, 89: fold * 0.58, 97: 16}
        ankle = {0: 3, 6: 2, 30: 20, 48: 6, 62: -18, 67: -21, 80: -5, 92: 3}
        return np.array([_through(phase, keys) for keys in (hip, knee, ankle)])

    def body(phase: Floats) -> Floats:
        channels = np.zeros((len(phase), p.CHANNELS))
        over_left = _wave(phase, stance / 2)
        left_back = _wave(phase, 0.9)
        channels[:, p.SIDE] = 0.01 * over_left
        channels[:, p.HEIGHT] = _bounce(phase, stance, seconds)
        channels[:, p.PELVIS_PITCH] = np.radians(by_speed(4, 6, 9))
        channels[:, p.PELVIS_ROLL] = np.radians(3.5) * over_left
        channels[:, p.PELVIS_YAW] = np.radians(-4.0) * _wave(phase, 0.82)
        channels[:, p.CHEST_PITCH] = np.radians(by_speed(6, 9, 13) + 1.2 * _wave(2 * phase, stance))
        channels[:, p.CHEST_YAW] = np.radians(by_speed(7, 10, 13)) * left_back
        channels[:, p.HEAD_PITCH] = np.radians(3.0)
        for start, back in zip(p.ARM, (left_back, -left_back), strict=True):
            arm = _hanging_arm(len(phase))
            arm[:, p.FLEXION] = np.radians(-12 - by_speed(15, 26, 48) * back)
            arm[:, p.ABDUCTION], arm[:, p.INWARD] = np.radians(7), np.radians(9 - 13 * back)
            arm[:, p.ELBOW] = np.radians(96 - by_speed(6, 9, 16) * back)
            arm[:, p.INDEX_CURL : p.SPREAD] = 0.55, 0.65, 0.6
            channels[:, start : start + p.ARM_CHANNELS] = arm
        return channels

    return Pattern(speed, seconds, stance, 0.085, (0.17, 0.45), legs, body, running=True)


def sway(width: float, seconds: float) -> float:
    """How far the body goes to each side. An inverted pendulum sways further over a wide base and in slow steps."""
    return float(0.65 * width * (1 - 1 / np.cosh(min(seconds, 6.0) / 4)))


def _walking_body(phase: Floats, speed: float, seconds: float, width: float, stance: float) -> Floats:
    channels = np.zeros((len(phase), p.CHANNELS))
    vigour = speed / 0.42
    stepping = min(1.0, speed / 0.15)

    def pelvis(variable: str, other_side: float) -> Floats:
        # Averaging with the other leg's view of the same pelvis makes left and right exact mirrors.
        left, right = (normal.to_standard_phase(own % 1.0, stance) for own in (phase, phase + 0.5))
        return np.radians(normal.curve(variable, speed, left) + other_side * normal.curve(variable, speed, right)) / 2

    channels[:, p.SIDE] = sway(width, seconds) * _wave(phase, stance / 2)
    channels[:, p.PELVIS_PITCH] = stepping * (
        pelvis("pelvis_tilt", 1) - np.radians(_mean_tilt(speed) - _extra_tilt(speed))
    )
    channels[:, p.PELVIS_ROLL] = 0.7 * stepping * pelvis("pelvis_obliquity", -1)
    channels[:, p.PELVIS_YAW] = -stepping * pelvis("pelvis_rotation", -1)
    channels[:, p.CHEST_PITCH] = np.radians(1.5 * vigour**2 + 0.7 * min(vigour, 1.0) * _wave(2 * phase, 0.85))
    channels[:, p.CHEST_YAW] = np.radians(2.6) * vigour * _wave(phase, 0.97)
    channels[:, p.CHEST_ROLL] = np.radians(-1.1) * _wave(phase, 0.2)
    channels[:, p.HEAD_PITCH] = np.radians(2.5) * stepping
    for start, own in zip(p.ARM, (phase, phase + 0.5), strict=True):
        arm = _hanging_arm(len(phase))
        arm[:, p.FLEXION] += np.radians(vigour**0.8 * (-4.5 - 13 * _wave(own, 0.0)))
        # The forearm trails the upper arm, and the hand the forearm.
        arm[:, p.ELBOW] += np.radians(vigour * (7 + 9 * _wave(own, 0.54) + 2 * _wave(2 * own, 0.08)))
        arm[:, p.ABDUCTION] += np.radians(1.5 + vigour * (1.0 + 1.2 * _wave(own, 0.05)))
        arm[:, p.WRIST_DEVIATION] += np.radians(3.5) * vigour * _wave(own, 0.62)
        channels[:, start : start + p.ARM_CHANNELS] = arm
    return channels


def _hanging_arm(samples: int) -> Floats:
    angles = np.radians([-2.0, 0.5, 8.0, 14.0, 12.0, 3.0, -3.0])
    return np.tile([*angles, 0.3, 0.38, 0.42, 0.0], (samples, 1))


def _mean_tilt(speed: float) -> float:
    return float(normal.curve("pelvis_tilt", speed, np.arange(16) / 16).mean())


def _extra_tilt(speed: float) -> float:
    """Degrees that the pelvis tips forward at a pace above the comfortable one."""
    return max(0.0, _mean_tilt(speed) - _mean_tilt(0.42))


def _wave(phase: Floats, peak: float) -> Floats:
    return np.asarray(np.cos(2 * np.pi * (phase - peak)))


def _bounce(phase: Floats, stance: float, seconds: float) -> Floats:
    """The rise and fall of a mass that flies between half-sine pushes from the ground."""
    step = np.arange(128) / 256
    push = np.sin(np.pi * np.minimum(step / stance, 1.0))
    spectrum = np.fft.rfft(push / push.mean() - 1.0)
    spectrum[1:] /= -((4 * np.pi * np.arange(1, len(spectrum)) / seconds) ** 2)
    return np.asarray(np.interp(phase, step, np.fft.irfft(spectrum), period=0.5))


def _through(phase: Floats, keys: Mapping[int, float]) -> Floats:
    """A smooth periodic curve by way of values at percentages of the cycle."""
    fine = np.arange(200) / 200
    corners = np.interp(fine, np.array(list(keys)) / 100, list(keys.values()), period=1.0)
    rounded = np.fft.irfft(np.fft.rfft(corners) * np.exp(-0.5 * (np.arange(101) / 9.0) ** 2))
    return np.asarray(np.interp(phase, fine, rounded, period=1.0))
