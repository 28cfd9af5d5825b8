"""Point masses: the forces on them, and three ways to integrate their motion."""

import math

import numpy as np

from walkon.arrays import Floats, Row, Rows
from walkon.geometry.rigid import Vec, add, as_vec, dot, length, put_vec, scale, sub, vec_at
from walkon.kernels import kernel, routine

GRAVITY = 9.81
INTEGRATORS = ("euler", "runge-kutta", "adaptive")
SPRING = np.dtype([("a", "i8"), ("b", "i8"), ("rest", "f8"), ("stiffness", "f8"), ("damping", "f8")])
# Drag is per second and per metre, on the speed through the air and on its square. `pull` is in m/s².
AIR = np.dtype(
    [
        *((name, "f8", 3) for name in ("wind", "attractor")),
        *((name, "f8") for name in ("gravity", "drag", "square_drag", "pull", "turbulence", "eddies")),
    ]
)
NO_SPRINGS = np.zeros(0, SPRING)

_EULER, _RUNGE_KUTTA = 0, 1
_SHORTEST = 1e-5  # seconds of an adaptive step


@routine
def wind_at(air: Row, at: Vec, time: float) -> Vec:
    """No part of the turbulence varies along its own axis, so it neither gathers nor thins what it carries."""
    if air.turbulence == 0.0:
        return as_vec(air.wind)
    x, y, z = scale(at, 1.0 / air.eddies)
    t = time * air.turbulence / air.eddies
    swirl = (
        math.sin(y - 1.9 * t) + 0.6 * math.sin(2.3 * z + 1.1 * y + 1.3 * t + 1.0),
        0.7 * math.sin(1.3 * z + 0.9 * t + 2.0) + 0.5 * math.sin(2.1 * x - 1.7 * t),
        math.sin(1.2 * x + 0.8 * t + 4.0) + 0.6 * math.sin(1.9 * y - 2.3 * t + 0.7 * x),
    )
    return add(as_vec(air.wind), scale(swirl, air.turbulence))


@routine
def pull_springs(springs: Rows, places: Floats, speeds: Floats, lightness: Floats, out: Floats) -> None:
    """Adds f = k (L - l) - D dl/dt along each spring, times its ends' inverse masses."""
    for number in range(len(springs)):
        spring = springs[number]
        a, b = spring.a, spring.b
        way = sub(vec_at(places, b), vec_at(places, a))
        size = max(length(way), 1e-12)
        growth = dot(sub(vec_at(speeds, b), vec_at(speeds, a)), way) / size
        force = scale(way, (spring.stiffness * (spring.rest - size) - spring.damping * growth) / size)
        put_vec(out, a, sub(vec_at(out, a), scale(force, lightness[a])))
        put_vec(out, b, add(vec_at(out, b), scale(force, lightness[b])))


@kernel
def _rates(air: Row, springs: Rows, lightness: Floats, state: Floats, time: float, out: Floats) -> None:
    places, speeds, pulls = state[0], state[1], out[1]
    for point in range(len(places)):
        at, speed = vec_at(places, point), vec_at(speeds, point)
        through, toward = sub(wind_at(air, at, time), speed), sub(as_vec(air.attractor), at)
        pull = add((0.0, -air.gravity, 0.0), scale(through, air.drag + air.square_drag * length(through)))
        pull = add(pull, scale(toward, air.pull / max(length(toward), 0.05)))
        put_vec(out[0], point, speed)
        put_vec(pulls, point, scale(pull, 1.0 * (lightness[point] > 0.0)))
    pull_springs(springs, places, speeds, lightness, pulls)


@kernel
def _moved(state: Floats, rates: Floats, step: float, out: Floats) -> None:
    given, slopes, found = state.reshape(-1), rates.reshape(-1), out.reshape(-1)
    for at in range(len(given)):
        found[at] = given[at] + step * slopes[at]


@kernel
def _runge_kutta(air: Row, springs: Rows, lightness: Floats, state: Floats, time: float, step: float) -> Floats:
    found, trial, rates = state.copy(), state.copy(), np.empty_like(state)
    for when, weight, onward in ((0.0, 1.0, 0.5), (0.5, 2.0, 0.5), (0.5, 2.0, 1.0), (1.0, 1.0, 0.0)):
        _rates(air, springs, lightness, trial, time + when * step, rates)
        _moved(found, rates, weight * step / 6.0, found)
        _moved(state, rates, onward * step, trial)
    return found


@kernel
def integrate(
    method: int, air: Row, springs: Rows, lightness: Floats, state: Floats, span: Floats, fineness: float
) -> int:
    """Move `state`, (2, points, 3) of places and speeds, over a span of time. Returns the steps taken.

    `fineness` is the longest step. For the adaptive method it is the error allowed in a second, in metres.
    """
    time, end = span[0], span[1]
    if method > _RUNGE_KUTTA:
        return _doubling(air, springs, lightness, state, time, end, fineness)
    count, rates = max(math.ceil((end - time) / fineness - 1e-6), 1), np.empty_like(state)
    step = (end - time) / count
    for number in range(count):
        if method == _EULER:  # The speed comes first, which keeps a spring from gaining energy.
            _rates(air, springs, lightness, state, time + number * step, rates)
            _moved(state[1:], rates[1:], step, state[1:])
            _moved(state[:1], state[1:], step, state[:1])
        else:
            _moved(_runge_kutta(air, springs, lightness, state, time + number * step, step), state, 0.0, state)
    return count


@kernel
def _doubling(
    air: Row, springs: Rows, lightness: Floats, state: Floats, time: float, end: float, tolerance: float
) -> int:
    """One step is set beside two of half its size, and their difference sizes the next."""
    step, count = end - time, 0
    while time < end - 1e-12:
        step = min(step, end - time)
        whole = _runge_kutta(air, springs, lightness, state, time, step)
        half = _runge_kutta(air, springs, lightness, state, time, step / 2.0)
        halves, error = _runge_kutta(air, springs, lightness, half, time + step / 2.0, step / 2.0), 1e-300
        for point in range(state.shape[1]):
            for part in range(2):
                error = max(error, length(sub(vec_at(whole[part], point), vec_at(halves[part], point))) / step)
        if error <= tolerance or step <= _SHORTEST:
            _moved(halves, state, 0.0, state)
            time, count = time + step, count + 1
        step = max(step * min(max(0.9 * (tolerance / error) ** 0.25, 0.2), 4.0), _SHORTEST)
    return count
