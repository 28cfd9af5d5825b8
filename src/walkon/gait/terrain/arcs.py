"""Shape a step whose footholds are chosen: how the body changes height, and how the swing clears the ground."""

import math

from walkon.arrays import Row, Rows
from walkon.gait import cycles as c
from walkon.gait.foot import ground_tilt, toe_bend
from walkon.gait.footprints import as_place
from walkon.gait.legs import pelvis_heights, push_off
from walkon.gait.stride import sample_stride
from walkon.gait.terrain.climbing import arc_term, follow_ground, spare_ankles
from walkon.gait.terrain.edges import Terrain, off_edges, sole_middle
from walkon.gait.terrain.footholds import stiffness
from walkon.gait.terrain.passing import EITHER, LIP
from walkon.gait.walkers import ARC_TERMS, STARTS
from walkon.geometry.easing import clamp, ease, mix, ramp
from walkon.geometry.rigid import about_x, about_y, add, between, mul, rotate
from walkon.kernels import routine
from walkon.world.ground import ground_height

_TOES_FIRST, _ON_TIPTOE = math.radians(-19), math.radians(-23)
_LEAN_UP, _LEAN_DOWN = math.radians(13), math.radians(3)
_LOOK_UP, _LOOK_DOWN = math.radians(9), math.radians(17)  # the head's pitch, going up and going down
_CLEARANCE = 0.016  # leg lengths, over an edge
_SAMPLES = 24


@routine
def shape_step(walker: Row, feet: Rows, size: Row, cycles: Rows, terrain: Terrain, scratch: Row) -> None:
    """The level step must be complete. Nothing here changes where or when the feet land, so a forecast skips it."""
    moving, support = feet[1 - walker.support], feet[walker.support]
    gain = moving.goal_ground[0] - support.anchor_ground[0]
    tilted = max(math.hypot(moving.goal_ground[1], moving.goal_ground[2]), abs(gain - walker.rise))
    stepped = ramp(max(abs(moving.climb), abs(walker.rise)), 0.4 * LIP * size.leg, 0.11 * size.leg)
    level = tilted + abs(gain) + abs(moving.climb) + walker.uneven[0] + abs(walker.sink[0]) < 1e-6
    if tilted + abs(moving.goal_ground[0] - moving.anchor_ground[0]) < 1e-6:
        _keep_off_risers(moving, size, terrain)
    if level and not _passes_over_something(moving, terrain):
        return
    heading = walker.path[1, 2]
    slope = moving.goal_ground[1] * math.sin(heading) + moving.goal_ground[2] * math.cos(heading)
    rises = moving.climb + walker.rise > 0.0
    walker.uneven[1] = max(stepped, ramp(tilted, 0.0, 0.1))
    walker.ascent[1] = ramp(gain, 0.0, 0.12 * size.leg) if walker.first_up == EITHER else 0.0
    walker.stoop[1] = stepped * (_LEAN_UP if rises else _LEAN_DOWN) + clamp(0.7 * slope, -0.03, 0.25)
    walker.nod[1] = stepped * (_LOOK_UP if rises else _LOOK_DOWN) + 0.3 * abs(slope)
    _time_swing(walker, moving, size, terrain, stepped, rises)
    if not walker.closing:
        # On a slope the pelvis stays nearer the lower foot, which spares the upper knee.
        back = clamp(0.45 * (gain - walker.rise), -0.06 * size.leg, 0.06 * size.leg)
        # And so it does going down stairs, the more so step over step.
        back -= (0.11 if walker.first_up == EITHER else 0.04) * size.leg * ramp(-walker.rise, 0.0, 0.2 * size.leg)
        walker.path[1, 0] -= back * math.sin(heading)
        walker.path[1, 1] -= back * math.cos(heading)

    walker.sag[1] = 0.0
    # The landing first, then the last moment on the ground, and then the swing.
    for sample in range(-2, _SAMPLES - 1):
        swing = (sample + 1) / _SAMPLES
        phase = 1.0 if sample == -2 else mix(moving.lift_off, 1.0, swing) - 1e-9
        sample_stride(walker, feet, size, cycles, max(phase, 0.0), scratch)
        follow_ground(walker, feet, size, phase, scratch)
        if sample == -2:
            heights = pelvis_heights(size, scratch, feet)
            walker.sink[1] = heights[walker.support] - heights[1 - walker.support]
            continue
        spare_ankles(walker, feet, size, scratch)
        if sample == -1:
            moving.push_off = push_off(walker, feet, size, scratch)[0] if moving.lift_off > 0.0 else 0.0
        else:
            _clear(moving, size, terrain, swing, stiffness(walker, 1 - walker.support))


