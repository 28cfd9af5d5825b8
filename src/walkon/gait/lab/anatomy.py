"""From markers on the skin to the landmarks of a trial, with whatever the marker set has."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from walkon.arrays import Floats
from walkon.gait.lab.clusters import pivot
from walkon.gait.lab.series import LEVEL, UP, bridged, known, length, mean_of, median, square_to, unit
from walkon.gait.lab.trial import HALF_ANKLE, HALF_KNEE, LANDMARKS, OUTWARD, Trial, leg_length_of

_MOSTLY = 0.6  # of the frames in which the best seen alternative is
_TROCHANTER_DEPTH, _HALF_FOOT = 0.09, 0.04  # leg lengths
_ANKLE_ALONG_FOOT, _ANKLE_ABOVE_FOOT = 0.25, 0.04
_USUAL_SLOPE, _MOST_SLOPE = 8.0, 18.0  # degrees, from the heel's marker to the toe's on a flat foot
_FOOT_ANGLES = ("ankle_dorsiflexion", "foot_pitch", "foot_progression")


@dataclass(frozen=True, slots=True, eq=False)
class Sites:
    """The markers (frames, markers, 3) at each site and side, the best first."""

    frames: int
    paths: Mapping[tuple[str, int], Floats]

    def has(self, *names: str) -> bool:
        return any(name in names for name, _ in self.paths)

    def mapped(self, change: Callable[[Floats], Floats]) -> "Sites":
        return Sites(self.frames, {key: change(path) for key, path in self.paths.items()})

    def cluster(self, name: str, side: int) -> Floats:
        return self.paths.get((name, side), np.empty((self.frames, 0, 3)))

    def all(self, *names: str) -> Floats:
        return np.concatenate([self[name] for name in ("", *names)], axis=1)

    def first(self, *names: str) -> Floats:
        return _best(*(self[name] for name in names))[0]

    def __getitem__(self, name: str) -> Floats:
        """(frames, 2, 3)"""
        absent = np.full((self.frames, 1, 3), np.nan)
        return np.stack([self.paths.get((name, side), absent)[:, 0] for side in (0, 1)], axis=1)


def landmarks(sites: Sites, fps: float, known_leg: float | None) -> Trial:
    """Sites are in metres with Y up. With a `known_leg` they are walkon's own, and need no correction."""
    notes, unknown = [], set()
    at = {name: sites[name] for name in ("asis", "tip", "shoulder")}
    at["psis"], _ = _best(sites["psis"], sites["sacrum"][:, [0, 0]])
    pelvis = mean_of(sites.all("asis", "psis", "sacrum", "hip", "trochanter", "crest"), axis=1)
    feet = sites.all("heel", "toe", "toe_inner", "toe_outer", "tip", "ankle", "ankle_outer")
    leg = median(pelvis[:, 1] + mean_of(-feet[..., 1], axis=1))
    across = sites.first("asis", "hip", "trochanter", "psis", "crest", "shoulder")
    left = unit(across[:, :1] - across[:, 1:])
    if np.isnan(left).all():  # Markers on one side only: the feet point the way.
        ahead = mean_of(sites.first("toe", "toe_outer", "tip") - sites.first("heel", "ankle_outer"), axis=1)
        left = np.broadcast_to(unit(np.cross(UP, mean_of(ahead, axis=0))), left.shape)
    left = np.nan_to_num(bridged(left))
    inward = -left * OUTWARD[:, None] * leg

    at["hip"], _ = _best(
        sites["hip"], _hip_centres(at["asis"], at["psis"]), sites["trochanter"] + inward * _TROCHANTER_DEPTH
    )
    if np.isnan(at["asis"].mean(axis=1) + at["psis"].mean(axis=1)).all():
        unknown |= {"pelvis_tilt", "hip_rotation"}
        notes.append("The pelvis lacks markers in front or behind, so it is taken to keep its usual tilt.")
        if np.isnan(across.mean(axis=1)).all():
            unknown |= {"pelvis_obliquity", "pelvis_rotation", "hip_adduction"}

    for joint, half in (("knee", HALF_KNEE), ("ankle", HALF_ANKLE)):
        outer = sites[f"{joint}_outer"]
        at[joint], source = _best((outer + sites[f"{joint}_inner"]) / 2, sites[joint], outer + inward * half)
        at[f"{joint}_side"] = np.where((source < 2)[:, None], outer, np.nan)
    if np.isnan(at["knee_side"]).all(axis=(0, 2)).any():
        unknown.add("hip_rotation")
    for joint in ("elbow", "wrist"):
        at[joint], _ = _best((sites[f"{joint}_outer"] + sites[f"{joint}_inner"]) / 2, sites[f"{joint}_outer"])

    inner, outer = sites["toe_inner"], sites["toe_outer"]
    offside = (outer + inward * _HALF_FOOT, inner - inward * _HALF_FOOT)
    at["toe"], toe_source = _best(sites["toe"], (inner + outer) / 2, at["tip"], *offside, sites["heel"], at["ankle"])
    at["heel"], heel_source = _best(sites["heel"], at["ankle"], at["toe"])
    if toe_source.min() > 2:
        unknown.add("foot_progression")
    if toe_source.min() > 4 or heel_source.min() > 0:
        unknown |= set(_FOOT_ANGLES)
    elif known_leg is None:
        _level_feet(at, left, notes)
        _joints_from_clusters(at, sites, left, leg, notes)

    points = np.stack([at[name] for name in LANDMARKS], axis=1)
    measured = leg_length_of(at["hip"], at["knee"], at["ankle"])
    if known_leg is None:
        notes.append("Angles come from skin markers with no standing trial, so a curve may be offset by 5 to 10°.")
    leg_length = known_leg or (measured if 0.7 * leg < measured < 1.6 * leg else leg)
    return Trial(fps, points, leg_length, exact=known_leg is not None, unknown=frozenset(unknown), notes=tuple(notes))


