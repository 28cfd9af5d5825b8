"""Puts the biped together."""

from walkon.body.model import Body
from walkon.rig.biped.builder import Builder
from walkon.rig.biped.hands import add_hand
from walkon.rig.biped.limbs import add_arm, add_leg
from walkon.rig.biped.trunk import add_trunk
from walkon.rig.deforming import SIDES, deforming_skeleton
from walkon.rig.graph import Rig


def biped(body: Body) -> Rig:
    build = Builder(body, deforming_skeleton(body))
    add_trunk(build)
    for side in SIDES:
        for add in (add_arm, add_leg, add_hand):
            add(build, side)
    return build.rig
