"""The rigging course's rules, applied to a rig graph and to a skinned character. docs/rigging.md lists them."""

from collections.abc import Iterator, Mapping

import numpy as np

from walkon.arrays import Floats
from walkon.body import hanim
from walkon.body.hanim import JOINTS
from walkon.geometry import euler, quat
from walkon.motion.character import Character
from walkon.motion.mapping.rebinding import owners
from walkon.rig.fitting.solid import Solid
from walkon.rig.graph import Rig
from walkon.rig.nodes import CHANNELS, MOVES, TURNS
from walkon.rig.surface import Surface
from walkon.rig.weights import table_of

_NEAR_LOCK = 75.0  # degrees of the middle rotation
_Z = np.array([0.0, 0.0, 1.0])


def lint_rig(rig: Rig) -> list[str]:
    found, notes = rig.evaluate(), []
    for name, node in rig._nodes.items():
        shift = float(np.linalg.norm(found.position(name)[0] - node.at))
        turn = np.degrees(np.linalg.norm(quat.to_vector(quat.mul(quat.inverse(node.orient), found.rotation(name)[0]))))
        if node.kind == "joint" and (shift > 1e-4 or turn > 0.01):
            notes.append(f"{name}: with all controls at zero it is {1000 * shift:.1f} mm and {turn:.1f}° from its rest")
        if node.kind != "control":
            continue
        driven = [each for each in (*MOVES, *TURNS) if each in node.free and f"{name}.{each}" in rig._drivers]
        if node.constraints or driven:
            notes.append(
                f"{name}: a control is itself constrained or driven; drive an offset above it, so it stays free"
            )
        for each, attribute in node.attributes.items():
            if each not in CHANNELS and attribute.type in ("float", "int") and not np.isfinite(attribute.limits).all():
                notes.append(f"{name}.{each}: a custom attribute has no limits")
    for limb in rig._limbs:
        top, middle, end, pole = (rig._nodes[each].at for each in (limb.top, limb.middle, limb.end, limb.pole))
        own, given = (np.cross(quat.unit(end - top), quat.unit(each - top)) for each in (middle, pole))
        if np.linalg.norm(own) > 1e-4 and (off := _degrees(own, given)) > 0.05:
            notes.append(f"{limb.pole}: the pole is {off:.1f}° out of its limb's plane, so it twists the limb at rest")
    for name, node in rig._nodes.items():
        for rule in (rule for rule in node.constraints if rule.kind == "orientation" and node.kind == "joint"):
            for target in (each for each in rule.targets if rig._nodes[each].kind == "control"):
                if (apart := float(np.linalg.norm(rig._nodes[target].at - node.at))) > 1e-3:
                    notes.append(f"{target}: its pivot is {1000 * apart:.0f} mm from the joint that it turns, {name}")
    return notes


def gimbal_warnings(rig: Rig, values: Mapping[str, Floats], times: Floats | None) -> list[str]:
    """For each control that comes near gimbal lock in these poses, the order that stays farthest from it."""
    notes = []
    for name, node in rig._nodes.items():
        plugs = [f"{name}.r{axis}" for axis in node.order.lower()]
        if plugs[1] not in values or not set(TURNS) <= set(node.free):
            continue
        angles = np.radians(np.column_stack(np.broadcast_arrays(*(values.get(plug, [0.0]) for plug in plugs))))
        matrices = quat.to_matrix(quat.from_euler(node.order, angles))
        middles = {order: np.degrees(np.abs(euler.from_matrices(matrices, order)[:, 1])) for order in euler.ORDERS}
        if middles[node.order].max() > _NEAR_LOCK:
            best = min(middles, key=lambda order: middles[order].max())
            when = "" if times is None else f" at {times[middles[node.order].argmax()]:.2f} s"
            advice = f"the order {best} would keep it {90 - middles[best].max():.0f}° away"
            near = f"it is {90 - middles[node.order].max():.0f}° from gimbal lock{when}, in the order {node.order}"
            notes.append(f"{name}: {near}" + (f"; {advice}" if best != node.order else ""))
    return notes