def _best(*choices: Floats) -> tuple[Floats, Floats]:
    """For each side, the first of the paths (frames, 2, 3) that is mostly seen, and its number (the last, if none)."""
    stacked = np.stack(choices)
    seen = np.isfinite(stacked[..., 0]).mean(axis=1)
    picked = np.where(seen.any(axis=0), np.argmax(seen >= _MOSTLY * seen.max(axis=0), axis=0), len(choices) - 1)
    return np.stack([stacked[picked[side], :, side] for side in (0, 1)], axis=1), picked


def _hip_centres(asis: Floats, psis: Floats) -> Floats:
    """The regression of Harrington et al. 2007 on the width and the depth of the pelvis."""
    front = asis.mean(axis=1, keepdims=True)
    across, ahead = asis[:, :1] - asis[:, 1:], front - psis.mean(axis=1, keepdims=True)
    width, depth = median(length(across)), median(length(ahead))
    left = unit(across)
    ahead = square_to(ahead, left)
    centre = front - ahead * (0.24 * depth + 0.0099) - np.cross(ahead, left) * (0.30 * width + 0.0109)
    return np.asarray(centre + left * OUTWARD[:, None] * (0.33 * width + 0.0073))


def _level_feet(at: dict[str, Floats], left: Floats, notes: list[str]) -> None:
    """Markers sit at different heights on a foot. Move the heel's, so that the foot is level where it is lowest."""
    foot = at["toe"] - at["heel"]
    for side, name in enumerate(("left", "right")):
        heel, toe = at["heel"][:, side, 1], at["toe"][:, side, 1]
        if not len(known(heel + toe)):
            continue
        low = heel + toe <= np.percentile(known(heel + toe), 20)
        slope = median(np.arctan2(foot[low, side, 1], length(foot[low, side] * LEVEL)))
        size = abs(math.degrees(slope))
        if size <= _MOST_SLOPE:
            at["heel"][:, side] += np.cross(foot[:, side], left[:, 0]) * math.tan(slope)
        if size > _USUAL_SLOPE:
            taken = "where the markers sit, and removed" if size <= _MOST_SLOPE else "a foot that is never flat"
            notes.append(f"At its lowest the {name} foot slopes by {size:.0f}°. That was put down to {taken}.")


def _joints_from_clusters(at: dict[str, Floats], sites: Sites, left: Floats, leg: float, notes: list[str]) -> None:
    """Many laboratories take the markers off the knees and ankles after the standing trial."""
    foot = at["toe"] - at["heel"]
    above_foot = at["heel"] + foot * _ANKLE_ALONG_FOOT + unit(np.cross(foot, left)) * _ANKLE_ABOVE_FOOT * leg
    at["ankle"], _ = _best(at["ankle"], above_foot)
    guess = (at["hip"] + at["ankle"]) / 2
    for side in np.flatnonzero(np.isnan(at["knee"]).all(axis=(0, 2))).tolist():
        at["knee"][:, side] = pivot(sites.cluster("thigh", side), sites.cluster("shank", side), guess[:, side])
        note = "No marker is on the knee, so its centre was found from how the clusters on thigh and shank move."
        if np.isfinite(at["knee"][:, side]).any() and note not in notes:
            notes.append(note)
