"""Trials of markers: which are which, in what units and axes, and how clean."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from walkon.arrays import Floats
from walkon.errors import InputError
from walkon.gait.lab.anatomy import Sites, landmarks
from walkon.gait.lab.angles import ANGLES
from walkon.gait.lab.clusters import filled
from walkon.gait.lab.labels import site_of
from walkon.gait.lab.series import UP, bridged, despiked, dot, length, low_pass, mean_of, median, unit
from walkon.gait.lab.trial import Trial, check_length
from walkon.geometry import quat
from walkon.motion.capture import FootEvent, Markers

_METRES = {"mm": 0.001, "cm": 0.01, "m": 1.0, "in": 0.0254}
_HIP_HEIGHTS = (0.25, 1.5)  # metres above the feet
_HEIGHTS = {"knee": (0.2, 0.75), "shank": (0.0, 0.75), "elbow": (0.75, 3.0), "wrist": (0.5, 3.0)}  # in hip heights
_LONGEST_GAP = 0.15  # seconds
_CUT_OFF = 8.0  # hertz
_SPIKE = 0.04  # metres
_NEAR_AN_AXIS = math.cos(math.radians(20))
_PELVIS = ("asis", "psis", "sacrum", "crest")
_TOES = ("toe", "toe_inner", "toe_outer", "tip")
_FEET = ("heel", "ankle", "ankle_outer", *_TOES)
# What walkon writes, by landmark. These are Plug-in Gait's names, where it has one.
_WRITTEN = {"asis": "ASI", "psis": "PSI", "hip": "HJC", "knee_side": "KNE", "ankle_side": "ANK", "heel": "HEE"}
_WRITTEN |= {"toe": "TOE", "tip": "HLX", "shoulder": "SHO", "elbow": "ELB", "wrist": "WRI"}


def markers_of(trial: Trial, events: Sequence[FootEvent]) -> Markers:
    """Millimetres with Z up, so that a walk along walkon's +Z goes along +X."""
    pairs = {label: trial[landmark] for landmark, label in _WRITTEN.items()}
    pairs |= {"KNM": 2 * trial["knee"] - trial["knee_side"], "MED": 2 * trial["ankle"] - trial["ankle_side"]}
    labels = tuple(side + label for label in pairs for side in "LR")
    positions = np.concatenate(list(pairs.values()), axis=1)[..., [2, 0, 1]] * 1000
    return Markers(trial.fps, labels, positions, "mm", tuple(events), leg_length=trial.leg_length)


def trial_from_markers(markers: Markers, chosen: Sequence[int]) -> Trial:
    """`chosen` are the markers of one person."""
    check_length(len(markers.positions), markers.fps)
    notes: list[str] = []
    sites, exact = _sites(markers, chosen), markers.leg_length is not None
    upper = next((names for names in (_PELVIS, ("hip", "trochanter")) if sites.has(*names)), ())
    rise = mean_of(sites.all(*upper), axis=1) - mean_of(sites.all(*_FEET), axis=1)
    if not median(length(rise)) > 0:
        listed = ", ".join([markers.labels[index] for index in chosen if markers.labels[index]][:12])
        raise InputError(
            "markers on the pelvis and on a foot are needed, with names such as LASI, SACR, L.Heel or R_FCC, and none "
            f"{'on the feet' if upper else 'on the pelvis'} was seen. The labels begin: {listed or '(none)'}"
        )
    scale = _scale(median(length(rise)), markers.units, notes)
    upright = _upright(mean_of(unit(rise), axis=0), notes)
    sites = sites.mapped(lambda path: path @ upright.T * scale)
    sites = _plausible(sites, median(length(rise)) * scale)
    if _mirrored(sites):
        sites = sites.mapped(lambda path: path * (-1, 1, 1))
        notes.append("The axes are left-handed, or left and right are swapped in the labels. The labels were trusted.")
    if not exact:
        sites = _cleaned(sites, markers.fps)
    trial = landmarks(sites, markers.fps, markers.leg_length)
    return replace(trial, events=markers.events, angles=_angles(markers), notes=(*notes, *trial.notes))


