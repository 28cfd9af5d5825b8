"""A person as routes and crowds see them. The limits are those that the moving body keeps to."""

import math
from dataclasses import replace

import numpy as np

from walkon.arrays import Row
from walkon.body import abilities as a
from walkon.body.aids import CHAIRS, Aid, assistance_of, kind_of
from walkon.body.condition import Condition
from walkon.body.equipment import Kind
from walkon.body.needs import leg_trouble
from walkon.errors import InputError
from walkon.gait import normal
from walkon.gait.adapting.manner import USUAL_SPEED, Manner, in_walking
from walkon.gait.chairs.chair import CHAIR
from walkon.gait.chairs.fitting import fit_build, fit_driver, highest_step
from walkon.gait.chairs.seating import leg_frames, trunk_angles
from walkon.gait.held.fitting import FRAME_FRONT, ROLLATOR_FRONT
from walkon.gait.repertoire import comfortable_speed
from walkon.gait.terrain.passing import EITHER, footing_of
from walkon.world.travel import Traveller

REFERENCE_CHAIR = (0.7, 1.2)  # width and length, with the occupant (ISO 7193)
_SIDEWAYS, _SHORT_LEG = 0.45, 0.75  # the gap that an unaided adult passes; it shrinks with a leg shorter than this
_SWING = 0.08  # of the arms and the trunk, from side to side
_FRONTS = {"walker": FRAME_FRONT, "rollator": ROLLATOR_FRONT}
_FURTHEST = 5000.0
_STAIR = math.hypot(0.17, 0.28)  # one step, along the slope
_STAIR_SECONDS = (2.6, 2.25)  # a step up and down, in units of sqrt(leg / g)


def traveller_of(
    size: Row, abilities: Row, aid: Aid | None, *, age: float = 30.0, chair: tuple[float, float] | None = None
) -> Traveller:
    """`aid` is a fitted one. `chair` is a wheelchair's own width and length, with its occupant. No gait is solved."""
    if aid is not None and aid.works_as in CHAIRS:
        return _in_chair(size, abilities, kind_of(aid), age, chair)
    if chair is not None:
        raise InputError("a chair's width and length are given, but the person's aid is not a wheelchair.")
    assistance = assistance_of(aid, abilities)
    pace = Manner(in_walking(abilities, assistance), assistance).pace
    usual = normal.comfortable_speed(age)
    return _on_foot(
        size, abilities, aid, usual if pace > 0.999 else min(normal.comfortable_speed(0), USUAL_SPEED) * pace
    )


def traveller_with(size: Row, condition: Condition, chair: tuple[float, float] | None = None) -> Traveller:
    """At exactly the pace that this person takes in a scene, which their age bears on too."""
    aid = condition.fitted[0]
    if chair is not None or (aid is not None and aid.works_as in CHAIRS):
        return traveller_of(size, condition.abilities, aid, age=condition.age, chair=chair)
    return _on_foot(size, condition.abilities, aid, comfortable_speed(condition))


