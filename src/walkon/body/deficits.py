"""Primitive deficits, and how any number of them compile to one row of abilities."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from walkon.arrays import Row
from walkon.body import abilities as a
from walkon.body.abilities import ABDUCTION, FLEXION, NEGATIVE, POSITIVE

SIDES = {"left": (0,), "right": (1,), "both": (0, 1)}

_JOINTS = {"shoulder": a.SHOULDER, "elbow": a.ELBOW, "wrist": a.WRIST, "hip": a.HIP, "knee": a.KNEE, "ankle": a.ANKLE}
_JOINTS |= {"neck": (a.NECK, a.NECK), "trunk": (a.TRUNK, a.TRUNK)}
_REGIONS = {name: (name,) for name in _JOINTS} | {
    "hand": ("wrist",),
    "arm": ("shoulder", "elbow", "wrist"),
    "leg": ("hip", "knee", "ankle"),
    "body": tuple(_JOINTS),
}
_MUSCLES = {
    "hip-flexors": ("hip", FLEXION, POSITIVE),
    "hip-extensors": ("hip", FLEXION, NEGATIVE),
    "hip-abductors": ("hip", ABDUCTION, POSITIVE),
    "knee-flexors": ("knee", FLEXION, POSITIVE),
    "knee-extensors": ("knee", FLEXION, NEGATIVE),
    "dorsiflexors": ("ankle", FLEXION, POSITIVE),
    "plantarflexors": ("ankle", FLEXION, NEGATIVE),
    "elbow-flexors": ("elbow", FLEXION, POSITIVE),
    "elbow-extensors": ("elbow", FLEXION, NEGATIVE),
}
_BY_JOINT = ("stiffness", "slowness", "smallness", "rest-tremor", "action-tremor", "incoordination")
_BY_LEG = {"imbalance": "imbalance", "numbness": "numbness"}
_BY_LEG |= {"short-stance": "short_stance", "knee-yield": "yields_knee"}
_BY_LEG |= {"knee-snap": "snaps_knee", "pelvic-drop": "drops_pelvis", "circumduction": "swings_wide"}
_MOST_HYPEREXTENSION = math.radians(16)
_WHOLE = ("freezing", "festination", "fatigue", "hurry", "long-steps")

# For each kind, the sites that it can have. The first is the default where a site may be left out.
SITES: dict[str, tuple[str, ...]] = {
    "weakness": (*_MUSCLES, *_REGIONS),
    "pain": a.PAIN_SITES,
    "range": tuple(_JOINTS),
    "posture": tuple(_JOINTS),
    **dict.fromkeys(_BY_JOINT, tuple(reversed(_REGIONS))),
    **dict.fromkeys((*_BY_LEG, *_WHOLE), ("body",)),
}
NEEDS_SITE = ("weakness", "pain", "range", "posture")

# Degrees about flexion, abduction and rotation, where given: a range's two ends, or a posture's shift twice over.
Angles = tuple[tuple[float, float] | None, ...]


@dataclass(frozen=True, slots=True)
class Deficit:
    kind: str
    site: str = "body"
    side: str = "both"
    severity: float = 0.5
    angles: Angles = (None, None, None)

    def healthy_angles(self, axis: int) -> tuple[float, float]:
        """What `angles` would hold for this axis if there were no deficit."""
        low, high = np.degrees(a.healthy()["ranges"][_JOINTS[self.site][0], axis]) * (self.kind == "range")
        return float(low), float(high)


def abilities_of(deficits: Iterable[Deficit]) -> Row:
    """Deficits of one kind in one place add up as chances do, and ranges intersect. Their order does not matter."""
    row, deficits = a.healthy(), sorted(deficits, key=repr)
    for deficit in deficits:
        if deficit.kind != "range":
            _apply(deficit, row)
    # A knee that snaps back has that much more range, unless a limit says otherwise.
    row["ranges"][list(a.KNEE), FLEXION, NEGATIVE] -= _MOST_HYPEREXTENSION * row["snaps_knee"]
    for deficit in deficits:
        if deficit.kind == "range":
            _apply(deficit, row)
    # Two ranges with nothing in common leave the joint fixed between them.
    low, high = row["ranges"][..., NEGATIVE], row["ranges"][..., POSITIVE]
    row["ranges"][low > high] = ((low + high) / 2)[low > high][:, None]
    return row


def _apply(deficit: Deficit, row: Row) -> None:
    kind, sides, spared = deficit.kind, list(SIDES[deficit.side]), 1.0 - deficit.severity
    site, *pull = _MUSCLES.get(deficit.site, (deficit.site,))
    joints = sorted({_JOINTS[name][side] for name in _REGIONS.get(site, ()) for side in sides})

    def worsen(field: str, *where: object) -> None:
        row[field][where] = 1.0 - (1.0 - row[field][where]) * spared

    if kind == "weakness":
        row["strength"][(joints, *pull)] *= spared
    elif kind == "pain":
        worsen("pain", sides, a.PAIN_SITES.index(site))
    elif kind in _BY_JOINT:
        worsen(kind.replace("-", "_"), joints)
    elif kind in _BY_LEG:
        worsen(_BY_LEG[kind], sides)
    elif kind in _WHOLE:
        field = kind.replace("-", "_")
        row[field] = 1.0 - (1.0 - row[field]) * spared
    for axis, angles in enumerate(deficit.angles):
        if angles is None:
            continue
        low, high = map(math.radians, angles)
        if kind == "posture":
            row["held"][joints, axis] += low
        else:
            ends = row["ranges"][joints, axis]
            row["ranges"][joints, axis] = np.column_stack([np.maximum(ends[:, 0], low), np.minimum(ends[:, 1], high)])
