"""Whole-body IK, from the controls and back onto them."""

from collections.abc import Mapping

import numpy as np

from walkon.arrays import Floats, Row
from walkon.body import hanim
from walkon.body.hanim import JOINTS, PARENTS
from walkon.body.model import Body
from walkon.geometry import quat
from walkon.motion.kinematics import world_pose
from walkon.rig.biped.limbs import LIMBS
from walkon.rig.biped.matching import take_up
from walkon.rig.posing import Poses
from walkon.rig.whole_body import goals_for, hinges_of, reach

_LIFTED = 0.05  # metres above the lower foot, from where a foot bears no weight


def reach_with_controls(
    poses: Poses, body: Body, abilities: Row, points: Mapping[str, Floats], balance: bool
) -> dict[str, float]:
    """A foot that is given no target stays where it is."""
    found = poses.evaluate()
    places, turns = (np.array([get(name)[0] for name in JOINTS]) for get in (found.position, found.rotation))
    wanted = {JOINTS.index(name): point for name, point in points.items()}
    feet = [ankle for ankle in hanim.ANKLE if not wanted.keys() & {ankle, ankle + 1}]
    wanted |= {ankle: places[ankle] for ankle in feet}
    goals = goals_for(np.array(list(wanted)), np.array([list(wanted.values())]))
    goals["firm"] = goals["turned"] = np.isin(goals["joint"], feet)
    goals["turn"] = turns[goals["joint"]]

    ankles = np.array([wanted.get(ankle, places[ankle]) for ankle in hanim.ANKLE])
    soles = ankles + quat.rotate(
        turns[list(hanim.ANKLE)], np.array([0, 0, body.measures.toe_tip - body.measures.heel]) / 2
    )
    bearing = soles[ankles[:, 1] < ankles[:, 1].min() + _LIFTED][[0, -1]]
    local = quat.mul(quat.inverse(np.vstack([quat.identity(), turns[PARENTS[1:]]])), turns)
    solved = reach(body.skeleton, hinges_of(abilities), places[0], local, goals, bearing if balance else None)

    places, turns = world_pose(body.skeleton, solved.root, solved.rotations)
    world = {name: (places[:, joint], turns[:, joint]) for joint, name in enumerate(JOINTS)}
    take_up(poses, world, {name: bool(poses.get(f"{name}.ik") > 0.5) for name in LIMBS}, extremities=False)
    found = poses.evaluate()
    return {name: float(np.linalg.norm(found.position(name)[0] - point)) for name, point in points.items()}
