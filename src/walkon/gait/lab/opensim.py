"""OpenSim's coordinates, as in its gait2392 model, to and from a skeleton's motion.

OpenSim has X forward, Y up and Z to the right. Each joint turns about Z, then X, then Y.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from walkon.arrays import Floats
from walkon.body import hanim
from walkon.body.skeleton import Skeleton
from walkon.errors import InputError
from walkon.gait.lab.series import LEVEL, UP, bridged, dot, known, low_pass, mean_of, median, square_to, unit
from walkon.gait.lab.skeletons import trial_from_skeleton
from walkon.gait.lab.trial import Trial, check_length
from walkon.geometry import quat
from walkon.motion.capture import Coordinates, SkeletonMotion
from walkon.motion.kinematics import world_pose

_TO_OPENSIM = Rotation.from_euler("y", 90, degrees=True)
# The subtalar axis points forward and up. OpenSim's foot has no third axis, so `foot_twist` is walkon's own column.
_SUBTALAR = Rotation.from_euler("z", 37.5, degrees=True)
_PELVIS = ("pelvis_tilt", "pelvis_list", "pelvis_rotation")
_LUMBAR = ("lumbar_extension", "lumbar_bending", "lumbar_rotation")
_PLACE = ("pelvis_tx", "pelvis_ty", "pelvis_tz")
# Each joint's parent and coordinates.
_LIMBS = {
    "hip": ("pelvis", ("hip_flexion", "hip_adduction", "hip_rotation")),
    "knee": ("hip", ("knee_angle",)),
    "talocrural": ("knee", ("ankle_angle", "subtalar_angle", "foot_twist")),
    "metatarsophalangeal_2": ("talocrural", ("mtp_angle",)),
    "shoulder": ("back", ("arm_flex", "arm_add", "arm_rot")),
    "elbow": ("shoulder", ("elbow_flex",)),
    "radiocarpal": ("elbow", ()),
}
_OTHER_NAMES = {"knee_angle": "knee_flexion", "ankle_angle": "ankle_flexion", "arm_flex": "shoulder_flexion"}
# In leg lengths. The first two are from between the hips to the model's origin, between the front iliac spines.
_ORIGIN, _BACK = np.array([0.0, 0.075, 0.08]), np.array([0.0, 0.09, -0.11])
_SIZES = {"hip": 0.094, "thigh": 0.448, "shank": 0.486, "ankle": 0.066, "ball": 0.147}
_SIZES |= {"shoulder_out": 0.19, "shoulder_up": 0.42, "shoulder_forward": 0.02, "upper_arm": 0.32, "forearm": 0.28}
_USUAL_LEG = 0.884
_CARRY_HERTZ = 4.0
# The angles that each coordinate is needed for.
_SHOWS = {
    "pelvis_tilt": ("pelvis_tilt",),
    "pelvis_list": ("pelvis_obliquity",),
    "pelvis_rotation": ("pelvis_rotation",),
    "hip_adduction": ("hip_adduction",),
    "hip_rotation": ("hip_rotation", "foot_progression"),
    "ankle_angle": ("ankle_dorsiflexion", "foot_pitch"),
    "lumbar_extension": ("trunk_tilt",),
    "lumbar_bending": ("trunk_side_lean",),
    "lumbar_rotation": ("trunk_rotation",),
    "elbow_flex": ("elbow_flexion",),
}


def coordinates_of(motion: SkeletonMotion) -> Coordinates:
    """The motion must be on walkon's own joints. The spine becomes one joint, which carries the shoulders."""
    rest, (positions, turns) = (
        motion.skeleton.rest_positions(),
        world_pose(motion.skeleton, motion.root, motion.rotations),
    )
    hip, knee, ankle, toe, elbow, wrist = (
        rest[pair[0]] for pair in (hanim.HIP, hanim.KNEE, hanim.ANKLE, hanim.TOE, hanim.ELBOW, hanim.WRIST)
    )
    world = {"pelvis": Rotation.from_quat(turns[:, hanim.SACROILIAC])}
    origin = positions[:, hanim.HIP].mean(axis=1) + world["pelvis"].apply(_ORIGIN * hip[1])
    shoulders = positions[:, hanim.SHOULDER]
    spine = shoulders.mean(axis=1) - origin - world["pelvis"].apply(_BACK * hip[1])
    shoulder = rest[hanim.SHOULDER[0]] - hip * (0, 1, 1) - (_ORIGIN + _BACK) * hip[1]
    world["back"] = _frame(spine, shoulders[:, 0] - shoulders[:, 1]) * _frame(shoulder * (0, 1, 1), np.eye(3)[0]).inv()

    columns = _angles(world["pelvis"], _PELVIS, "") | dict(zip(_PLACE, _TO_OPENSIM.apply(origin).T, strict=True))
    for side in "rl":
        for joint, (parent, names) in _LIMBS.items():
            world[joint] = Rotation.from_quat(turns[:, hanim.JOINTS.index(f"{side}_{joint}")])
            columns |= _angles(world[parent].inv() * world[joint], names, side)
    columns |= _angles(world["pelvis"].inv() * world["back"], _LUMBAR, "")
    legs = (hip[0], hip[1] - knee[1], knee[1] - ankle[1], ankle[1], toe[2] - ankle[2])
    arms = (*shoulder, rest[hanim.SHOULDER[0], 1] - elbow[1], elbow[1] - wrist[1])
    return Coordinates(motion.fps, columns, True, dict(zip(_SIZES, map(float, (*legs, *arms)), strict=True)))


