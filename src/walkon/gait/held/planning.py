"""Plan each aid's part in a step as that step begins, so that nothing depends on the frame rate."""

import math

from walkon.arrays import Bools, Row, Rows
from walkon.gait.held import rows as r
from walkon.gait.held.frames import park_rollator, plan_track
from walkon.gait.held.planting import place_frame, plan_frame, plan_tip
from walkon.gait.held.sweeping import plan_sweep
from walkon.gait.stepper import next_decision
from walkon.gait.walkers import STARTS, STEPS
from walkon.kernels import kernel, routine

_SHORTEST_STEP = 0.04  # seconds


@kernel
def safe_until(holdings: Rows, walkers: Rows, first: int, end: int) -> float:
    """How far walkers `first` to `end` may go on, with none who holds an aid beginning more than one step."""
    soonest = math.inf
    for row in range(len(holdings)):
        if first <= holdings[row].person < end:
            soonest = min(soonest, next_decision(walkers[holdings[row].person]))
    return soonest + _SHORTEST_STEP


@kernel
def find_unplanned(holdings: Rows, walkers: Rows, foreseen: Bools) -> int:
    """Count the aids whose plan is out of date, and mark the people whose next step must be foreseen for it."""
    count = 0
    for row in range(len(holdings)):
        holding, walker = holdings[row], walkers[holdings[row].person]
        if _unplanned(holding, walker):
            count += 1
            foreseen[holding.person] |= holding.kind <= r.CRUTCHES and walker.state in (STARTS, STEPS)
    return count


@kernel
def plan_steps(
    holdings: Rows, walkers: Rows, feet: Rows, coming: Rows, coming_feet: Rows, sizes: Rows, cycles: Rows, ground: Rows
) -> None:
    for row in range(len(holdings)):
        holding = holdings[row]
        person, walker = holding.person, walkers[holding.person]
        if not _unplanned(holding, walker):
            continue
        # Just taken up, or put somewhere new with the person.
        anew = not holding.planned or walker.began == -math.inf
        if holding.kind == r.ROLLATOR:
            if anew:
                park_rollator(holding, walker, ground)
            plan_track(holding, walker, ground)
        elif holding.kind == r.FRAME:
            if anew:
                place_frame(holding.rests[0, 1], holding, walker, feet[person], ground)
            plan_frame(holding, walker, feet[person], ground)
        for hand in range(2):
            if holding.sides[hand] and holding.kind == r.WHITE_CANE:
                for _ in range(1 + anew):
                    plan_sweep(holding, hand, walker, sizes[person], ground)
            elif holding.sides[hand] and holding.kind <= r.CRUTCHES:
                steps = walker, feet[person], coming[person], coming_feet[person]
                plan_tip(holding, hand, anew, *steps, sizes[person], cycles, ground)
        holding.planned, holding.began = True, walker.began
        for axis in range(3):
            holding.station[axis] = walker.station[axis]


@routine
def _unplanned(holding: Row, walker: Row) -> bool:
    moved = False
    for axis in range(3):
        moved |= holding.station[axis] != walker.station[axis]
    return bool(not holding.planned or holding.began != walker.began or moved)
