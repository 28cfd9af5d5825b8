"""What can be said of mean curves alone, with no time and no distance."""

import re
from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from walkon.arrays import Floats
from walkon.errors import InputError
from walkon.gait import normal
from walkon.gait.lab.analysis import Analysis, overall_score, scored_side
from walkon.gait.lab.angles import ANGLES
from walkon.gait.lab.bands import Curve, normal_bands
from walkon.motion.capture import MeanCurves

Variables: TypeAlias = Mapping[str, Floats]

_SIDED = re.compile(r"(?:(.*)[_ .-])?(l|left|r|right)", re.IGNORECASE)
_OTHER_NAMES = {"trunk_lean": "trunk_tilt"}
_WIDEST_GAP = 12.5  # per cent


def walkers_in(table: MeanCurves, wanted: str | None) -> dict[str, list[Variables]]:
    """The left and right curves by name. Groups such as a_L and a_R are one walker; any other serves both sides."""
    walkers: dict[str, list[Variables]] = {}
    for group, variables in table.groups.items():
        if (sided := _SIDED.fullmatch(group)) and group != wanted:
            walkers.setdefault(sided[1] or "", [{}, {}])["lr".index(sided[2][0].lower())] = variables
        else:
            walkers[group] = [variables, variables]
    return walkers


def analyse_curves(sides: Sequence[Variables]) -> Analysis:
    speed = normal.comfortable_speed(30)
    bands = normal_bands(speed)
    left, right = (scored_side((), {}, _curves(variables), bands) for variables in sides)
    if not left.curves and not right.curves:
        raise InputError(f"no variable is an angle that walkon knows: {', '.join(ANGLES)}")
    notes = ["The file holds mean curves, with no time or distance. The bands are those of comfortable walking."]
    if others := sorted({name for each in sides for name in each if _OTHER_NAMES.get(name, name) not in ANGLES}):
        notes.append(f"These variables are no angles that walkon knows, and were left out: {', '.join(others[:20])}.")
    if sides[0] is sides[1]:
        notes.append("The curves name no side, so they stand for both.")
    return Analysis(
        left=left,
        right=right,
        gps=overall_score(left, right),
        normal=bands,
        notes=tuple(notes),
        lacking=dict.fromkeys(("m", "m/s", "s", "%", "deg"), "the file holds only mean curves"),
    )


def _curves(variables: Variables) -> dict[str, Curve]:
    curves = {}
    for variable, rows in variables.items():
        percent, mean, sd = rows[:, np.isfinite(rows[1])]
        if (name := _OTHER_NAMES.get(variable, variable)) in ANGLES and len(percent):
            if np.diff([0, *percent, 100]).max() > _WIDEST_GAP:
                raise InputError(f"{variable} must cover the cycle from 0 to 100 %, with no gap over {_WIDEST_GAP} %")
            mean, sd = (np.interp(np.arange(101), percent, values) for values in (mean, sd))
            curves[name] = Curve(mean, np.abs(sd) if np.isfinite(sd).all() else None)
    return curves
