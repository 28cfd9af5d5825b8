"""Things that move: in a hand, as they settle, or because a program has put them elsewhere."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from walkon.arrays import Floats, Rows
from walkon.behavior.controllers.layer import CONTACTS, Layer, Pose
from walkon.body import hanim
from walkon.geometry import quat
from walkon.geometry.easing import ease
from walkon.geometry.rigid import Quat, Vec, add, as_quat, as_vec, between, blend, inverse, mul, rotate, scale, sub
from walkon.kernels import kernel, routine
from walkon.motion.joints import in_world, joint_in_world
from walkon.motion.limbs import swing_between
from walkon.motion.take import Take

if TYPE_CHECKING:
    from walkon.behavior.stage import Stage

NOBODY = -1
SPARING = 0.55  # seconds
THING = np.dtype(
    [
        ("at", "f8", 3),  # in the latest frame
        ("turn", "f8", 4),
        ("first_at", "f8", 3),  # as it was added
        ("first_turn", "f8", 4),
        ("moved", "?"),  # ever
        ("middle", "f8"),  # above `at`
        ("rest", "f8", 3),  # where it stands while nobody holds it
        ("rest_turn", "f8", 4),
        ("left_at", "f8", 3),  # where it last left a hand
        ("left_turn", "f8", 4),
        ("left", "f8"),  # when it did, and when it is at rest
        ("settled", "f8"),
        ("holder", "i8"),
        ("side", "i8"),
        ("held_at", "f8", 3),  # in the wrist's frame
        ("held_turn", "f8", 4),
        ("stowed", "f8", 2),  # the times between which it rides on its holder's lap
        ("lap", "f8"),  # how far it is then above the thigh bones
    ],
    align=True,
)


class Moving(Layer):
    order = CONTACTS + 2  # The hands are where they will stay.

    def __init__(self, stage: "Stage") -> None:
        super().__init__(stage)
        self.on_letting_go: dict[tuple[int, int], Callable[[float], None]] = {}  # by person and side
        self._recording: tuple[float, int] | None = None  # when it began, and its latest frame
        self._frames: dict[int, tuple[Floats, Floats]] = {}

    def against_hand(self, person: int, side: int, at: Vec, turn: Quat) -> tuple[Vec, Quat]:
        """A place and a rotation of the world, as the wrist sees them now."""
        pose = self._stage.posed()
        wrist, hand = joint_in_world(pose.offsets, pose.roots, pose.rotations, person, hanim.WRIST[side])
        return rotate(inverse(hand), sub(at, wrist)), mul(inverse(hand), turn)

    def let_go(self, hand: tuple[int, int]) -> None:
        if relax := self.on_letting_go.pop(hand, None):
            relax(self._stage.now)

    def finish(self, pose: Pose) -> None:
        place_things(self._stage.things.table.rows, pose.offsets, pose.roots, pose.rotations, pose.now)

    def record(self, began: float, frame: int) -> None:
        if self._recording != (began, frame - 1):
            self._frames = {}
        rows = self._stage.things.table.rows
        self._recording, self._frames[frame] = (began, frame), (rows["at"].copy(), rows["turn"].copy())

    def complete(self, take: Take, began: float) -> Take:
        things, props = self._stage.things, list(take.props)
        for place, prop in enumerate(props):
            number = None if prop.scenery else things.numbers.get(prop.id)
            if number is None or not (row := things.table.rows[number])["moved"]:
                continue
            positions, rotations = (np.tile(row[field], (take.frames, 1)) for field in ("first_at", "first_turn"))
            for frame, (ats, turns) in self._frames.items():
                if number < len(ats) and frame < take.frames:
                    positions[frame], rotations[frame] = ats[number], turns[number]
            # The mesh is turned as the thing first was.
            rotations = quat.continuous(quat.mul(rotations, quat.inverse(row["first_turn"])))
            props[place] = replace(prop, at=tuple(positions[0].tolist()), positions=positions, rotations=rotations)
        return replace(take, props=tuple(props))


@routine
def spared(times: Floats, now: float) -> float:
    """How far an aid has taken back a hand that it needs between two times."""
    if times[1] <= times[0]:
        return 0.0
    return ease(now, times[0], times[0] + SPARING) * (1.0 - ease(now, times[1], times[1] + SPARING))


@routine
def _lap(offsets: Floats, roots: Floats, rotations: Floats, person: int, turn: Quat) -> tuple[Vec, Quat]:
    """Midway along the thighs, and a rotation set upright."""
    point = (0.0, 0.0, 0.0)
    for joint in (hanim.HIP[0], hanim.HIP[1], hanim.KNEE[0], hanim.KNEE[1]):
        point = add(point, scale(in_world(offsets, roots, rotations, person, joint)[0], 0.25))
    return point, mul(swing_between(rotate(turn, (0.0, 1.0, 0.0)), (0.0, 1.0, 0.0)), turn)


@kernel
def place_things(things: Rows, offsets: Floats, roots: Floats, rotations: Floats, now: float) -> None:
    for number in range(len(things)):
        thing = things[number]
        at, turn = as_vec(thing.rest), as_quat(thing.rest_turn)
        if thing.holder != NOBODY:
            wrist, hand = in_world(offsets, roots, rotations, thing.holder, hanim.WRIST[thing.side])
            at, turn = add(wrist, rotate(hand, as_vec(thing.held_at))), mul(hand, as_quat(thing.held_turn))
            stowed = spared(thing.stowed, now)
            if stowed > 0.0:
                lap, level = _lap(offsets, roots, rotations, thing.holder, turn)
                at, turn = between(at, add(lap, (0.0, thing.lap, 0.0)), stowed), blend(turn, level, stowed)
        elif now < thing.settled:
            share = ease(now, thing.left, thing.settled)
            at, turn = between(as_vec(thing.left_at), at, share), blend(as_quat(thing.left_turn), turn, share)
        thing.at[0], thing.at[1], thing.at[2] = at
        thing.turn[0], thing.turn[1], thing.turn[2], thing.turn[3] = turn
