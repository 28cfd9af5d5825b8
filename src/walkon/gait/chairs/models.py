"""The meshes of a manual chair and of a mid-wheel powered one, each piece in the frame that `pieces` gives it."""

import math

import numpy as np

from walkon.arrays import Row
from walkon.gait.chairs import pieces
from walkon.gait.chairs.fitting import seated_point
from walkon.gait.chairs.hands import STICK
from walkon.gait.chairs.seating import hanger_ends, leg_frames, rail_depth, trunk_angles
from walkon.gait.chairs.wheels import BLACK, METAL, caster_fork, drive_wheel, push_wheel
from walkon.geometry import quat
from walkon.geometry.mesh import Material, Mesh
from walkon.geometry.rigid import Vec
from walkon.geometry.solids import merged, mirrored, moved, rounded_box, tube, wheel

_PAINTS = ((0.42, 0.015, 0.02), (0.012, 0.11, 0.42), (0.01, 0.24, 0.24), (0.62, 0.17, 0.01), (0.16, 0.03, 0.3))
_CLOTH, _SHELL = (0.028, 0.03, 0.036), (0.05, 0.054, 0.062)
_UPHOLSTERY = Material("upholstery", roughness=0.8)


def chair_meshes(chair: Row, size: Row, abilities: Row, key: int) -> dict[int, tuple[str, Mesh]]:
    """The name and mesh of each piece that this chair has, by its number. `key` picks the paint."""
    build, paint = chair.build, _PAINTS[key % len(_PAINTS)]
    powered, bar = bool(build.powered), 0.006 + 0.018 * size.thigh
    tubing = _SHELL if powered else paint
    top, bottom = hanger_ends(chair, size, 0)
    caster = wheel(build.caster, 0.55 * build.caster, BLACK, METAL, spokes=3)
    pairs = {
        pieces.THIGH_PAD: ("thigh_pad", _thigh_pad(chair, size, top, bar, tubing)),
        pieces.FOOTPLATE: ("footplate", _footplate(size, bottom, bar)),
        pieces.WHEEL: ("wheel", drive_wheel(build, paint) if powered else push_wheel(build, paint)),
        pieces.FORK: ("fork", caster_fork(build)),
        pieces.CASTER: ("caster", caster),
    }
    if powered:
        pairs |= {
            pieces.FORK + 2: ("rear_fork", caster_fork(build)),
            pieces.CASTER + 2: ("rear_caster", caster),
            pieces.CONTROLS: ("controls", _controls(size.forearm)),
            pieces.JOYSTICK: ("joystick", _joystick(size.forearm)),
        }
    frame = _powered_base(chair, size, bar, paint) if powered else _manual_frame(chair, size, bar, paint)
    meshes = {
        pieces.FRAME: ("power_chair" if powered else "wheelchair", merged([*frame, _cushion(chair, size)])),
        pieces.BACKREST: ("backrest", _backrest(chair, size, abilities, bar, tubing)),
    }
    for piece, (name, mesh) in pairs.items():
        meshes[piece], meshes[piece + 1] = (f"l_{name}", mesh), (f"r_{name}", mirrored(mesh))
    for side, prefix in enumerate("lr"):
        mesh = _leg_rest(size, abilities, side, bar, tubing)
        meshes[pieces.LEG_REST + side] = f"{prefix}_leg_rest", mirrored(mesh) if side else mesh
    return meshes


def _rear(size: Row) -> float:
    """How far behind the hip joints the seat ends."""
    return float(0.035 - 1.1 * size.trunk[2:5, 3].min())


def _both(parts: list[Mesh]) -> list[Mesh]:
    return [*parts, *map(mirrored, parts)]


def _cushion(chair: Row, size: Row) -> Mesh:
    build, rear, front = chair.build, _rear(size), 0.3 * size.thigh
    middle = build.hip + np.array([0.0, -build.under - build.cushion / 2.0, (front - rear) / 2.0])
    return rounded_box((2.0 * build.half_width, build.cushion, rear + front), 0.35 * build.cushion, _CLOTH, middle)


def _thigh_pad(chair: Row, size: Row, top: Vec, bar: float, color: Vec) -> Mesh:
    """From the hip, with Z along the thigh. It rises toward the knee, where the thigh is thinner."""
    build, length = chair.build, 0.93 * size.thigh - 0.8 * size.thigh_radius
    pad = rounded_box((build.half_width, build.cushion, length), 0.35 * build.cushion, _CLOTH)
    middle = (
        build.half_width / 2.0 - size.hip - 0.008,
        -0.93 * build.under - build.cushion / 2.0,
        0.07 * size.thigh + length / 2.0,
    )
    across, depth = build.half_width - size.hip - bar, -rail_depth(chair)
    rail = [(across, depth, 0.0), (top[0], depth + 0.012, -top[1] - 0.012), (top[0], top[2], -top[1])]
    return merged([moved(pad, middle, quat.from_axis_angle((1, 0, 0), -0.03)), tube(rail, bar, color, bend=0.05)])


