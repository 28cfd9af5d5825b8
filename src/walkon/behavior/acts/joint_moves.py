"""The poses that turn one joint, named as VHML's tags are. The angles are model-labelled."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from walkon.arrays import Row
from walkon.behavior.acts.act import BEYOND_ABILITY, HANDS, HOLDING, LEGS, Act, Refusal, Situation, Times
from walkon.behavior.acts.attributes import Attributes
from walkon.behavior.acts.hands import arm_joints, slowed
from walkon.behavior.acts.playing import Played
from walkon.behavior.controllers import turning as t
from walkon.behavior.schedule import Phase, Timing
from walkon.body import abilities as a
from walkon.geometry.easing import clamp
from walkon.motion import posture as p
from walkon.motion.ranges import elbow_room, highest_lift, usable

_SHORT = math.radians(5)  # of the angle asked for, from which there is a warning
_STEADY, _STRONG = 0.3, 0.6  # the most imbalance, numbness or pain, and the least strength, for standing on one leg
_SWAY = 0.07  # leg lengths


@dataclass(frozen=True, slots=True)
class _Move:
    limb: int
    side: int
    turns: Mapping[int, float]  # degrees, by channel
    room: Mapping[int, float] = field(default_factory=dict)  # what keeps the limb off the body or the floor meanwhile


def _moves() -> Iterator[tuple[str, _Move]]:
    ahead, foot_ahead = {t.HIP_FLEXION: 30.0, t.KNEE: 12.0, t.DORSIFLEXION: 0.0}, {t.HIP_FLEXION: 45.0, t.KNEE: 32.0}
    level = foot_ahead | {t.DORSIFLEXION: 0.0}
    for side, (own, other) in enumerate((("left", "right"), ("right", "left"))):
        arm: dict[str, tuple[dict[int, float], ...]] = {
            "arm-front": ({p.FLEXION: 80},),
            "arm-back": ({p.FLEXION: -40},),
            "arm-abduct": ({p.ABDUCTION: 75},),
            "arm-adduct": ({p.ABDUCTION: -25}, {p.FLEXION: 50}),
            "forearm-flex": ({p.ELBOW: 100},),
            f"forearm-turn-{own}": ({p.PRONATION: -70},),
            f"forearm-turn-{other}": ({p.PRONATION: 70},),
            "hand-forward": ({p.WRIST_FLEXION: 55}, {p.ABDUCTION: 20}),
            "hand-back": ({p.WRIST_FLEXION: -55},),
            "hand-abduct": ({p.WRIST_DEVIATION: 18},),
            "hand-adduct": ({p.WRIST_DEVIATION: -28},),
            # These channels are shares and not angles, so the fan is written as one radian.
            "hand-open": ({p.INDEX_CURL: 0, p.FINGER_CURL: 0, p.THUMB_CURL: 0, p.SPREAD: math.degrees(1)},),
        }
        leg: dict[str, tuple[dict[int, float], ...]] = {
            "leg-front": ({t.HIP_FLEXION: 45}, {t.KNEE: 12, t.DORSIFLEXION: 8}),
            "leg-back": ({t.HIP_FLEXION: -20},),
            "leg-abduct": ({t.HIP_ABDUCTION: 32}, {t.HIP_FLEXION: 10, t.KNEE: 20, t.DORSIFLEXION: 10}),
            "leg-adduct": ({t.HIP_ABDUCTION: -15}, ahead),
            f"leg-turn-{own}": ({t.HIP_INWARD: -35}, ahead),
            f"leg-turn-{other}": ({t.HIP_INWARD: 30}, ahead),
            "calf-flex": ({t.KNEE: 95},),
            "foot-up": ({t.DORSIFLEXION: 25}, ahead),
            "foot-down": ({t.DORSIFLEXION: -30}, foot_ahead),
            "foot-abduct": ({t.EVERSION: 14}, level),
            "foot-adduct": ({t.EVERSION: -25}, level),
            "forefoot-up": ({t.TOES: 35}, level),
            "forefoot-down": ({t.TOES: -25}, level),
        }
        for limb, moves in ((t.ARM, arm), (t.LEG, leg)):
            yield from ((f"{own}-{name}", _Move(limb, side, *angles)) for name, angles in moves.items())
        yield f"pelvis-turn-{own}", _Move(t.PELVIS, side, {p.PELVIS_YAW: 20.0 - 40.0 * side})
        yield f"pelvis-{own}", _Move(t.PELVIS, side, {p.PELVIS_ROLL: 7.0 - 14.0 * side})


_MOVES = {name.replace("-", ""): move for name, move in _moves()}
# The joint and the axis of each channel that has a range.
_BALL = (a.FLEXION, a.ABDUCTION, a.ROTATION)
_RANGES = {
    t.ARM: (
        *((a.SHOULDER, axis) for axis in _BALL),
        *((a.ELBOW, a.FLEXION), (a.ELBOW, a.ROTATION), (a.WRIST, a.FLEXION), (a.WRIST, a.ABDUCTION)),
    ),
    t.LEG: (*((a.HIP, axis) for axis in _BALL), (a.KNEE, a.FLEXION), (a.ANKLE, a.FLEXION), (a.ANKLE, a.ABDUCTION)),
}


def joint_move(attributes: Attributes, situation: Situation) -> Act | None:
    """The act of a <posture> whose only pose is one of these."""
    lexemes = [child.attributes.get("lexeme", "") for child in attributes.children]
    move = _MOVES.get(lexemes[0].lower().replace("-", "").replace("_", "")) if len(lexemes) == 1 else None
    if move is None:
        return None
    amount = attributes.number("amount", low=0, high=1)
    return _JointMove(lexemes[0], move, 1.0 if amount is None else amount, situation)


class _JointMove(Act):
    """Those of the arms and the pelvis add up. Those of the legs take turns, since one foot must bear the weight."""

    replans = True

    def __init__(self, name: str, move: _Move, amount: float, situation: Situation) -> None:
        self._stage, self._person, self._move = situation.stage, situation.person, move
        self._row: Played | None = None
        abilities, side = situation.walker.abilities, move.side
        if move.limb != t.ARM and (obstacle := _obstacle(move, situation)):
            raise Refusal(BEYOND_ABILITY, f"'{name}' is left out: {obstacle}.")
        self._lets_go = move.limb == t.ARM and _can_spare(side, situation)
        if move.limb == t.ARM and not self._lets_go:
            self.warnings += ((BEYOND_ABILITY, f"{HANDS[side]} stays on their aid, and is left out of '{name}'."),)
        if move.limb == t.LEG:
            self.claims, self.policy = (LEGS,), "queue"

        wanted = {channel: math.radians(angle) * amount for channel, angle in move.turns.items()}
        asked = {channel: math.radians(angle) for channel, angle in move.room.items()} | wanted
        self._goals = np.full(p.ARM_CHANNELS, math.nan)
        for channel, angle in asked.items():
            self._goals[channel] = clamp(angle, *_room(move, channel, abilities))
        if (short := max(abs(self._goals[channel] - angle) for channel, angle in wanted.items())) > _SHORT:
            message = f"'{name}' stops {math.degrees(short):.0f} degrees short: the joint goes no further."
            self.warnings += ((BEYOND_ABILITY, message),)
        if p.PELVIS_ROLL in wanted and move.limb == t.PELVIS:  # The hip that rises goes out over its foot.
            share = self._goals[p.PELVIS_ROLL] / abs(math.radians(move.turns[p.PELVIS_ROLL]))
            self._goals[p.SIDE] = share * _SWAY * situation.walker.size["leg"]

        way = Phase(0.8, 1.3) if move.limb == t.LEG else Phase(0.3, 0.7)
        rise, fall = slowed((way, way), abilities, arm_joints([side]) if move.limb == t.ARM else [a.HIP[side]])
        super().__init__(Timing(("start", "ready", "relax", "end"), (rise, Phase(0.0, 0.6, give=HOLDING), fall)))

    def start(self, times: Times) -> None:
        move = self._move
        yields = [channel not in move.turns for channel in range(p.ARM_CHANNELS)]
        self._row = Played(self._stage.layer(t.Turning).turns, self._person, times["start"])
        self._row.set(limb=move.limb, side=move.side, goals=self._goals, yields=yields, lets_go=self._lets_go)
        self.retime(times)

    def retime(self, times: Times) -> None:
        if self._row:
            self._row.time(times["start"], times["ready"], times["relax"], times["end"])

    def interrupt(self, now: float) -> None:
        if self._row:
            self._row.cut(now)


def _room(move: _Move, channel: int, abilities: Row) -> tuple[float, float]:
    """The angles that the person can give a channel at will."""
    if move.limb == t.PELVIS:  # It turns on both hips, and under the trunk.
        axis, share = (a.ROTATION, 1.0) if channel == p.PELVIS_YAW else (a.ABDUCTION, 0.6)
        ranges = [usable(abilities, joint, axis) for joint in (*a.HIP, a.TRUNK)]
        most = share * max(min(min(-low, high) for low, high in ranges), 0.0)
        return -most, most
    if channel >= len(_RANGES[move.limb]):
        return -math.inf, math.inf
    joints, axis = _RANGES[move.limb][channel]
    if move.limb == t.ARM and channel == p.ELBOW:
        return elbow_room(abilities, move.side)
    low, high = usable(abilities, joints[move.side], axis)
    if move.limb == t.ARM and channel <= p.ABDUCTION:
        lift = highest_lift(abilities, move.side)
        return clamp(-lift, low, high), clamp(lift, low, high)
    # A weak muscle pulls only so far from the neutral angle.
    toward_low, toward_high = abilities["strength"][joints[move.side], axis].tolist()
    return clamp(-math.pi * toward_low, low, high), clamp(math.pi * toward_high, low, high)


def _can_spare(side: int, situation: Situation) -> bool:
    """Someone who stands with both hands on an aid can spare either, but not both."""
    stage, person = situation.stage, situation.person
    if side in stage.hands_in_use(person, situation.walker.going):
        return False
    leans = side in stage.held.hands_in_use(person, moving=True)
    return not (leans and stage.layer(t.Turning).has_arm(person, 1 - side, situation.now))


def _obstacle(move: _Move, situation: Situation) -> str | None:
    """Why the pelvis or a leg cannot do it."""
    walker, other = situation.walker, 1 - move.side
    abilities = walker.abilities
    if walker.has_seat(situation.now) or situation.stage.chairs.rider(situation.person):
        return "the person is not standing"
    if move.limb == t.PELVIS:
        return "the person is walking" if walker.going else None
    bearing = [a.HIP[other], a.KNEE[other], a.ANKLE[other]]
    unsteady = max(abilities["imbalance"][other], abilities["numbness"][other], abilities["pain"][other].max())
    if unsteady > _STEADY or abilities["strength"][bearing].min() < _STRONG:
        return "the person cannot stand on the other leg alone"
    for channel, angle in (*t.LIFTED.items(), *((channel, math.radians(each)) for channel, each in move.room.items())):
        low, high = _room(move, channel, abilities)
        if not low <= angle <= high:
            return "that leg cannot lift its foot clear of the floor"
    return None
