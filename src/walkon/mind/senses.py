"""Sight, hearing, touch, attention and a fading memory, as kernels over all minds."""

import math

import numpy as np

from walkon.arrays import Bools, Floats, Ints, Row, Rows
from walkon.geometry.rigid import Vec, as_vec, dot, length, sub, vec_at
from walkon.kernels import kernel, routine

MOST_NOTICED = 8
KEPT = 2.0  # the strength of a memory that no longer fades
QUIETEST, THROUGH_A_WALL = 35.0, 25.0  # decibels: what is just noticed in a public place, and what a wall takes
SENSES = np.dtype(
    [
        *((name, "f8", 3) for name in ("eye", "ahead")),
        *((name, "f8") for name in ("sight", "field", "hearing_loss", "touch", "fading", "threat", "fear_seen")),
        ("attention", "i8"),
        ("helper", "i8"),  # the nearest person in sight, or -1
        ("noticed", "i8", MOST_NOTICED),  # the cues from which something new was learnt in this glance, then -1
    ]
)
# A point that tells of an item to whoever sees it from within `range`, as a share of their sight.
CUE = np.dtype(
    [("at", "f8", 3), ("item", "i8"), ("range", "f8"), ("salience", "f8"), ("threat", "f8"), ("tangible", "i8")]
)
# The side of an obstacle, or a door, on the plan.
SIDE = np.dtype([("ends", "f8", 4), ("low", "f8"), ("high", "f8"), ("shut", "i8")])
# The cells of the plan: the least x and z, their size, and how many there are along each.
GRID = np.dtype([("x", "f8"), ("z", "f8"), ("cell", "f8"), ("across", "i8"), ("along", "i8")])

_FORGOTTEN, _FRESH = 0.1, 0.95
_CLEAR = 0.25  # metres; a sign is not hidden by its own wall
_STOREY = 2.6  # metres above or below the eye, beyond which a floor is in the way
_FACES = 8.0  # metres within which people are made out
_ALARMING = 12.0


@routine
def _sides_between(grid: Row, starts: Ints, members: Ints, sides: Rows, eye: Vec, point: Vec, most: int) -> int:
    """The line is walked in half cells. Each cell lists the sides within a quarter cell of it."""
    x, y, z = sub(point, eye)
    across = math.hypot(x, z)
    count, steps = 0, int(2.0 * across / grid.cell) + 1
    if len(sides) == 0 or across < _CLEAR:
        return count
    for step in range(steps):
        column = (eye[0] + x * (step + 0.5) / steps - grid.x) / grid.cell
        row = (eye[2] + z * (step + 0.5) / steps - grid.z) / grid.cell
        if 0.0 <= column < grid.across and 0.0 <= row < grid.along:
            cell = int(column) * grid.along + int(row)
            for member in range(starts[cell], starts[cell + 1]):
                side = sides[members[member]]
                from_x, from_z = side.ends[0] - eye[0], side.ends[1] - eye[2]
                run_x, run_z = side.ends[2] - side.ends[0], side.ends[3] - side.ends[1]
                turn = x * run_z - z * run_x
                share, along = (from_x * run_z - from_z * run_x) / turn, (from_x * z - from_z * x) / turn
                met = step <= share * steps < step + 1 and share < 1.0 - _CLEAR / across and 0.0 <= along <= 1.0
                if met and side.shut and side.low < eye[1] + share * y < side.high:
                    count += 1
                    if count == most:
                        return count
    return count


@routine
def _in_view(own: Row, way: Vec, distance: float, share: float) -> bool:
    """The field is a wedge, since eyes rove up and down of themselves."""
    if distance > share * own.sight or abs(way[1]) > _STOREY:
        return False
    level = way[0], 0.0, way[2]
    return bool(dot(level, as_vec(own.ahead)) >= own.field * length(level))


