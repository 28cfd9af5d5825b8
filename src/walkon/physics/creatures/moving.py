"""Muscles, friction and water. No other force has a level part, so nothing else can move a creature along."""

import math

import numpy as np

from walkon.arrays import Floats, Row, Rows
from walkon.geometry.rigid import Vec, add, cross, dot, length, put_vec, scale, sub, unit, vec_at
from walkon.kernels import kernel, routine
from walkon.physics.contacts import floor
from walkon.physics.creatures.plans import MASS, MASSES, MUSCLES, NOSE, SECTIONS, TAIL
from walkon.physics.masses import pull_springs
from walkon.physics.systems import TICK

_STEPS = 10  # in a tick
_TURNING = 0.11  # the share by which a full turn shortens one side
_BROADSIDE, _SKIN = 110.0, 0.25  # the water's drag on a point, per metre across its body and per second along it


@kernel
def live(
    nature: Row, springs: Rows, fibres: Rows, ground: Rows, states: Floats, wills: Floats, time: float, ticks: int
) -> None:
    """`states` is (creatures, 2, masses, 3). A will is an effort from 0 to 1, a turn to the left, and a phase."""
    lightness, pulls, shares = np.full(MASSES, 1.0 / MASS), np.empty((MASSES, 3)), np.ones(MUSCLES + 1)
    step = TICK / _STEPS
    for creature in range(len(states)):
        places, speeds = states[creature, 0], states[creature, 1]
        effort, turn, phase = vec_at(wills, creature)
        for number in range(ticks * _STEPS):
            if number % 2 == 0:
                now = time + number * step
                for muscle in range(MUSCLES):
                    wave = 0.5 + 0.5 * math.sin(math.tau * nature.frequency * now + phase - nature.phases[muscle])
                    steer = _TURNING * max(turn * (1 - 2 * (muscle % 2)), 0.0)
                    shares[muscle] = 1.0 - effort * min(now, 1.0) * (nature.strengths[muscle] * wave + steer)
                for spring in range(len(springs)):
                    fibre = fibres[spring]
                    along = fibre.along**2 * shares[fibre.muscles[0]] * shares[fibre.muscles[1]]
                    springs[spring].rest = math.sqrt(fibre.across**2 + along)
            for point in range(MASSES):
                put_vec(pulls, point, (0.0, -nature.gravity, 0.0))
            pull_springs(springs, places, speeds, lightness, pulls)
            for point in range(MASSES):
                at, speed = vec_at(places, point), add(vec_at(speeds, point), scale(vec_at(pulls, point), step))
                gap, out = floor(ground, at)
                into = -dot(speed, out) - gap / step
                if nature.water:
                    speed = _swum(nature, speed, _ahead(places, point), step)
                if into > 0.0:
                    pushed = min(into, max(-dot(speed, out), 0.0) + 0.05)
                    speed = _gripped(nature, add(speed, scale(out, pushed)), _ahead(places, point), out, pushed)
                put_vec(speeds, point, speed)
            for point in range(MASSES):
                put_vec(places, point, add(vec_at(places, point), scale(vec_at(speeds, point), step)))


@routine
def _ahead(places: Floats, point: int) -> Vec:
    """Along the body, toward the nose."""
    if point >= NOSE:
        first = 0 if point == NOSE else 4 * SECTIONS - 4
        way = sub(scale(vec_at(places, point), 2.0), add(vec_at(places, first), vec_at(places, first + 3)))
        return scale(unit(way), -1.0 if point == TAIL else 1.0)
    return unit(sub(vec_at(places, point - 4 * (point >= 4)), vec_at(places, point + 4 * (point < NOSE - 4))))


@routine
def _swum(nature: Row, speed: Vec, ahead: Vec, step: float) -> Vec:
    along = scale(ahead, dot(speed, ahead))
    across = sub(speed, along)
    rate = nature.water * step
    return add(
        scale(along, 1.0 / (1.0 + rate * _SKIN)),
        scale(across, 1.0 / (1.0 + rate * (2.0 + _BROADSIDE * length(across)))),
    )


@routine
def _gripped(nature: Row, speed: Vec, ahead: Vec, out: Vec, pushed: float) -> Vec:
    side = unit(cross(out, ahead))
    ahead = cross(side, out)
    onward, aside = dot(speed, ahead), dot(speed, side)
    onward = min(max(onward, -nature.backward * pushed), nature.forward * pushed)
    aside = min(max(aside, -nature.sideways * pushed), nature.sideways * pushed)
    return sub(speed, add(scale(ahead, onward), scale(side, aside)))