def _leg_rest(size: Row, abilities: Row, side: int, bar: float, color: Vec) -> Mesh:
    """Down from the seat. One that is raised has a pad for the calf."""
    parts = [
        tube([(0.0, 0.0, 0.0), (0.0, -0.8 * size.shank, 0.0)], 1.15 * bar, color),
        tube([(0.0, -0.7 * size.shank, 0.0), (0.0, -size.shank, 0.0)], 0.9 * bar, METAL),
    ]
    shank = leg_frames(size, abilities, side, trunk_angles(abilities)[1])[2]
    if quat.rotate(np.array(shank), np.array([0.0, 1.0, 0.0]))[1] < math.cos(math.radians(40)):
        pad = np.array([0.3, 0.28, 0.07]) * size.shank
        parts.append(rounded_box(pad, 0.012, _CLOTH, (-0.5 * pad[0], -0.4 * size.shank, 0.0)))
    return merged(parts)


def _footplate(size: Row, mount: Vec, bar: float) -> Mesh:
    """From the ankle."""
    inner, outer = 0.985 * size.hip, mount[0] + bar
    middle = ((outer - inner) / 2.0, -size.ankle - 0.007, 0.4 * size.ball)
    return merged([rounded_box((inner + outer, 0.014, 1.55 * size.ball), 0.007, _SHELL, middle)])


def _backrest(chair: Row, size: Row, abilities: Row, bar: float, color: Vec) -> Mesh:
    """From between the hips, upright. A manual chair's is low, to leave the shoulders free, unless it reclines."""
    build, (recline, pelvis, chest, _) = chair.build, trunk_angles(abilities)
    trunk, tall = size.shoulder[1] - size.leg, build.powered or recline > 0.3
    back = np.array(
        [seated_point(size, np.array([0.0, y, z]), pelvis + recline, chest + recline) for y, *_, z in size.trunk[3:]]
    )
    low, high = -0.3 * build.under, (0.95 if tall else 0.55) * trunk
    slope = math.radians(7)
    touching = back[back[:, 1] < high + 0.02]
    face = float((touching[:, 2] + touching[:, 1] * math.tan(slope)).min()) + 0.004
    thick, half = (
        (0.07 if build.powered else 0.04) * trunk / 0.45,
        min(build.half_width, size.trunk[4:, 1].max() + 0.03),
    )
    parts = [
        rounded_box((2.0 * half, high - low, thick), 0.45 * thick, _CLOTH, (0.0, (high + low) / 2.0, -thick / 2.0))
    ]
    post = [(half - bar, -rail_depth(chair), -thick - 0.5 * bar), (half - bar, high - 0.03, -thick - 0.5 * bar)]
    if build.powered:
        shell = (1.8 * half, 0.9 * (high - low), thick)
        parts.append(rounded_box(shell, 0.45 * thick, _SHELL, (0.0, (high + low) / 2.0, -0.9 * thick)))
        parts += _both([tube(post, bar, color)])
    else:
        handle = (half - bar, high - 0.03, -thick - 0.1)
        grip = tube([handle, (half - bar, handle[1], handle[2] + 0.065)], 1.3 * bar, BLACK)
        parts += _both([tube([*post, handle], bar, color, bend=0.04), grip])
        parts.append(tube([(x, 0.3 * high, -thick - 0.5 * bar) for x in (bar - half, half - bar)], 0.8 * bar, color))
    if tall:
        head = seated_point(
            size, np.array([0.0, size.eye_height, size.chest[2] - 0.115]), pelvis + recline, chest + recline
        )
        level, depth = head[1] - 0.03, head[2] + head[1] * math.tan(slope) - face - 0.04 + 0.1 * recline
        parts.append(rounded_box((0.22, 0.12, 0.06), 0.028, _CLOTH, (0.0, level, depth)))
        stem = [(0.0, 0.8 * high, -1.4 * thick), (0.0, level - 0.03, -1.4 * thick), (0.0, level, depth - 0.02)]
        parts.append(tube(stem, 0.8 * bar, METAL, bend=0.04))
    return moved(merged(parts, _UPHOLSTERY), (0.0, 0.0, face), quat.from_axis_angle((1, 0, 0), -slope))


