"""From a character to the body of a person in a scene, and back."""

from dataclasses import replace
from functools import cache

import numpy as np

from walkon.arrays import Floats
from walkon.body import hanim
from walkon.body.hanim import JOINT_COUNT, JOINTS, LEFT, PARENTS
from walkon.body.model import Body
from walkon.body.skeleton import Skeleton
from walkon.errors import InputError
from walkon.geometry import quat
from walkon.motion.character import Character, Finding
from walkon.motion.figure import Figure, Stated
from walkon.motion.mapping.mannequin import shown_skin
from walkon.motion.mapping.neutral import in_neutral
from walkon.motion.mapping.outline import Outline, measure
from walkon.motion.mapping.proportions import simulated_joints
from walkon.motion.mapping.rebinding import owners, rebind, with_firm_soles
from walkon.motion.mapping.reposing import blended, placed, rest_matrices
from walkon.motion.mapping.stated_ranges import ranges_of

_LIMBS = {
    joint for pair in (hanim.HIP, hanim.KNEE, hanim.ANKLE, hanim.SHOULDER, hanim.ELBOW, hanim.WRIST) for joint in pair
}
_BALL = (0.58, 0.7, 0.8)  # the least, usual and most of the way from the heel to the tip of the toes
_AGE = 35.0


def character_of(body: Body, *, skin: bool = True) -> Character:
    """A person's body as a character. Without `skin`, no mesh is made."""
    joints = {name: joint for joint, name in enumerate(JOINTS)}
    figure = Figure("", "walkon", body.skeleton, body.skin() if skin else None, stated=Stated(1.0, "+y", "+z", joints))
    own = {"unit": 1.0, "up": "+y", "forward": "+z", "joints": "stated"}
    findings = {name: Finding(value, "walkon's own") for name, value in own.items()}  # type: ignore[arg-type]
    return Character(figure, joints, quat.identity(JOINT_COUNT), findings, body.lacks)


def body_of(character: Character) -> Body:
    """The body that a scene simulates and draws for a character."""
    if "legs" in character.lacks:
        if len(character.figure.skeleton.names) == 1 and character.figure.skin:
            raise InputError("this mesh has no skeleton. 'walkon rig' gives it one.", source=character.figure.source)
        why = character.findings["joints"].reason if not character.human else "it has no hips, knees and ankles"
        raise InputError(
            f"this cannot be a person's body: {why}. "
            "'walkon convert' plays its own clips, and a map file can name its joints.",
            source=character.figure.source,
        )
    ranges = ranges_of(character)
    character = in_neutral(replace(character, figure=replace(character.figure, clips={})))
    character = with_firm_soles(replace(character, figure=replace(character.figure, skin=shown_skin(character))))
    places = character.figure.skeleton.rest_positions()
    own = {JOINTS.index(name): places[joint] for name, joint in character.joints.items()}
    origin = (own[hanim.HIP[0]] + own[hanim.HIP[1]]) / 2.0
    outline = _outline(character)
    joints = simulated_joints({joint: at - origin for joint, at in own.items()}, *_foot(outline, own))

    shifts = np.tile(joints[hanim.ROOT] - origin, (JOINT_COUNT, 1))
    for joint in range(1, JOINT_COUNT):
        shifts[joint] = joints[joint] - own[joint] if joint in _LIMBS and joint in own else shifts[PARENTS[joint]]
    for foot in zip(hanim.ANKLE, hanim.TOE, strict=True):  # Two soles are seldom quite level with each other.
        if len(points := outline.of(*foot)):
            shifts[foot, 1] -= np.clip(points[:, 1].min() + shifts[foot[0], 1], 0.0, joints[foot[0], 1] / 4.0)
    measures = measure(replace(outline, points=outline.points + shifts[outline.joints]), joints)
    offsets = joints - np.where(PARENTS[:, None] < 0, 0.0, joints[PARENTS])
    skeleton = Skeleton(JOINTS, PARENTS, offsets.astype(np.float32))
    skin = cache(lambda: rebind(character, joints, shifts))
    return Body(skeleton, measures, _AGE, skin, character.lacks, ranges, _sites(character, shifts - joints))


def _sites(character: Character, shifts: Floats) -> dict[str, tuple[int, Floats]]:
    """They move as the skin does. `shifts` take a point of the character to its place from each simulated joint."""
    places, owner = character.figure.skeleton.rest_positions(), owners(character)
    return {
        site.name: (int(owner[site.joint]), places[site.joint] + site.offset + shifts[owner[site.joint]])
        for site in character.figure.sites
        if site.name
    }


def _outline(character: Character) -> Outline:
    assert character.figure.skin
    matrices, owner, parts = rest_matrices(character.figure), owners(character), character.figure.skin.parts
    firsts = np.cumsum([0, *(len(part.mesh.positions) for part in parts)])
    triangles = np.concatenate([part.mesh.triangles + first for part, first in zip(parts, firsts, strict=False)])
    strongest = [np.take_along_axis(part.joints, part.weights.argmax(axis=1)[:, None], axis=1)[:, 0] for part in parts]
    return Outline(
        np.concatenate([placed(part, blended(part, matrices)) for part in parts]),
        owner[np.concatenate(strongest)],
        triangles[:, (0, 1, 1, 2, 2, 0)].reshape(-1, 2),
    )


def _foot(outline: Outline, own: dict[int, Floats]) -> tuple[float, float]:
    """The ankle's height above the sole, and how far ahead of it the ball is."""
    ankle, leg = own[hanim.ANKLE[LEFT]], own[hanim.HIP[LEFT]][1] - own[hanim.ANKLE[LEFT]][1]
    feet = [outline.of(hanim.ANKLE[side], hanim.TOE[side]) - own[hanim.ANKLE[side]] for side in range(2)]
    foot = np.concatenate(feet)
    if not len(foot):
        return 0.1 * leg, 0.15 * leg
    least, usual, most = np.interp(_BALL, (0.0, 1.0), (foot[:, 2].min(), foot[:, 2].max()))
    ball = np.clip(own[hanim.TOE[LEFT]][2] - ankle[2], least, most) if hanim.TOE[LEFT] in own else usual
    return float(np.clip(-foot[:, 1].min(), 0.02 * leg, 0.5 * leg)), float(np.clip(ball, 0.05 * leg, 0.4 * leg))
