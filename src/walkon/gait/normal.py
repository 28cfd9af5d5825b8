"""Normal walking as a regression on dimensionless speed, u = v / sqrt(g x leg length).

`scripts/fit_gait.py` fits the coefficients, and their file credits the data.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from walkon.arrays import Floats

GRAVITY = 9.81
COEFFICIENTS = Path(__file__).parent / "data" / "normal.json"
STANDARD_TOE_OFF = 0.62
_SLOWEST_STRIDE_DATA = 0.1
# Comfortable speed by age as a share of a young adult's, after Bohannon and Andrews 2011.
_AGES, _SHARES = (55, 65, 75, 85, 100), (1.0, 0.96, 0.89, 0.72, 0.58)


@cache
def _model() -> Any:
    return json.loads(COEFFICIENTS.read_text(encoding="utf-8"))


def harmonics(phase: Floats, count: int) -> Floats:
    """The Fourier basis (samples, 1 + 2 x count) at phases from 0 to 1."""
    angles = 2 * np.pi * np.outer(phase, np.arange(1, count + 1))
    return np.column_stack([np.ones(len(phase)), np.cos(angles), np.sin(angles)])


def to_standard_phase(phase: Floats, stance: float) -> Floats:
    """Warp a cycle so that its toe-off falls at the standard phase. Curves of all speeds then line up."""
    return np.asarray(np.interp(phase, (0.0, stance, 1.0), (0.0, STANDARD_TOE_OFF, 1.0)))


def curve(variable: str, speed: float, standard_phase: Floats) -> Floats:
    """A clinical angle in degrees. Beyond the measured speeds, the nearest one's curve stands."""
    faster = float(np.clip(speed, *_model()["measured_speeds"])) - _model()["comfortable"]
    terms = enumerate(_model()["curves"][variable])
    return np.asarray(sum(harmonics(standard_phase, len(row) // 2) @ row * faster**power for power, row in terms))


def stride(speed: float) -> float:
    """Stride length in leg lengths. Below the data it shrinks faster, or a step would take seconds."""
    factor, exponent = _model()["stride"]
    return float(factor * speed**exponent * min(1.0, speed / _SLOWEST_STRIDE_DATA) ** 0.4)


def stance(speed: float) -> float:
    """The share of the cycle that a foot is on the ground."""
    factor, exponent = _model()["stance"]
    return float(factor * max(speed, _SLOWEST_STRIDE_DATA) ** exponent)


def comfortable_speed(age: float) -> float:
    """The dimensionless speed that a person of this age chooses."""
    return float(_model()["comfortable"] * np.interp(age, _AGES, _SHARES))
