"""The charts of the gait report, as inline SVG. Its style sheet colours them by class."""

import math
from collections.abc import Iterable, Mapping
from html import escape
from itertools import pairwise

import numpy as np

from walkon.arrays import Floats
from walkon.gait.lab.analysis import Analysis
from walkon.gait.lab.angles import ANGLES, PROFILE_ANGLES
from walkon.gait.lab.bands import Curve
from walkon.gait.lab.results import SIDES

_WIDTH, _HEIGHT, _LEFT, _TOP, _RIGHT, _BOTTOM = 300, 190, 36, 8, 288, 166
_WIDE = 930
_SHOWN_SECONDS = 20.0
# The scales that laboratories use, so that one report can be laid beside another. They grow to hold a curve.
_SCALES = {"pelvis_tilt": (-10, 30), "hip_flexion": (-20, 60), "knee_flexion": (-20, 80), "foot_pitch": (-80, 40)}
_SCALES |= {"shank_angle": (-60, 40), "elbow_flexion": (0, 80), "pelvis_obliquity": (-15, 15)}
_SCALES |= dict.fromkeys(("hip_adduction", "trunk_tilt", "trunk_side_lean", "trunk_rotation"), (-20, 20))
_USUAL_SCALE = (-30, 30)


def title_of(name: str) -> str:
    return name.replace("_", " ").replace("pelvis", "pelvic").replace("mid swing", "mid-swing").capitalize()


def curve_chart(analysis: Analysis, name: str) -> str:
    sides = dict(zip(SIDES, (analysis.left, analysis.right), strict=True))
    curves = {label: side.curves[name] for label, side in sides.items() if name in side.curves}
    bands = {"normal": analysis.normal[name]} if name in analysis.normal else {}
    edges = {
        label: (curve.mean - curve.sd, curve.mean + curve.sd)
        for label, curve in (bands | curves).items()
        if curve.sd is not None
    }
    shown = np.concatenate([_SCALES.get(name, _USUAL_SCALE), *(each.mean for each in curves.values())], axis=None)
    shown = np.concatenate([shown, *edges.values()], axis=None)
    ticks = _ticks(float(shown.min()), float(shown.max()))
    x = np.linspace(_LEFT, _RIGHT, 101)

    def y(degrees: Floats) -> Floats:
        return np.asarray(np.interp(degrees, ticks[[0, -1]], (_BOTTOM, _TOP)))

    parts = _grid(ticks, y(ticks), _RIGHT)
    parts += [_text(x[percent], _BOTTOM + 16, f"{percent}", "middle") for percent in range(0, 101, 20)]
    for label, (low, high) in edges.items():
        outline = _points(np.r_[x, x[::-1]], y(np.r_[low, high[::-1]]))
        parts.append(f'<polygon class="band {label}" points="{outline}"/>')
    for label, curve in curves.items():
        if stance := sides[label].measures.get("stance"):
            off = float(np.interp(stance.mean, (0, 100), (_LEFT, _RIGHT)))
            parts.append(f'<path class="off {label}" d="M{off:.1f} {_TOP}V{_BOTTOM}"/>')
        parts.append(f'<polyline class="curve {label}" points="{_points(x, y(curve.mean))}"/>')
    ranges = [f"{label} {each.mean.min():.0f} to {each.mean.max():.0f}" for label, each in (curves | bands).items()]
    picture = _svg(_WIDTH, _HEIGHT, f"{title_of(name)} in degrees: {', '.join(ranges)}", parts)
    if not curves:
        picture = '<p class="absent">Not in this recording</p>'
    return f"<figure><figcaption>{title_of(name)} <small>+ {ANGLES[name]}</small></figcaption>{picture}</figure>"


