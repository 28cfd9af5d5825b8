"""The deficits that can be read straight from a measured walk: how the trunk, the arms and the feet are carried."""

import math
from collections.abc import Iterator

import numpy as np

from walkon.gait import normal
from walkon.gait.adapting.habit import usual_cycle
from walkon.gait.adapting.manner import USUAL_SPEED
from walkon.gait.lab.analysis import Analysis
from walkon.gait.lab.fitting.model import Pace, manner_of, normal_walk
from walkon.gait.lab.fitting.traits import Entry, deficit
from walkon.gait.lab.results import SIDES
from walkon.gait.repertoire import normal_gait
from walkon.motion import posture as p

# How far from walkon's normal walk a healthy person, or the placing of markers, may be. Degrees.
_STOOP, _LEAN, _ELBOW, _TOES, _HIP_TURN = 8.0, 4.0, 22.0, 9.0, 12.0
_ARM_SWING, _WIDTH = 0.45, 0.06  # a share of normal, and leg lengths
_STANCE = slice(5, 45)  # per cent of the cycle


def bearing(analysis: Analysis, pace: Pace | None) -> Iterator[Entry]:
    stride = pace.stride if pace else normal.stride(USUAL_SPEED)
    usual, left = usual_cycle(normal_gait(), stride), analysis.left.curves
    if "trunk_tilt" in left:
        stoop = left["trunk_tilt"].mean.mean() - normal_walk(stride).curves["trunk_tilt"].mean()
        yield from _posture("trunk", "both", "flexion", stoop, _STOOP)
    if "trunk_side_lean" in left:
        yield from _posture("trunk", "both", "abduction", left["trunk_side_lean"].mean.mean(), _LEAN)
    arm = np.degrees(usual["body"][..., p.ARM[0] :])
    for label, side in zip(SIDES, (analysis.left, analysis.right), strict=True):
        curves = {name: curve.mean for name, curve in side.curves.items()}
        if "upper_arm_angle" in curves:
            kept = np.ptp(curves["upper_arm_angle"]) / np.ptp(arm[..., p.FLEXION])
            yield from [deficit("smallness", "arm", label, float(1 - kept))] if kept < _ARM_SWING else []
        if "elbow_flexion" in curves:
            bent = curves["elbow_flexion"].mean() - arm[..., p.ELBOW].mean()
            yield from _posture("elbow", label, "flexion", max(bent, 0), _ELBOW)
        if "foot_progression" in curves:
            toes_in = curves["foot_progression"][_STANCE].mean() + math.degrees(usual["toe_out"][0])
            yield from _posture("hip", label, "rotation", toes_in, _TOES)
        elif "hip_rotation" in curves:
            yield from _posture("hip", label, "rotation", curves["hip_rotation"].mean(), _HIP_TURN)


def wide_base(analysis: Analysis, entries: list[Entry], pace: Pace | None) -> Iterator[Entry]:
    """What the other deficits leave unexplained of the step's width."""
    if pace and analysis.leg_length and (width := analysis.measures.get("step_width")):
        expected = manner_of(entries).width(usual_cycle(normal_gait(), pace.stride)["width"])
        spread = max(width.mean / analysis.leg_length - expected, 0)
        yield from _posture("hip", "both", "abduction", math.degrees(spread / 2), math.degrees(_WIDTH / 2))


def _posture(joint: str, side: str, axis: str, degrees: float, least: float) -> Iterator[Entry]:
    if abs(degrees) > least:
        yield {"posture": joint, "side": side, axis: float(np.clip(degrees, -60, 100))}
