"""Each frame's work on aids, in the order in which a frame calls for it."""

from walkon.arrays import Floats, Row, Rows
from walkon.body import hanim
from walkon.gait.held import rows as r
from walkon.gait.held.brace import place_brace
from walkon.gait.held.frames import place_frame_now, place_rollator_now
from walkon.gait.held.leaning import hinge_at_hips, lean_to_reach, place_chest
from walkon.gait.held.sticks import hold_stick, place_tip_now, span_of
from walkon.gait.held.sweeping import hold_white_cane
from walkon.gait.held.swinging import press_up, raise_leg, swing_trunk
from walkon.geometry.rigid import quat_at, rotate, vec_at
from walkon.kernels import kernel, routine
from walkon.motion.grip import grip_bar


@kernel
def carry_aids(
    holdings: Rows, walkers: Rows, sizes: Rows, abilities: Rows, cycles: Rows, postures: Rows, now: float
) -> None:
    """Put whatever touches the ground in its place."""
    for row in range(len(holdings)):
        holding = holdings[row]
        person, posture = holding.person, postures[holding.person]
        holding.shown, weight = r.shown(holding, now), r.taken_up(holding, now) * (1.0 - posture.seated)
        if holding.kind == r.FRAME:
            place_frame_now(holding, posture.step)
            hinge_at_hips(holding, posture, abilities[person], weight)
        elif holding.kind == r.ROLLATOR:
            place_rollator_now(holding, posture.step)
        elif holding.kind <= r.CRUTCHES:
            for hand in range(2):
                place_tip_now(holding, hand, posture.step)
        if holding.raised_leg >= 0:
            swing_trunk(holding, walkers[person], cycles, sizes[person], posture, weight)


@kernel
def lean_on_aids(
    holdings: Rows,
    walkers: Rows,
    feet: Rows,
    sizes: Rows,
    abilities: Rows,
    cycles: Rows,
    postures: Rows,
    offsets: Floats,
    roots: Floats,
    rotations: Floats,
    now: float,
) -> None:
    """The legs must be posed."""
    for row in range(len(holdings)):
        holding = holdings[row]
        person, weight = holding.person, r.taken_up(holding, now)
        posture, size, pelvis = postures[person], sizes[person], quat_at(rotations[person], hanim.ROOT)
        if holding.kind == r.BRACE:
            place_brace(holding, offsets[person], vec_at(roots, person), rotations[person])
        if holding.kind > r.ROLLATOR:
            continue
        spans = _span(holding, size, 0), _span(holding, size, 1)
        if holding.raised_leg >= 0:
            place_chest(posture, size, vec_at(roots, person), pelvis)
            roots[person, 1] += press_up(holding, spans, feet[person], size, posture, weight)
            raise_leg(holding, walkers[person], cycles, size, abilities[person], posture, weight, rotations[person])
        weight *= 1.0 - posture.seated
        lean_to_reach(holding, spans, weight, size, abilities[person], posture, vec_at(roots, person), pelvis)


@kernel
def grip_aids(holdings: Rows, sizes: Rows, abilities: Rows, postures: Rows, now: float) -> None:
    """The spines must be posed and the arms hung."""
    for row in range(len(holdings)):
        holding = holdings[row]
        person, weight = holding.person, r.taken_up(holding, now)
        posture, size, able = postures[person], sizes[person], abilities[person]
        for hand in range(2):
            if not holding.sides[hand] or holding.kind == r.BRACE:
                continue
            if holding.kind == r.WHITE_CANE:
                hold_white_cane(holding, hand, posture, size, able, weight, now)
            elif holding.kind <= r.CRUTCHES:
                hold_stick(holding, hand, posture, size, able, weight)
            else:
                grip, forward = vec_at(holding.anchors, hand), rotate(quat_at(holding.turns, 0), (0.0, 0.0, 1.0))
                grip_bar(posture, size, able, hand, grip, forward, weight * (1.0 - posture.resting))


@routine
def _span(holding: Row, size: Row, hand: int) -> float:
    return span_of(holding, size, hand) if holding.kind <= r.CRUTCHES else float(holding.reach[hand])