@routine
def _keep_off_risers(foot: Row, size: Row, terrain: Terrain) -> None:
    """A foot that turns on a stair swings clear of the next one, rather than over it."""
    start, goal = as_place(foot.anchor), as_place(foot.goal)
    if abs(goal[2] - start[2]) < 0.2:
        return
    for quarter in range(1, 4):
        bow = quarter * (4 - quarter) / 4
        at = add(between(start, goal, quarter / 4), (bow * foot.detour[0], bow * foot.detour[1], 0.0))
        clear = off_edges(terrain[1], size, at, foot.anchor_ground[0], sole_middle(size, goal), LIP * size.leg, True)
        foot.detour[0] += (clear[0] - at[0]) / bow
        foot.detour[1] += (clear[1] - at[1]) / bow


@routine
def _passes_over_something(foot: Row, terrain: Terrain) -> bool:
    for part in range(1, 8):
        x, z = mix(foot.anchor[0], foot.goal[0], part / 8), mix(foot.anchor[1], foot.goal[1], part / 8)
        if ground_height(terrain[0], x, z, foot.anchor_ground[0]) > foot.anchor_ground[0] + 1e-6:
            return True
    return False


@routine
def _time_swing(walker: Row, foot: Row, size: Row, terrain: Terrain, stepped: float, rises: bool) -> None:
    """Going up, the foot rises before it travels, the more so the nearer the riser. Going down, it travels first."""
    follows, stiff = abs(walker.rise) <= LIP * size.leg, stepped * stiffness(walker, 1 - walker.support)
    if walker.state != STARTS:
        # A rear foot that is far behind, or whose knee is stiff, cannot wait for the body to rise.
        apart = math.hypot(foot.anchor[0] - walker.path[0, 0], foot.anchor[1] - walker.path[0, 1]) / size.leg
        soon = mix(
            0.27 if rises else 0.33, 0.17, max(ramp(apart, 0.2, 0.33), 0.7 * stiff) if follows and rises else 0.0
        )
        haste = stepped if walker.first_up == EITHER else max(stiff, 0.7 * stepped * (follows and rises))
        foot.lift_off = mix(foot.lift_off, min(foot.lift_off, soon), haste)
    foot.placing[1], foot.landing[1] = stepped, 0.0 if rises else _TOES_FIRST * (0.4 if follows else 1.0 - 0.4 * stiff)
    walker.risen, walker.falls = mix(0.95, 0.66, stiff), 0.1
    if not rises:
        # A foot that starts beside the other goes out over the nosing before it sinks, and a stiff one the more so.
        late = max(stiff, 0.0 if follows or foot.climb < 1.5 * walker.rise else 0.75)
        foot.care, foot.hanging = stepped, stiff
        foot.travel[0], foot.travel[1] = 0.0, mix(0.88, 0.5, max(stiff, 0.5 * late))
        foot.lift[0], foot.lift[1] = mix(0.22, 0.36, late), 1.0
        walker.falls = mix(
            0.1 + 0.16 * stepped, mix(foot.lift_off, 1.0, foot.lift[0]), max(stiff, 0.5 * late * stepped)
        )
        if not follows and walker.first_up == EITHER and late == 0.0:
            # Step over step, the body is held up until the foot has swung past the other.
            foot.lift[0], walker.falls = mix(foot.lift[0], 0.33, stepped), mix(walker.falls, 0.48, stepped)
            foot.landing[1] = _ON_TIPTOE
        if follows and walker.first_up == EITHER:  # It strides on, well clear of the riser.
            foot.travel[1], foot.hanging = 1.0, 1.0
        return
    for term in range(1, 5):  # A foot that only follows the other up is still picked up by its knee.
        foot.arc[term] = follows * stepped * mix(0.085, 0.02 * (term < 3), stiff) * size.leg
    foot.hanging = 1.0 - stepped * (1.0 - stiff) if follows else 1.0
    free, riser = 0.0, 0.0  # the share of the way that the toes can go, and what they then meet
    while free < 0.6 and riser < 0.3 * foot.climb:
        free += 0.015
        x = mix(foot.anchor[0], foot.goal[0], free) + size.tip * math.sin(foot.anchor[2])
        z = mix(foot.anchor[1], foot.goal[1], free) + size.tip * math.cos(foot.anchor[2])
        riser = ground_height(terrain[0], x, z, foot.anchor_ground[0]) - foot.anchor_ground[0]
    foot.care = stepped * (1.0 - ease(free, 0.08, 0.35))
    foot.lift[0], foot.lift[1] = 0.0, mix(0.8, 0.55, ramp(riser, 0.5 * foot.climb, foot.climb))
    lifted, travelled = foot.lift[1] * _uneased(0.85 * riser / max(foot.climb, 1e-6)), _uneased(free - 0.015)
    foot.travel[0], foot.travel[1] = clamp((lifted - travelled) / (1.0 - travelled), 0.0, 0.27 if follows else 0.4), 1.0
    foot.travel[0] = mix(foot.travel[0], 0.42, stiff)


