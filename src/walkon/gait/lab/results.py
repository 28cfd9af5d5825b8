"""An analysis as a JSON document, in which every key is always present."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from walkon.gait.lab.analysis import SYMMETRY_MEASURES, Analysis, Side, Spread
from walkon.gait.lab.angles import ANGLES, PROFILE_ANGLES
from walkon.gait.lab.bands import Curve
from walkon.gait.lab.measures import MEASURES

FORMAT = 1
SIDES = ("left", "right")
VARIABILITY_MEASURES = ("stride_time", "stride_length", "step_length", "step_time", "step_width")
ENERGY_BASIS = (
    "An estimate from speed alone, for an adult with no impairment on level ground. Impaired walking costs more."
)
_HEADLINES = {"speed": "m/s", "cadence": "s", "stride_length": "m", "walk_ratio": "m/s", "dimensionless_speed": "s"}
_HEADLINES |= {"leg_length": "m"}
_UNSEEN = "the recording does not show the parts of the body that this needs"


def results(analysis: Analysis) -> dict[str, Any]:
    energy, spreads = analysis.energy, {name: analysis.measures.get(name) for name in VARIABILITY_MEASURES}
    document = {
        "format": FORMAT,
        "person": analysis.person,
        **{name: getattr(analysis, name) for name in _HEADLINES},
        "treadmill": analysis.treadmill,
        "running": analysis.running,
        "gps": analysis.gps,
        "energy": energy
        and {
            "estimate": True,
            "watts_per_kg": energy.watts_per_kg,
            "joules_per_kg_metre": energy.joules_per_kg_metre,
            "basis": ENERGY_BASIS,
        },
        "symmetry": {name: analysis.symmetry.get(name) for name in SYMMETRY_MEASURES},
        "variability": {name: spread and spread.cv for name, spread in spreads.items()},
        "measures": _measures(analysis.measures),
        "left": _side(analysis.left),
        "right": _side(analysis.right),
        "strides_left_out": analysis.strides_left_out,
        "events": [
            {"t": event.time, "side": SIDES[event.side], "event": "foot_strike" if event.strike else "foot_off"}
            for event in analysis.events
        ],
        "normal": _curves(analysis.normal, analysis.normal),
        "units": MEASURES,
        "unavailable": unavailable(analysis),
        "notes": analysis.notes,
    }
    return {name: _rounded(value) for name, value in document.items()}


def unavailable(analysis: Analysis) -> dict[str, str]:
    """Why each null is null, by its path in the document. What one side lacks for want of strides is said once."""
    lacking, sides = analysis.lacking, dict(zip(SIDES, (analysis.left, analysis.right), strict=True))
    whole = lacking.get("deg") if not analysis.normal else None
    reasons = {name: lacking.get(unit, _UNSEEN) for name, unit in _HEADLINES.items() if getattr(analysis, name) is None}
    if analysis.gps is None:
        reasons["gps"] = whole or "it needs the knee's flexion and two more of its nine angles"
    if analysis.energy is None:
        reasons["energy"] = lacking.get("m/s", "the person does not advance")
    for name, unit in MEASURES.items():
        spread = analysis.measures.get(name)
        if spread is None:
            reasons[f"measures.{name}"] = lacking.get(unit, _UNSEEN)
        if name in SYMMETRY_MEASURES and name not in analysis.symmetry:
            reasons[f"symmetry.{name}"] = lacking.get(unit, "it needs a positive value from each side")
        if name in VARIABILITY_MEASURES and (spread is None or spread.cv is None):
            reasons[f"variability.{name}"] = lacking.get(unit, "it needs two strides of one side")
    for label, side in sides.items():
        if not side.strides and not side.curves:
            reasons[label] = "no whole stride of this side was seen"
            continue
        reasons |= {f"{label}.curves.{name}": _UNSEEN for name in ANGLES if name not in side.curves}
        reasons |= {f"{label}.measures.{name}": _UNSEEN for name in analysis.measures if name not in side.measures}
    return reasons


def _side(side: Side) -> dict[str, Any]:
    return {
        "strides": [{"start": each.start, "foot_off": each.foot_off, "end": each.end} for each in side.strides],
        "measures": _measures(side.measures),
        "gps": side.gps,
        "gvs": {name: side.gvs.get(name) for name in PROFILE_ANGLES},
        "curves": _curves(side.curves, ANGLES),
    }


def _measures(measures: Mapping[str, Spread]) -> dict[str, Any]:
    found = {name: {"mean": each.mean, "sd": each.sd, "strides": each.count} for name, each in measures.items()}
    return {name: found.get(name) for name in MEASURES}


def _curves(curves: Mapping[str, Curve], names: Iterable[str]) -> dict[str, Any]:
    found = {name: {"mean": curve.mean, "sd": curve.sd} for name, curve in curves.items()}
    return {name: found.get(name) for name in names}


def _rounded(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return (np.round(value, 2) + 0.0).tolist()
    if isinstance(value, Mapping):
        return {name: _rounded(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(each) for each in value]
    return round(float(value), 5) + 0.0 if isinstance(value, float) else value