def trial_from_coordinates(coordinates: Coordinates) -> Trial:
    columns, notes = _in_degrees(coordinates)
    frames, exact = len(next(iter(columns.values()))), all(name in coordinates.sizes for name in _SIZES)
    check_length(frames, coordinates.fps)
    place = _TO_OPENSIM.inv().apply(np.column_stack([columns.get(name, np.zeros(frames)) for name in _PLACE]))

    def trial(sizes: Mapping[str, float], root: Floats) -> Trial:
        return trial_from_skeleton(_motion(columns, coordinates.fps, sizes, root))

    unknown = {name for needed, names in _SHOWS.items() for name in names if not _has(columns, needed)}
    if exact:
        return replace(trial(coordinates.sizes, place), unknown=frozenset(unknown))
    # The file holds no body. An average one is given the size at which its feet reach the floor.
    unit_body = trial(_SIZES, 0 * place)
    depths = -np.fmin.reduce([unit_body[name][..., 1] for name in ("heel", "toe", "tip")])
    leg = median(place[:, 1] / np.fmax.reduce(depths, axis=1))
    sized = 0.25 < leg < 1.5 and bool(np.ptp(known(place[:, 1])) > 0)
    if sized:
        notes.append(f"The file holds no body. Lengths are those of an average one with its hips at {leg:.2f} m.")
    else:
        leg = _USUAL_LEG
        notes.append("The file holds neither a body nor the rise and fall of its pelvis, so no length is known.")
    if not sized or not np.nan_to_num(np.diff(place[:, ::2], axis=0)).any():
        place = _carried(unit_body, depths) * leg
        notes.append("The pelvis does not travel in the file, so it was carried along by the feet.")
    scaled = trial({name: share * leg for name, share in _SIZES.items()}, place)
    return replace(scaled, exact=False, sized=sized, unknown=frozenset(unknown), notes=tuple(notes))


def _carried(body: Trial, depths: Floats) -> Floats:
    """The path (frames, 3) of a pelvis that is pinned in `body`. The foot that goes back faster is on the ground."""
    feet = (body["heel"] + body["toe"]) / 2 * LEVEL
    ahead = unit(mean_of((body["toe"] - body["heel"]).reshape(-1, 3), axis=0) * LEVEL)
    backward = np.nan_to_num(-np.gradient(dot(feet, ahead), axis=0) * body.fps, nan=-np.inf)
    standing = backward >= backward.max(axis=1, keepdims=True)
    speed, height = (
        low_pass(bridged(mean_of(np.where(standing & np.isfinite(each), each, np.nan), axis=1)), body.fps, _CARRY_HERTZ)
        for each in (backward, depths)
    )
    return np.outer(np.cumsum(speed) / body.fps, ahead) + np.outer(height, UP)


def _has(columns: Mapping[str, Floats], name: str) -> bool:
    return any(name + suffix in columns for suffix in ("", "_l", "_r"))


