"""The hips, a spine that follows a spline, the neck, the head and the eyes."""

import itertools
import math

import numpy as np

from walkon.rig.biped.builder import TURNING, Builder

SPINE = ("vl5", "vl3", "vl1", "vt10", "vt6", "vt1")
CHEST = f"spine_{len(SPINE)}"
_GAZE = 0.6  # metres to the eyes' target


def add_trunk(build: Builder) -> None:
    rig, at = build.rig, build.at
    build.control("body", "root", at["humanoid_root"], size=0.27, shape="box")
    build.spaced("hips", "body", at["humanoid_root"], {"body": "body", "root": "root"}, "orientation", size=0.21)
    rig.constrain("humanoid_root", "parent", "hips")
    build.control("chest", "body", at["vl1"], size=0.2)
    _add_spine(build)
    build.turning("neck", CHEST, "vc4", size=0.075)
    build.turning("upper_neck", "neck", "vc2", size=0.065)
    spaces = {"neck": "upper_neck", "body": "body", "root": "root"}
    build.spaced("head", "upper_neck", at["skullbase"], spaces, "orientation", size=0.13, free=TURNING)
    rig.constrain("skullbase", "orientation", "head")

    ahead = np.array([0.0, 0.0, _GAZE * build.size])
    middle = (at["l_eyeball_joint"] + at["r_eyeball_joint"]) / 2.0 + ahead
    build.spaced("eyes", "root", middle, {"head": "head", "root": "root"}, "parent", size=0.035, shape="diamond")
    for side in ("l_", "r_"):
        eye = side + "eyeball_joint"
        rig.constrain(eye, "aim", build.control(side + "eye", "eyes", at[eye] + ahead, size=0.012, free="tx ty tz"))


def _add_spine(build: Builder) -> None:
    """Riders slide on a Bézier curve from the hips to the chest. Each bone keeps its length and aims at the next."""
    rig, at = build.rig, build.at
    low, high = at[SPINE[0]], at[SPINE[-1]]
    points = np.linspace(low, high, 5)
    rig.constrain(rig.add("waist_offset", "body", at=points[2]), "parent", {"hips": 1, "chest": 1})
    handles = [
        rig.add(f"spine_handle_{number}", parent, at=points[number]) if parent else "waist"
        for number, parent in enumerate(("hips", "hips", None, "chest", "chest"))
    ]
    build.control("waist", "waist_offset", points[2], size=0.17, free="tx ty tz")
    for joint in SPINE:
        along = float((at[joint][1] - low[1]) / (high[1] - low[1]))
        weights = [math.comb(4, power) * along**power * (1.0 - along) ** (4 - power) for power in range(5)]
        slider = rig.add(f"{joint}_slider", "body", at=np.dot(weights, points))
        rig.constrain(slider, "position", dict(zip(handles, weights, strict=True)), keep_offset=False)
        rig.constrain(slider, "orientation", {"hips": 1.0 - along, "chest": along})
        rig.add(f"{joint}_rider", slider, at=at[joint])
    above = "hips"
    for number, (joint, following) in enumerate(itertools.zip_longest(SPINE, SPINE[1:]), 1):
        offset = rig.add(f"spine_{number}_offset", above, at=at[joint])
        if following:
            rig.constrain(offset, "aim", f"{following}_rider", up=f"{joint}_rider")
        else:
            rig.constrain(offset, "orientation", "chest")
        above = build.turning(f"spine_{number}", offset, joint, size=0.03, shape="ball")
