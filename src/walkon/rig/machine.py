"""The kernel that evaluates a compiled rig for a batch of poses."""

import math

import numpy as np

from walkon.arrays import Floats, Ints, Row, Rows
from walkon.geometry.easing import clamp
from walkon.geometry.rigid import (
    Quat,
    Vec,
    about_x,
    about_y,
    about_z,
    add,
    as_quat,
    as_vec,
    blend,
    cross,
    dot,
    from_axes,
    inverse,
    length,
    mul,
    normalized,
    put_quat,
    quat_at,
    rotate,
    scale,
    sub,
    unit,
    vec_at,
)
from walkon.kernels import kernel, routine
from walkon.motion.limbs import limb_bend, swing_between, upper_bone_lead
from walkon.rig.expressions import STACK, run

POSITION, ORIENTATION, PARENT, AIM, SCALE, UPPER, LOWER = range(7)

# `at` and `orient` are in the parent's frame, and `slot` is that of the first channel.
NODE = np.dtype(
    [
        ("parent", "i8"),
        ("slot", "i8"),
        ("first", "i8"),
        ("end", "i8"),
        ("order", "i8", 3),
        ("at", "f8", 3),
        ("orient", "f8", 4),
    ]
)
# A constraint's `others` are its first target, the one after its last, and its up node. A bone's are its limb's middle,
# end, handle and pole and the slots that bend it backward and twist it, and its `axis` is the hinge.
RULE = np.dtype([("kind", "i8"), ("others", "i8", 6), ("axis", "f8", 3), ("turn", "f8", 4)])
TARGET = np.dtype([("node", "i8"), ("weight", "i8"), ("shift", "f8", 3), ("turn", "f8", 4)])


@kernel
def evaluate(
    steps: Ints,
    nodes: Rows,
    rules: Rows,
    targets: Rows,
    code: Ints,
    numbers: Floats,
    keys: Floats,
    limits: Floats,
    all_values: Floats,
    all_places: Floats,
    all_turns: Floats,
) -> None:
    """A step is a node, or a slot with the span of its code. A place's fourth number is the scale."""
    stack = np.zeros(STACK)
    for pose in range(len(all_values)):
        values, places, turns = all_values[pose], all_places[pose], all_turns[pose]
        for step in range(len(steps)):
            at, first, end = steps[step, 0], steps[step, 1], steps[step, 2]
            if end > first:
                value = run(code, numbers, first, end, keys, values, places, turns, stack)
                values[at] = clamp((value + 0.5) // 1.0 if limits[at, 2] else value, limits[at, 0], limits[at, 1])
                continue
            node = nodes[at]
            above, size = quat_at(turns, node.parent), places[node.parent, 3]
            place = add(vec_at(places, node.parent), rotate(above, scale(_offset(node, values), size)))
            turn, size = mul(above, as_quat(node.orient)), size * values[node.slot + 6]
            for axis in node.order:
                angle = math.radians(values[node.slot + 3 + axis])
                if angle != 0.0:
                    turn = mul(turn, about_x(angle) if axis == 0 else about_y(angle) if axis == 1 else about_z(angle))
            for rule in range(node.first, node.end):
                if rules[rule].kind >= UPPER:
                    turn = _bone(rules[rule], nodes, values, places, place, turn, size)
                elif rules[rule].kind == SCALE:
                    size = _scaled(rules[rule], targets, values, places, size)
                else:
                    place, turn = _constrained(rules[rule], targets, values, places, turns, node.parent, place, turn)
            places[at, 0], places[at, 1], places[at, 2], places[at, 3] = place[0], place[1], place[2], size
            put_quat(turns, at, normalized(turn))


@routine
def _offset(node: Row, values: Floats) -> Vec:
    moved = values[node.slot], values[node.slot + 1], values[node.slot + 2]
    return add(as_vec(node.at), rotate(as_quat(node.orient), moved))


@routine
def _constrained(
    rule: Row, targets: Rows, values: Floats, places: Floats, turns: Floats, parent: int, place: Vec, turn: Quat
) -> tuple[Vec, Quat]:
    total, mean_place, mean_turn = 0.0, place, turn
    for at in range(rule.others[0], rule.others[1]):
        target = targets[at]
        weight = values[target.weight]
        if weight > 0.0:
            total += weight
            frame = parent if rule.kind == POSITION else target.node
            shift = rotate(quat_at(turns, frame), scale(as_vec(target.shift), places[frame, 3]))
            toward = sub(add(vec_at(places, target.node), shift), mean_place)
            mean_place = add(mean_place, scale(toward, weight / total))
            mean_turn = blend(mean_turn, mul(quat_at(turns, target.node), as_quat(target.turn)), weight / total)
    if total == 0.0:
        return place, turn
    if rule.kind == AIM:
        if rule.others[2] >= 0:
            turn = mul(quat_at(turns, rule.others[2]), as_quat(rule.turn))
        return place, mul(swing_between(rotate(turn, as_vec(rule.axis)), sub(mean_place, place)), turn)
    return (place if rule.kind == ORIENTATION else mean_place), (turn if rule.kind == POSITION else mean_turn)


@routine
def _scaled(rule: Row, targets: Rows, values: Floats, places: Floats, size: float) -> float:
    total = 0.0
    for at in range(rule.others[0], rule.others[1]):
        weight = values[targets[at].weight]
        if weight > 0.0:
            total += weight
            size += (places[targets[at].node, 3] - size) * weight / total
    return size


@routine
def _bone(rule: Row, nodes: Rows, values: Floats, places: Floats, place: Vec, turn: Quat, size: float) -> Quat:
    """The upper bone sets the limb's plane, and the lower one, whose hinge is then in place, only has to aim."""
    own = _offset(nodes[rule.others[0 if rule.kind == UPPER else 1]], values)
    hinge, bone = rotate(turn, as_vec(rule.axis)), unit(rotate(turn, own))
    toward = sub(vec_at(places, rule.others[2]), place)
    way = unit(add(toward, scale(bone, 1e-12)))
    if rule.kind == UPPER:
        # Where the pole is in line with the limb, the hinge stays as it would with none.
        hinge = rotate(swing_between(bone, way), hinge)
        hinge = add(cross(way, sub(vec_at(places, rule.others[3]), place)), scale(hinge, 1e-9))
        if rule.others[5] >= 0:
            twist = math.radians(values[rule.others[5]])
            hinge = add(scale(hinge, math.cos(twist)), scale(cross(way, hinge), math.sin(twist)))
        upper, lower = size * length(own), size * length(_offset(nodes[rule.others[1]], values))
        lead = upper_bone_lead(upper, lower, limb_bend(upper + 1e-15, lower + 1e-15, length(toward)))
        if rule.others[4] >= 0 and values[rule.others[4]] > 0.5:
            lead = -lead
        way = add(scale(way, math.cos(lead)), scale(cross(unit(hinge), way), math.sin(lead)))
    return mul(_frame(way, hinge), inverse(_frame(unit(own), as_vec(rule.axis))))


@routine
def _frame(way: Vec, hinge: Vec) -> Quat:
    across = unit(sub(hinge, scale(way, dot(hinge, way))))
    return from_axes(across, way, cross(across, way))
