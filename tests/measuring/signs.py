"""The signs by which a clinician names a gait, measured on a played GLB of a walk along +Z.

Angles are degrees and lengths metres. `side` is the affected one, "l" or "r".
"""

from itertools import pairwise

import numpy as np

from measuring import measures as m

# For each gait, its main signs and its others: normal, then the design targets at severities 0.2, 0.5 and 0.9.
TARGETS = {
    "antalgic": (
        {"stance_ratio": (1.0, 0.96, 0.90, 0.78)},
        {"side_lean": (2, 3, 6, 10), "hip_range": (42, 35, 28, 18), "speed": (1.25, 1.1, 0.9, 0.55)},
    ),
    "arthrogenic": (
        {"swing_knee": (60, 45, 30, 7.5)},
        {"hiking": (-1, 1, 4, 8), "circumduction": (0.015, 0.03, 0.05, 0.1), "speed": (1.25, 1.15, 1.0, 0.8)},
    ),
    "ataxic": (
        {"step_variation": (2.5, 5, 9, 15), "width": (0.094, 0.14, 0.19, 0.26)},
        {"stride_time_variation": (2.8, 3.5, 6, 10), "trunk_roll": (4, 6, 9, 14), "speed": (1.25, 1.05, 0.85, 0.5)},
    ),
    "gluteus-maximus": ({"back_lean": (0, 4, 9, 16)}, {"speed": (1.25, 1.15, 0.95, 0.7)}),
    "trendelenburg": ({"side_lean": (2, 5, 10, 17)}, {}),
    "hemiplegic": (
        {"swing_knee": (60, 50, 38, 22), "circumduction": (0.015, 0.025, 0.045, 0.07)},
        {
            "hiking": (-1, 1, 4, 7),
            "swing_ankle": (2.5, -2, -7, -15),
            "stance_ratio": (1.0, 0.94, 0.88, 0.83),
            "elbow": (25, 35, 60, 90),
            "arm_swing": (25, 15, 7.5, 2.5),
            "cadence": (110, 100, 80, 55),
            "speed": (1.25, 0.9, 0.6, 0.3),
        },
    ),
    "parkinsonian": (
        {"walk_ratio": (0.0065, 0.0055, 0.0044, 0.0012)},
        {
            "landing_pitch": (22, 16, 10, 0.5),
            "hip_range": (42, 37, 30, 15),
            "swing_knee": (60, 56, 50, 36),
            "least_knee": (4, 5, 9, 10.5),
            "stoop": (0, 5, 12, 25),
            "arm_swing": (25, 10, 8, 2),
            "speed": (1.25, 1.1, 0.85, 0.29),
        },
    ),
    "foot-drop": (
        {"swing_ankle": (2.5, -5, -15, -28), "extra_swing_hip": (0, 3, 8, 16)},
        {"swing_knee": (60, 63, 68, 76), "landing_pitch": (22, 12, 0, -12), "speed": (1.25, 1.2, 1.05, 0.85)},
    ),
    "crouch": ({"least_knee": (4, 22.5, 40, 55)}, {"speed": (1.25, 1.0, 0.8, 0.55)}),
}


def footfalls(play, side):
    """The frames at which a shoe comes down, and those at which it next leaves the floor."""
    down = (m.soles(play)["lr".index(side)][..., 1] < 0.0012).any(axis=1)
    runs = [(first, end) for first, end in m.runs_of(down) if first > 0 and end < len(down)]
    return np.array(runs)


def signs(play, side):
    other, outward = "r" if side == "l" else "l", 1 if side == "l" else -1
    own, others = footfalls(play, side), footfalls(play, other)
    strides = [(land, leave, again) for (land, leave), (again, _) in pairwise(own)]
    seconds = np.diff(play.times[own[:, 0]])
    root, ankle = play.at("humanoid_root"), play.at(f"{side}_talocrural")
    speed = (root[own[-1, 0], 2] - root[own[0, 0], 2]) / seconds.sum()
    cadence = 120 / seconds.mean()
    angles = m.sagittal_angles(play, side)
    hip, knee, dorsiflexion = angles.values()
    hips = play.at(f"{side}_hip") - play.at(f"{other}_hip")
    obliquity = np.degrees(np.arcsin(hips[:, 1] / np.linalg.norm(hips, axis=1)))
    trunk = play.at("vt1") - (play.at("l_hip") + play.at("r_hip")) / 2
    upright = play.rest("vt1") - (play.rest("l_hip") + play.rest("r_hip")) / 2
    toward = np.degrees(np.arctan2(outward * trunk[:, 0], trunk[:, 1]))
    forward = np.degrees(np.arctan2(trunk[:, 2], trunk[:, 1]) - np.arctan2(upright[2], upright[1]))
    pitch = np.degrees(np.arcsin(play.axes(f"{side}_talocrural")[:, 1, 2]))
    shoulder, elbow, wrist = (play.at(f"{side}_{joint}") for joint in ("shoulder", "elbow", "radiocarpal"))

    # Each footprint is taken in mid-stance, when the foot is flattest.
    prints = sorted(
        (land, *play.at(f"{foot}_talocrural")[land + (leave - land) * 2 // 5, ::2])
        for foot, falls in ((side, own), (other, others))
        for land, leave in falls
    )
    width, step = np.abs(np.diff(prints, axis=0)[:, 1:]).T

    def in_stance(curve, reduce):
        return np.mean([reduce(curve[land:leave]) for land, leave, _ in strides])

    def in_swing(curve, reduce, first=0.0, last=1.0):
        spans = [(round(a + first * (b - a)), round(a + last * (b - a)) + 1) for _, a, b in strides]
        return np.mean([reduce(curve[a:b]) for a, b in spans])

    return {
        "speed": speed,
        "cadence": cadence,
        "walk_ratio": speed * 60 / cadence**2,
        "stance_ratio": np.diff(own).mean() / np.diff(others).mean(),
        "stance": np.diff(play.times[own]).mean() / seconds.mean(),
        "step_variation": 100 * step.std() / step.mean(),
        "stride_time_variation": 100 * seconds.std() / seconds.mean(),
        "width": width.mean(),
        "hip_range": np.mean([np.ptp(hip[a:b]) for a, _, b in strides]),
        "swing_hip": in_swing(hip, np.max),
        "swing_knee": in_swing(knee, np.max),
        "least_knee": in_stance(knee, np.min),
        "swing_ankle": in_swing(dorsiflexion, np.mean, 0.5, 0.9),
        "landing_pitch": pitch[own[:, 0]].mean(),
        "hiking": in_swing(obliquity, np.mean, 0.4, 0.6),
        "circumduction": in_swing(outward * ankle[:, 0], lambda x: np.max(x - np.linspace(x[0], x[-1], len(x)))),
        "pelvic_drop": np.mean([obliquity[round(a + 0.3 * (b - a))] for a, _, b in strides]),
        "side_lean": in_stance(toward, np.max),
        "back_lean": in_stance(-forward, np.max),
        "stoop": forward.mean(),
        "trunk_roll": np.mean([np.ptp(toward[a:b]) for a, _, b in strides]),
        "elbow": m.angle_between(elbow - shoulder, wrist - elbow).mean(),
        "arm_swing": np.ptp(np.degrees(np.arctan2(*(elbow - shoulder)[:, [2, 1]].T * [[1], [-1]]))),
    }