def _on_foot(size: Row, abilities: Row, aid: Aid | None, pace: float) -> Traveller:
    """`pace` is dimensionless."""
    footing, name, leg = footing_of(size, abilities, aid), kind_of(aid).works_as, float(size["leg"])
    trouble = min(max(leg_trouble(abilities, side) for side in range(2)), 1.0)
    (wider, wider_gap), furthest = kind_of(aid).wider, kind_of(aid).between_rests
    half = float(max(size["shoulder"][0] + size["arm_radius"], size["trunk"][:, 1].max()))
    depth = float(size["trunk"][:, 2].max() - size["trunk"][:, 3].min())
    gap = max(_SIDEWAYS * min(leg / _SHORT_LEG, 1.0), depth + 0.05) + wider_gap
    singly = footing.up != EITHER
    # One at a time, each stair takes a slow step and a closing one.
    slower = min(max(math.sqrt(0.43 / pace), 0.7), 1.6) * (2.1 if singly else 1.0) * math.sqrt(leg / normal.GRAVITY)
    up, down = (0.0 if footing.frame else _STAIR / (seconds * slower) for seconds in _STAIR_SECONDS)
    # From 5 km for sound legs to about 50 m for a severely affected one.
    stamina = _FURTHEST * 0.007**trouble * (1.0 - 0.8 * float(abilities["fatigue"]))
    steady = trouble < 0.6 and not footing.frame
    traveller = Traveller(
        speed=float(pace) * math.sqrt(normal.GRAVITY * leg),
        width=max(2.0 * half + _SWING + wider, gap),
        length=max(depth, float(size["heel"] + size["tip"])),
        least_width=gap,
        turn_rate=4.0 * assistance_of(aid, abilities).agility * (1.0 - 0.5 * trouble),
        stairs_up=up,
        stairs_down=down,
        highest_step=footing.highest,
        easy_step=min(footing.highest, 0.05 if footing.frame else 0.22 if steady else 0.1),
        steepest=footing.steepest,
        easy_slope=min(0.2, 0.5 * footing.steepest),
        endurance=max(min(stamina, furthest), 20.0),
        reach=_reach(size, abilities, float(size["shoulder"][1]), 0.5 * leg * trouble),
    )
    if name not in _FRONTS:
        return traveller
    scale, behind = leg / 0.92, 0.5 * traveller.length
    feet = size["trunk"][:, 1].max() + 1.15 * size["arm_radius"] + (0.1 + 0.06 * abilities["imbalance"].min()) * scale
    width, length = max(2.0 * float(feet), traveller.width), behind + _FRONTS[name] * scale
    wheeled = replace(traveller, wheeled=True, width=width, least_width=width, length=length)
    return replace(wheeled, axle=length / 2.0 - behind, has_seat=name == "rollator")


def _in_chair(size: Row, abilities: Row, kind: Kind, age: float, given: tuple[float, float] | None) -> Traveller:
    powered = kind.works_as == "power-chair"
    chair = np.zeros(1, CHAIR).view((np.record, CHAIR))[0]
    build = chair["build"]
    fit_build(build, size, abilities, powered)
    fit_driver(chair, size, abilities, age)
    behind = float(build["caster"] + build["trail"] - build["pivots"][2] if powered else build["wheel"])
    ankles = (leg_frames(size, abilities, side, trunk_angles(abilities)[1])[0][2] for side in range(2))
    own_length = behind + float(build["hip"][2] + max(ankles) + size["tip"])
    own_width = 2.0 * float(build["track"] + 0.04 if powered else build["rim"][0] + 0.01)
    width, length = given or (max(own_width, REFERENCE_CHAIR[0]), max(own_length, REFERENCE_CHAIR[1]))
    steepest = float(chair["steepest"])
    shoulder = float(build["hip"][1] + size["shoulder"][1] - size["leg"])
    return Traveller(
        speed=float(chair["pace"]),
        width=width,
        length=length,
        least_width=width,
        wheeled=True,
        axle=length * max(0.5 - behind / own_length, 0.0),
        turn_rate=1.25,
        stairs_up=0.0,
        stairs_down=0.0,
        highest_step=highest_step(chair),
        easy_step=0.8 * highest_step(chair),
        steepest=steepest,
        easy_slope=(0.75 if powered else 0.6) * steepest,
        endurance=kind.between_rests * (1.0 if powered else float(chair["vigour"]) ** 2),
        reach=_reach(size, abilities, shoulder, max(shoulder - 1.15 * _arm(size), 0.0)),
        has_seat=True,
    )


def _arm(size: Row) -> float:
    """From the shoulder to the knuckles."""
    return float(size["upper_arm"] + size["forearm"] + np.linalg.norm(size["knuckle"]))


def _reach(size: Row, abilities: Row, shoulder: float, lowest: float) -> tuple[float, float]:
    """The better arm goes as high as its range and strength lift it, to a control on a wall ahead."""
    arms = list(a.SHOULDER)
    lifted = np.radians(180.0) * np.minimum(1.6 * abilities["strength"][arms, a.FLEXION, a.POSITIVE], 1.0)
    angle = np.minimum(np.minimum(abilities["ranges"][arms, a.FLEXION, a.POSITIVE], lifted), math.radians(140)).max()
    return float(lowest), max(shoulder - _arm(size) * math.cos(angle), float(lowest))
