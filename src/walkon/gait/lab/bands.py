"""Normal walking as a laboratory draws it: a mean and a spread between people, at a dimensionless speed.

The means that walkon walks by come from `gait.normal`. `scripts/fit_gait_bands.py` fits the rest, and credits the data.
"""

import json
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from walkon.arrays import Floats
from walkon.gait import normal

COEFFICIENTS = Path(__file__).parent / "bands.json"


@dataclass(frozen=True, slots=True, eq=False)
class Curve:
    """Degrees at each per cent of the cycle, from 0 to 100."""

    mean: Floats
    sd: Floats | None  # between strides, or in a normal band between people; None for a single stride


@cache
def _model() -> Any:
    return json.loads(COEFFICIENTS.read_text(encoding="utf-8"))


@cache
def standing_tilt() -> float:
    """Degrees by which the clinical pelvis slopes forward when a skeleton's is level."""
    return float(normal.curve("pelvis_tilt", _model()["comfortable"], np.arange(100) / 100).mean())


def normal_measures(speed: float, leg_length: float) -> dict[str, float]:
    """The time and distance measures of a healthy person who walks at this dimensionless speed."""
    stride, stance = normal.stride(speed) * leg_length, normal.stance(speed)
    seconds = stride / (speed * math.sqrt(normal.GRAVITY * leg_length))
    lengths = {"stride_length": stride, "step_length": stride / 2, "step_width": float(_model()["step_width"])}
    times = {"stride_time": 1, "step_time": 0.5, "stance_time": stance, "swing_time": 1 - stance}
    shares = {"stance": stance, "single_support": 1 - stance, "double_support": 2 * stance - 1}
    lengths |= {name: share * seconds for name, share in times.items()}
    return lengths | {name: 100 * share for name, share in shares.items()}


def normal_bands(speed: float) -> dict[str, Curve]:
    """The nine angles of the Gait Profile Score, and the foot's pitch."""
    model = _model()
    measured = float(np.clip(speed, *model["measured_speeds"]))
    phase = normal.to_standard_phase(np.linspace(0, 1, 101), normal.stance(measured))

    def series(terms: list[float]) -> Floats:
        return np.asarray(normal.harmonics(phase, len(terms) // 2) @ terms)

    def mean(name: str) -> Floats:
        if name not in model["means"]:
            return normal.curve(name, measured, phase)
        comfortable, slope = model["means"][name]
        return series(comfortable) + series(slope) * (measured - float(model["comfortable"]))

    return {name: Curve(mean(name), series(terms)) for name, terms in model["spreads"].items()}