def _sites(markers: Markers, chosen: Sequence[int]) -> Sites:
    """Where two labels claim a place, the one that is seen most wins, and one of the same name fills its gaps."""
    found = []
    for index in chosen:
        path = markers.positions[:, index]
        # Some systems write a hidden marker at the origin.
        path = np.where(np.isnan(path).any(axis=1, keepdims=True) | ~path.any(axis=1, keepdims=True), np.nan, path)
        if (site := site_of(markers.labels[index])) and (seen := np.isfinite(path[:, 0]).mean()):
            found.append((-round(seen, 1), site.skipped, index, site, path))
    paths: dict[tuple[str, int], dict[str, Floats]] = {}
    for *_, index, site, path in sorted(found, key=lambda each: each[:3]):
        named = paths.setdefault((site.name, site.side), {})
        first = named.get(markers.labels[index], path)
        named[markers.labels[index]] = np.where(np.isnan(first), path, first)
    return Sites(len(markers.positions), {key: np.stack(list(named.values()), axis=1) for key, named in paths.items()})


def _scale(hip_height: float, units: str, notes: list[str]) -> float:
    stated = units.strip().casefold()
    for name in sorted(_METRES, key=lambda name: name != stated):
        if _HIP_HEIGHTS[0] < hip_height * _METRES[name] < _HIP_HEIGHTS[1]:
            if name != stated:
                notes.append(f"The file gives its unit as '{units}'. By the body's size it is {name}, which was used.")
            return _METRES[name]
    raise InputError(f"the pelvis is {hip_height:.3g} {units} from the feet, which is no person's size in any unit")


def _upright(up: Floats, notes: list[str]) -> Floats:
    """The rotation (3, 3) that turns the file's vertical to Y."""
    up, axis = unit(up), int(np.argmax(np.abs(up)))
    if abs(up[axis]) > _NEAR_AN_AXIS:
        up = np.eye(3)[axis] * np.sign(up[axis])
    else:
        notes.append("No axis of the file is vertical, so the body's mean posture was taken for upright.")
    across = np.cross(up, UP)
    return quat.to_matrix(quat.from_axis_angle(across if across.any() else (1, 0, 0), np.arccos(up[1])))


def _plausible(sites: Sites, hip_height: float) -> Sites:
    """Short labels are ambiguous: LLE is a knee in one laboratory and an elbow in the next. Its height tells."""
    feet, paths = mean_of(sites.all(*_FEET)[..., 1], axis=1), {}
    for (name, side), cluster in sites.paths.items():
        low, high = _HEIGHTS.get(name.partition("_")[0], (-math.inf, math.inf))
        shares = np.array([median(heights - feet) for heights in cluster[..., 1].T]) / hip_height
        if (fitting := ~((shares < low) | (shares > high))).any():
            paths[name, side] = cluster[:, fitting]
    return Sites(sites.frames, paths)


def _mirrored(sites: Sites) -> bool:
    feet = sites.first("heel", "ankle_outer", "ankle")
    ahead = mean_of(sites.first(*_TOES) - feet, axis=1)
    across = sites.first("asis", "hip", "trochanter", "psis", "heel")
    return median(dot(np.cross(UP, ahead), across[:, 0] - across[:, 1])) < 0


def _cleaned(sites: Sites, fps: float) -> Sites:
    sites = sites.mapped(lambda path: despiked(path, _SPIKE) if fps >= 50 else path)
    # Hands and aids hide the pelvis for long, and its other markers then tell where the hidden one is.
    pelvis = [key for key in sites.paths if key[0] in _PELVIS]
    if len(pelvis) > 3:
        whole = filled(np.stack([sites.paths[key][:, 0] for key in pelvis], axis=1))
        sites = Sites(sites.frames, {**sites.paths, **{key: whole[:, [at]] for at, key in enumerate(pelvis)}})
    return sites.mapped(lambda path: low_pass(bridged(path, _LONGEST_GAP * fps), fps, _CUT_OFF))


def _angles(markers: Markers) -> dict[str, Floats]:
    given = markers.angles
    pairs = {name: [given.get(f"{side}_{name}") for side in ("left", "right")] for name in ANGLES}
    pairs |= {name: [given[name]] * 2 for name in ("pelvis_tilt", "trunk_tilt") if name in given}
    return {
        name: bridged(np.column_stack([left, right]), _LONGEST_GAP * markers.fps)
        for name, (left, right) in pairs.items()
        if left is not None and right is not None
    }