@routine
def _uneased(eased: float) -> float:
    """Where `ease` from 0 to 1 has this value."""
    return 0.5 - math.sin(math.asin(1.0 - 2.0 * clamp(eased, 0.0, 1.0)) / 3.0)


@routine
def _clear(foot: Row, size: Row, terrain: Terrain, swing: float, stiff: float) -> None:
    """Add to the swing's arc whatever this moment of it lacks."""
    pitch, ankle = foot.channels[c.PITCH], (foot.ankle[0], foot.ankle[1], foot.ankle[2])
    facing = mul(ground_tilt(foot), about_y(foot.yaw))
    turn, toes = mul(facing, about_x(-pitch)), mul(facing, about_x(-pitch - toe_bend(pitch, swing)))
    ball = add(ankle, rotate(turn, (0.0, -size.ankle, size.ball)))
    middle = min(1.0, swing / 0.3, (1.0 - swing) / 0.3)
    # Each point looks a little beyond itself, as far as it moves between samples.
    beyond, lacking = (0.004 + 0.025 * middle * middle) * size.leg, 0.0
    # A foot that treads on the spot does not take the riser before it for something to get over.
    beyond *= ramp(math.hypot(foot.goal[0] - foot.anchor[0], foot.goal[1] - foot.anchor[1]) / size.leg, 0.05, 0.15)
    for point in range(8):
        across = size.foot_half_width * (1.0 - 2.0 * (point % 2)) * (0.6 if point < 2 or point > 5 else 1.0)
        if point < 6:
            at = add(ankle, rotate(turn, (across, -size.ankle, mix(-size.heel, size.ball, point // 2 / 2))))
        else:
            at = add(ball, rotate(toes, (across, 0.0, size.tip - size.ball)))
        ahead = -beyond if point < 4 else beyond
        x, z = at[0] + ahead * math.sin(foot.yaw), at[2] + ahead * math.cos(foot.yaw)
        height = ground_height(terrain[0], x, z, foot.anchor_ground[0])
        height -= ahead * (foot.ground[1] * math.sin(foot.yaw) + foot.ground[2] * math.cos(foot.yaw))
        lacking = max(
            lacking, height + (_CLEARANCE * size.leg * foot.placing[1] * (1.0 - stiff) + 0.006) * middle - at[1]
        )
    total = 0.0
    for term in range(ARC_TERMS):
        total += arc_term(term, swing) ** 2
    # Next to the ground a hump is so low that it would have to be huge. There the footprints' margins serve.
    for term in range(ARC_TERMS):
        foot.arc[term] += min(lacking * arc_term(term, swing) / (total + 0.004), 0.15 * size.leg)