def lint_character(character: Character) -> list[str]:
    figure = character.figure
    if "legs" in character.lacks or "arms" in character.lacks:
        return ["the skeleton has no pair of legs and pair of arms, so the rules for a biped cannot be applied"]
    places = figure.skeleton.rest_positions()
    at = {JOINTS.index(name): places[joint] for name, joint in character.joints.items()}
    notes = [*_structure(at)]
    if figure.skin and any(len(part.mesh.triangles) for part in figure.skin.parts):
        surface = Surface.of(figure)
        notes += [*_centring(surface, at), *_weights(character)]
    names = figure.skeleton.names
    return [f"{names[character.joints[JOINTS[joint]]]}: {note}" for joint, note in notes]


def _structure(at: Mapping[int, Floats]) -> Iterator[tuple[int, str]]:
    hips, shoulders = (np.mean([at[joint] for joint in pair], axis=0) for pair in (hanim.HIP, hanim.SHOULDER))
    trunk = float(np.linalg.norm(shoulders - hips))
    if hanim.ROOT in at and np.linalg.norm(at[hanim.ROOT] - hips) > 0.4 * trunk:
        yield hanim.ROOT, "the root of the spine and legs is not in the pelvis"
    if (count := sum(joint in at for joint in range(hanim.VL5, hanim.VT1 + 1))) < 3:
        yield hanim.HIP[0], f"the spine above it has {count} joint{'s' * (count != 1)}; a bend needs three to five"
    for side in range(2):
        collar, shoulder = hanim.CLAVICLE[side], hanim.SHOULDER[side]
        if collar not in at:
            yield shoulder, "it has no collarbone, so it cannot shrug or rise above the head"
        elif at[collar][1] > at[shoulder][1] + 0.02 * trunk:
            yield collar, "the collarbone starts above the shoulder, so a shrug first pushes the arm outward"
        if hanim.TOE[side] not in at:
            yield hanim.ANKLE[side], "the foot has no joint at its ball, so it cannot roll"


def _centring(surface: Surface, at: Mapping[int, Floats]) -> Iterator[tuple[int, str]]:
    size = float(np.ptp(surface.points, axis=0).max())
    solid = Solid.of(surface, size / 170.0)
    hinges = (*hanim.KNEE, *hanim.ELBOW, *hanim.WRIST, *hanim.ANKLE)
    for joint in (each for each in (*range(hanim.VL5, hanim.VT1), *hinges, *hanim.HIP, *hanim.SHOULDER) if each in at):
        if not solid.holds(at[joint]):
            yield joint, "it lies outside the mesh"
        elif joint not in (*hanim.HIP, *hanim.SHOULDER, *hanim.WRIST, *hanim.ANKLE):
            front, back = (solid.run(at[joint], way, size / 2.0) for way in (_Z, -_Z))
            if (share := min(front, back) / (front + back)) < 0.22:
                where = f"{share:.0%} of the way in from the {'back' if back < front else 'front'}"
                yield joint, f"it lies {where}, not in the middle, so a bend loses volume"
    for joint in (*hanim.KNEE, *hanim.ELBOW):
        reach = 0.3 * np.linalg.norm(at[joint + 1] - at[joint])
        if len(np.unique(surface.points[np.linalg.norm(surface.points - at[joint], axis=1) < reach], axis=0)) < 8:
            yield joint, "the mesh has too few vertices round it to bend smoothly"


def _weights(character: Character) -> Iterator[tuple[int, str]]:
    assert character.figure.skin
    owner = owners(character)
    table = table_of(character.figure.skin.parts, len(owner)) @ np.eye(len(JOINTS), dtype=np.float32)[owner]
    legs = [table[:, hip : toe + 1].sum(axis=1) for hip, toe in zip(hanim.HIP, hanim.TOE, strict=True)]
    for side in range(2):
        hand = table[:, hanim.WRIST[side] : hanim.THUMB[side] + hanim.HAND_JOINTS].sum(axis=1)
        foot = table[:, hanim.ANKLE[side] : hanim.TOE[side] + 1].sum(axis=1)
        for joint, own, other, words in (
            (hanim.WRIST[side], hand, legs[0] + legs[1], "a leg"),
            (hanim.ANKLE[side], foot, legs[1 - side], "the other leg"),
        ):
            if count := int((np.minimum(own, other) > 0.02).sum()):
                yield joint, f"{count:,} of its vertices also follow {words}"


def _degrees(a: Floats, b: Floats) -> float:
    return float(np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b)), a @ b)))