@kernel
def glance(grid: Rows, starts: Ints, members: Ints, sides: Rows, cues: Rows, minds: Rows, memory: Floats) -> None:
    """Attention takes in only the most salient few of what is not already fresh in the mind."""
    ranks, chosen = np.empty(MOST_NOTICED), np.empty(MOST_NOTICED, np.int64)
    for mind in range(len(minds)):
        own, known = minds[mind], memory[mind]
        eye, own.threat = as_vec(own.eye), 0.0
        for item in range(len(known)):
            if known[item] <= 1.0:
                known[item] = known[item] * own.fading * (known[item] > _FORGOTTEN)
        for slot in range(MOST_NOTICED):
            ranks[slot], chosen[slot], own.noticed[slot] = 0.0, -1, -1
        for at in range(len(cues)):
            cue = cues[at]
            if known[cue.item] > _FRESH and cue.threat == 0.0:
                continue
            way = sub(as_vec(cue.at), eye)
            distance = length(way)
            felt = cue.tangible and math.hypot(way[0], way[2]) < own.touch and abs(way[1]) < _STOREY
            if not felt and not _in_view(own, way, distance, cue.range):
                continue
            rank, least = cue.salience * (1.3 - known[cue.item]) / (1.0 + distance) + 10.0 * cue.threat + 1e-9, 0
            for slot in range(1, own.attention):
                least = slot if ranks[slot] < ranks[least] else least
            if rank > ranks[least] and not _sides_between(grid[0], starts, members, sides, eye, as_vec(cue.at), 1):
                ranks[least], chosen[least] = rank, at
        news = 0
        for slot in range(own.attention):
            if chosen[slot] >= 0:
                cue = cues[chosen[slot]]
                own.threat = max(
                    own.threat, cue.threat * min(2.0 - 2.0 * length(sub(as_vec(cue.at), eye)) / _ALARMING, 1)
                )
                if known[cue.item] == 0.0:
                    own.noticed[news] = chosen[slot]
                    news += 1
                known[cue.item] = max(known[cue.item], 1.0)


@kernel
def see_people(
    grid: Rows,
    starts: Ints,
    members: Ints,
    sides: Rows,
    heads: Floats,
    fears: Floats,
    selves: Ints,
    wanted: Bools,
    minds: Rows,
) -> None:
    """Everybody sees fear in others. Only those who are `wanted` to look for somebody to ask."""
    afraid = np.flatnonzero(fears > 0.0)
    for mind in range(len(minds)):
        own, eye, nearest = minds[mind], as_vec(minds[mind].eye), _FACES
        own.helper, own.fear_seen = -1, 0.0
        for at in range(len(heads) if wanted[mind] else len(afraid)):
            other = at if wanted[mind] else afraid[at]
            way = sub(vec_at(heads, other), eye)
            if other == selves[mind] or dot(way, way) > _FACES**2 or not _in_view(own, way, length(way), 0.5):
                continue
            helps = wanted[mind] and length(way) < nearest
            if (helps or fears[other] > own.fear_seen) and not _sides_between(
                grid[0], starts, members, sides, eye, vec_at(heads, other), 1
            ):
                own.fear_seen = max(own.fear_seen, fears[other])
                if helps:
                    own.helper, nearest = other, length(way)


@kernel
def survey(
    grid: Rows, starts: Ints, members: Ints, sides: Rows, spots: Floats, own: Row, share: float, seen: Bools
) -> None:
    """Mark the spots that one mind has in sight."""
    eye = as_vec(own.eye)
    for spot in range(len(spots)):
        way = sub(vec_at(spots, spot), eye)
        if not seen[spot] and (_in_view(own, way, length(way), share) or length(way) < 1.6):
            seen[spot] = not _sides_between(grid[0], starts, members, sides, eye, vec_at(spots, spot), 1)


@kernel
def hear(
    grid: Rows, starts: Ints, members: Ints, sides: Rows, source: Vec, decibels: float, minds: Rows, margins: Floats
) -> None:
    """By how many decibels a sound, which is so loud at one metre, is above what each mind notices."""
    for mind in range(len(minds)):
        eye = as_vec(minds[mind].eye)
        way = sub(source, eye)
        walls = (_sides_between(grid[0], starts, members, sides, eye, source, 20) + 1) // 2 + (abs(way[1]) > _STOREY)
        level = decibels - 20.0 * math.log10(max(length(way), 1.0)) - THROUGH_A_WALL * walls
        margins[mind] = level - QUIETEST - minds[mind].hearing_loss