def profile_chart(analysis: Analysis) -> str:
    """The Movement Analysis Profile: each angle's distance from normal, and the score that they add up to."""
    sides = dict(zip(SIDES, (analysis.left, analysis.right), strict=True))
    groups: dict[str, Mapping[str, float | None]] = {
        title_of(name): {label: side.gvs.get(name) for label, side in sides.items()} for name in PROFILE_ANGLES
    }
    groups["GPS"] = {label: side.gps for label, side in sides.items()}
    healthy = [_healthy_score(analysis.normal[name]) for name in PROFILE_ANGLES]
    healthy.append(math.sqrt(float(np.mean(np.square(healthy)))))
    ticks = _ticks(0, 1.1 * max(12, *(score or 0 for scores in groups.values() for score in scores.values())))
    pitch = (_WIDE - _LEFT) / len(groups)

    def y(degrees: float) -> float:
        return float(np.interp(degrees, ticks[[0, -1]], (_BOTTOM, _TOP)))

    def bar(kind: str, x: float, width: float, degrees: float) -> str:
        return f'<path class="bar {kind}" d="M{x:.1f} {_BOTTOM}V{y(degrees):.1f}h{width}V{_BOTTOM}z"/>'

    parts, spoken = _grid(ticks, np.array(list(map(y, ticks))), _WIDE), []
    for place, ((title, scores), usual) in enumerate(zip(groups.items(), healthy, strict=True)):
        middle = _LEFT + pitch * (place + 0.5)
        parts.append(bar("normal", middle - 36, 72, usual))
        for shift, (label, score) in zip((-14, 14), scores.items(), strict=True):
            if score is not None:
                parts.append(bar(label, middle + shift - 11, 22, score))
                parts.append(_text(middle + shift, y(score) - 4, f"{score:.1f}", "middle"))
                spoken.append(f"{title} {label} {score:.1f}")
        parts += [_text(middle, _BOTTOM + 16 + 13 * row, word, "middle") for row, word in enumerate(title.split())]
    return _svg(_WIDE, _HEIGHT + 14, "Degrees from normal: " + ", ".join(spoken), parts)


def footfall_chart(analysis: Analysis) -> str:
    """When each foot is down. A stance that begins no counted stride is paler."""
    first = max(0.0, analysis.events[0].time - 1)
    events = [event for event in analysis.events if event.time <= first + _SHOWN_SECONDS]
    span = np.array([math.floor(first), math.floor(events[-1].time) + 1])
    parts = []
    for index, (label, side) in enumerate(zip(SIDES, (analysis.left, analysis.right), strict=True)):
        top, counted = 4 + 22 * index, {stride.start for stride in side.strides}
        parts.append(_text(_LEFT, top + 12, label.title(), "end"))
        for down, up in pairwise(event for event in events if event.side == index):
            if down.strike and not up.strike:
                start, end = np.interp((down.time, up.time), span, (_LEFT + 8, _WIDE - 14))
                kind = label if down.time in counted else f"{label} spare"
                parts.append(f'<path class="bar {kind}" d="M{start:.1f} {top}H{end:.1f}v16H{start:.1f}z"/>')
    for second in range(span[0], span[1] + 1, 1 + int(np.ptp(span)) // 14):
        parts.append(_text(float(np.interp(second, span, (_LEFT + 8, _WIDE - 14))), 60, f"{second} s", "middle"))
    return _svg(_WIDE, 66, f"The stances of each foot from {span[0]} to {span[1]} seconds", parts)


def _healthy_score(band: Curve) -> float:
    """The distance from normal that the band's own people have."""
    return 0.0 if band.sd is None else math.sqrt(float(np.mean(band.sd**2)))


def _ticks(low: float, high: float) -> Floats:
    step = next((step for step in (5, 10, 20, 30, 60) if (high - low) / step <= 7), (high - low) / 5)
    return np.arange(math.floor(low / step), math.ceil(high / step) + 1) * float(step)


def _grid(ticks: Floats, heights: Floats, right: float) -> list[str]:
    return [
        f'<path class="{"grid" if tick else "zero"}" d="M{_LEFT} {height:.1f}H{right}"/>'
        + _text(_LEFT - 5, height + 4, f"{tick:.0f}°".replace("-", "\u2212"), "end")
        for tick, height in zip(ticks, heights, strict=True)
    ]


def _points(x: Floats, y: Floats) -> str:
    return " ".join(f"{a:.1f},{b:.1f}" for a, b in zip(x, y, strict=True))


def _text(x: float, y: float, words: str, anchor: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{words}</text>'


def _svg(width: int, height: int, description: str, parts: Iterable[str]) -> str:
    return f'<svg viewBox="0 0 {width} {height}" role="img" aria-label="{escape(description)}">{"".join(parts)}</svg>'