def _in_degrees(coordinates: Coordinates) -> tuple[dict[str, Floats], list[str]]:
    """The columns with gait2392's names and signs."""
    columns = {name: values for name, values in coordinates.columns.items() if len(known(values))}
    for name, other in _OTHER_NAMES.items():
        columns = {name + side: columns[other + side] for side in ("_l", "_r") if other + side in columns} | columns
    knees = [f"knee_angle_{side}" for side in "lr" if {f"knee_angle_{side}", f"hip_flexion_{side}"} <= set(columns)]
    if not knees:
        raise InputError(
            "the table holds no leg's joint angles, such as hip_flexion_r and knee_angle_r, which inverse kinematics "
            f"gives. Its columns begin: {', '.join(list(coordinates.columns)[:8])}"
        )
    notes, bends = [], known(np.array([columns[knee] for knee in knees]))
    hips = known(np.array([columns[knee.replace("knee_angle", "hip_flexion")] for knee in knees]))
    degrees = max(np.abs(bends).max(), np.abs(hips).max()) > np.pi or bool(coordinates.sizes)
    if coordinates.in_degrees not in (None, degrees):
        notes.append(
            f"Whatever the header says, the angles are in {'degrees' if degrees else 'radians'} by their size."
        )
    for name, values in columns.items():
        # Newer models count the knee's flexion as positive.
        sign = -1 if name in knees and bends.mean() > 0 and not coordinates.sizes else 1
        columns[name] = bridged(
            sign * (values if degrees or name in _PLACE else np.degrees(values)), coordinates.fps / 6
        )
    return columns, notes


def _motion(columns: Mapping[str, Floats], fps: float, sizes: Mapping[str, float], root: Floats) -> SkeletonMotion:
    leg = sizes["thigh"] + sizes["shank"] + sizes["ankle"]
    offsets = {
        "hip": np.array([sizes["hip"], 0, 0]) - _ORIGIN * leg,
        "knee": (0, -sizes["thigh"], 0),
        "talocrural": (0, -sizes["shank"], 0),
        "metatarsophalangeal_2": (0, -sizes["ankle"], sizes["ball"]),
        "shoulder": (sizes["shoulder_out"], sizes["shoulder_up"], sizes["shoulder_forward"]),
        "elbow": (0, -sizes["upper_arm"], 0),
        "radiocarpal": (0, -sizes["forearm"], 0),
    }
    joints = {"pelvis": (-1, (_ORIGIN + UP) * leg, _turns(columns, _PELVIS, "", len(root)))}
    joints["back"] = (0, _BACK * leg, _turns(columns, _LUMBAR, "", len(root)))
    for side, outward in (("l", 1), ("r", -1)):
        absent = {"elbow": f"arm_flex_{side}", "knee": f"knee_angle_{side}", "shoulder": "lumbar_extension"}
        for joint, (parent, names) in _LIMBS.items():
            above = parent if parent in joints else f"{side}_{parent}"
            if above in joints and (joint not in absent or absent[joint] in columns):
                offset = np.multiply(offsets[joint], (outward, 1, 1))
                joints[f"{side}_{joint}"] = (list(joints).index(above), offset, _turns(columns, names, side, len(root)))
    parents, places, turns = zip(*joints.values(), strict=True)
    skeleton = Skeleton(tuple(joints), np.array(parents, np.int32), np.array(places))
    return SkeletonMotion(skeleton, fps, root, np.stack(turns, axis=1))


def _axes(names: tuple[str, ...]) -> Rotation:
    """From walkon's axes to those about which these coordinates turn."""
    return _SUBTALAR.inv() * _TO_OPENSIM if "subtalar_angle" in names else _TO_OPENSIM


def _signs(side: str) -> Floats:
    return np.array([1.0, -1.0, -1.0] if side == "l" else [1.0, 1.0, 1.0])


def _angles(turn: Rotation, names: tuple[str, ...], side: str) -> dict[str, Floats]:
    matrices = (_axes(names) * turn * _axes(names).inv()).as_matrix()
    about_z, about_y = (
        np.arctan2(-matrices[:, 0, 1], matrices[:, 1, 1]),
        np.arctan2(-matrices[:, 2, 0], matrices[:, 2, 2]),
    )
    radians = np.unwrap([about_z, np.arcsin(np.clip(matrices[:, 2, 1], -1, 1)), about_y]) * _signs(side)[:, None]
    return {f"{name}_{side}".rstrip("_"): angle for name, angle in zip(names, np.degrees(radians), strict=False)}


def _turns(columns: Mapping[str, Floats], names: tuple[str, ...], side: str, frames: int) -> Floats:
    turns, axes = quat.identity(frames), _axes(names).inv().apply(np.eye(3)[[2, 0, 1]]) * _signs(side)[:, None]
    for name, axis in zip(names, axes, strict=False):
        turns = quat.mul(turns, quat.from_axis_angle(axis, np.radians(columns.get(f"{name}_{side}".rstrip("_"), 0.0))))
    return turns


def _frame(up: Floats, left: Floats) -> Rotation:
    up = unit(up)
    left = square_to(left, up)
    return Rotation.from_matrix(np.stack([left, up, np.cross(left, up)], axis=-1))
