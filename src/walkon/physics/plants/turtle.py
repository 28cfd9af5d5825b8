"""A word of an L-system as a tree of shoots, which bend to the light and round what is in their way."""

import math
from collections.abc import Sequence

import numpy as np

from walkon.arrays import Floats, Ints, Rows
from walkon.geometry.rigid import (
    NO_TURN,
    Quat,
    Vec,
    about_x,
    about_y,
    about_z,
    add,
    as_quat,
    dot,
    length,
    mul,
    put_quat,
    put_vec,
    quat_at,
    rotate,
    scale,
    sub,
    unit,
    vec_at,
)
from walkon.kernels import kernel
from walkon.motion.limbs import swing_between
from walkon.physics.contacts import surface
from walkon.physics.plants.grammar import TURNS, Module

STEM, LEAF, BLOSSOM = range(3)
SHOOT = np.dtype(
    [*((name, "i8") for name in ("parent", "kind", "born")), ("turn", "f8", 4), ("length", "f8"), ("width", "f8")]
)
CLEARANCE = 0.03  # metres
_KINDS = {"F": STEM, "L": LEAF, "K": BLOSSOM}
_UP = (0.0, 1.0, 0.0)


def shoots_of(word: Sequence[Module], size: float) -> tuple[Rows, Ints]:
    """The first is the root, of no length. Also the shoot at whose end each module sits."""
    rows: list[tuple[int, int, int, Quat, float, float]] = [(0, STEM, 0, NO_TURN, 0.0, 0.0)]
    stack, seats = [(0, NO_TURN)], []
    for symbol, values, born in word:
        parent, turn = stack[-1]
        seats.append(parent)
        if symbol == "[":
            stack.append(stack[-1])
        elif symbol == "]":
            stack.pop()
        elif (way := TURNS.find(symbol)) >= 0:
            angle = math.radians(values[0] if values else 25.0) * (1 - 2 * (way % 2))
            stack[-1] = parent, mul(turn, (about_z, about_x, about_y)[way // 2](angle))
        elif symbol in _KINDS:
            long = max(values[0], 0.0) if values else 0.1
            rows.append(
                (parent, _KINDS[symbol], born, turn, size * long, size * abs(values[1] if values[1:] else 0.05 * long))
            )
            if symbol == "F":
                stack[-1] = len(rows) - 1, NO_TURN
    return np.array(rows, SHOOT), np.array(seats, int)


@kernel
def spread(
    shoots: Rows, solids: Rows, root: Vec, light: Vec, tropism: float, age: float
) -> tuple[Floats, Floats, Floats]:
    """The end and the rotation of each shoot, and the share of it that has grown after `age` steps."""
    ends, turns, grown = np.empty((len(shoots), 3)), np.empty((len(shoots), 4)), np.zeros(len(shoots))
    put_vec(ends, 0, root)
    put_quat(turns, 0, NO_TURN)
    for number in range(1, len(shoots)):
        shoot = shoots[number]
        start, turn = vec_at(ends, shoot.parent), mul(quat_at(turns, shoot.parent), as_quat(shoot.turn))
        grown[number] = min(max(age - shoot.born + 1.0, 0.0), 1.0)
        heading, long = rotate(turn, _UP), shoot.length * grown[number]
        way = unit(add(heading, scale(unit(sub(light, start)), tropism * shoot.length)))
        # It feels its way in short steps, so that it cannot cross a thin wall.
        at, steps = start, int(long / CLEARANCE) + 1
        for _ in range(min(steps, 200)):
            at = add(at, scale(way, long / steps))
            for solid in solids:
                gap, out, _ = surface(solid, at, 0.0)
                at = add(at, scale(out, max(CLEARANCE + shoot.width - gap, 0.0)))
        if length(sub(at, start)) > 1e-6 and dot(sub(at, start), heading) > 0.0:
            way = sub(at, start)
        put_vec(ends, number, at)
        put_quat(turns, number, mul(swing_between(heading, way), turn))
    return ends, turns, grown


def exposure(ends: Floats, leaves: Floats, light: Floats, solids: Rows, reach: float) -> Floats:
    """The share of the light that reaches each of some points, past solids and leaves."""
    found = np.ones(len(ends))
    _shade(np.ascontiguousarray(ends), np.ascontiguousarray(leaves), light, solids, reach, found)
    return found


@kernel
def _shade(ends: Floats, leaves: Floats, light: Floats, solids: Rows, reach: float, found: Floats) -> None:
    for number in range(len(ends)):
        at = vec_at(ends, number)
        way, far = unit(sub((light[0], light[1], light[2]), at)), length(sub((light[0], light[1], light[2]), at))
        for leaf in range(len(leaves)):
            apart = sub(vec_at(leaves, leaf), at)
            if dot(apart, way) > reach and dot(apart, apart) - dot(apart, way) ** 2 < reach * reach:
                found[number] *= 0.9
        gone = 0.0
        while gone < min(far - 0.2, 30.0) and len(solids):
            gap = 1.0
            for solid in solids:
                gap = min(gap, surface(solid, add(at, scale(way, gone)), 0.0)[0])
            if gap < 1e-3:
                found[number] *= 0.4  # The sky still gives some.
                break
            gone += max(gap, 0.01)