def _manual_frame(chair: Row, size: Row, bar: float, paint: Vec) -> list[Mesh]:
    build, (pivot_x, pivot_z, _) = chair.build, chair.build.pivots
    x, rail, fore = build.half_width - bar, build.hip[1] - rail_depth(chair), build.hip[2]
    rear, barrel = min(fore - _rear(size) - 0.04, -0.05), 2.5 * build.caster
    arm = [(x, build.wheel, 0.0), (x, build.wheel - 0.02, 0.7 * pivot_z), (pivot_x, barrel + 0.025, pivot_z)]
    guard = (0.006, 0.3 * size.thigh, 0.62 * size.thigh)
    lever = [(x, rail, 0.95 * build.wheel), (build.track, rail - 0.01, 0.99 * build.wheel)]
    return [
        tube([(-build.track, build.wheel, 0.0), (build.track, build.wheel, 0.0)], 1.1 * bar, _SHELL),
        tube([(-x, rail, rear), (x, rail, rear)], bar, paint),
        *_both(
            [
                tube([(x, rail, rear), (x, rail, fore + 0.02)], bar, paint),
                tube([(x, rail, rear + 0.04), (x, build.wheel, 0.0), (x, rail, fore + 0.02)], bar, paint, bend=0.02),
                tube(arm, bar, paint, bend=0.08),
                tube([(pivot_x, barrel, pivot_z), (pivot_x, barrel + 0.05, pivot_z)], 1.45 * bar, paint),
                tube(lever, 0.55 * bar, BLACK),
                rounded_box(guard, 0.003, _SHELL, (build.half_width + 0.004, rail + 0.6 * guard[1], fore + 0.02)),
            ]
        ),
    ]


def _powered_base(chair: Row, size: Row, bar: float, paint: Vec) -> list[Mesh]:
    build, (pivot_x, front, rear) = chair.build, chair.build.pivots
    radius, rail, fore, barrel = build.wheel, build.hip[1] - rail_depth(chair), build.hip[2], 2.5 * build.caster
    width, length, middle = 2.0 * (build.track - 0.3 * radius), 0.72 * (front - rear), 0.55 * (front + rear) - 0.02
    pan = (2.0 * build.half_width, 0.03, _rear(size) + 0.4 * size.thigh + 0.07)
    parts = [
        rounded_box((width, 1.1 * radius, length), 0.2 * radius, BLACK, (0.0, radius, middle)),
        rounded_box((width + 0.01, 0.62 * radius, length + 0.02), 0.3 * radius, paint, (0.0, 1.5 * radius, middle)),
        tube([(0.0, 1.6 * radius, fore), (0.0, rail - 0.02, fore)], 0.33 * radius, _SHELL, sides=16),
        rounded_box(pan, 0.012, _SHELL, (0.0, rail, fore + 0.2 * size.thigh - _rear(size) / 2.0 - 0.035)),
    ]
    for z in (front, rear):
        arm = [
            (0.46 * width, 1.25 * radius, 0.45 * z),
            (pivot_x - 0.02, 1.55 * radius, 0.8 * z),
            (pivot_x, barrel + 0.03, z),
        ]
        post = tube([(pivot_x, barrel, z), (pivot_x, barrel + 0.05, z)], 1.8 * bar, _SHELL)
        parts += _both([tube(arm, 1.4 * bar, _SHELL, bend=0.05), post])
    for side in range(2):
        elbow, palm = build.elbows[side], build.palms[side]
        along, sunk = palm - elbow, 0.8 * size.arm_radius + 0.018
        slope = quat.from_axis_angle((1, 0, 0), math.atan2(-along[1], along[2]))
        reach = float(np.linalg.norm(along))
        pad = rounded_box((0.022 + size.arm_radius, 0.036, 1.15 * reach), 0.016, _CLOTH, (0.0, -sunk, 0.42 * reach))
        beneath = elbow + quat.rotate(slope, np.array([[0.0, -sunk - 0.025, z * reach] for z in (0.1, 0.85)]))
        foot = np.array([build.half_width, rail, fore - 0.02])
        stay = tube(np.vstack([foot, (elbow[0], rail + 0.02, foot[2]), beneath]), bar, _SHELL, bend=0.03)
        armrest = merged([moved(pad, elbow, slope), stay])
        parts.append(mirrored(armrest) if side else armrest)
    return parts


def _controls(forearm: float) -> Mesh:
    """From the joystick's pivot."""
    pod = rounded_box(
        np.multiply((0.27, 0.15, 0.62), forearm), 0.06 * forearm, _SHELL, (0.0, -0.09 * forearm, 0.1 * forearm)
    )
    screen = np.multiply([(0.19, 0.02, 0.15), (0.0, -0.018, 0.27)], forearm)
    return merged([pod, rounded_box(screen[0], 0.002, (0.1, 0.45, 0.6), screen[1])])


def _joystick(forearm: float) -> Mesh:
    heights = np.array([-0.1, 0.3, 0.55, 1.0, 1.25]) * STICK * forearm
    return tube(np.outer(heights, (0, 1, 0)), np.multiply((0.08, 0.025, 0.03, 0.052, 0.045), forearm), BLACK)
