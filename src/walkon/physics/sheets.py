"""The solver of cloth: position-based dynamics in small steps (Macklin and others, 2019)."""

import numpy as np

from walkon.arrays import Floats, Ints, Row, Rows
from walkon.geometry.rigid import Vec, add, between, cross, dot, length, put_vec, scale, sub, unit, vec_at
from walkon.kernels import kernel, routine
from walkon.physics.contacts import floor, surface
from walkon.physics.masses import wind_at

# `give` is the compliance, for a point of unit mass. A `slack` link only pulls.
LINK = np.dtype([("a", "u4"), ("b", "u4"), ("rest", "f8"), ("give", "f8"), ("slack", "i8")])
# `sail` is the air's mass on a square metre, over the cloth's. Points keep `thickness` from solids and `apart` from
# each other. `push` is the pressure against its normals, over its mass on a square metre.
FABRIC = np.dtype([*((name, "f8") for name in ("friction", "thickness", "apart", "sail", "push")), ("steps", "i8")])
_MOST_TOUCHED = 8


@kernel
def drape(
    fabric: Row,
    air: Row,
    mesh: tuple[Ints, Rows, Ints],
    world: tuple[Rows, Rows],
    pins: tuple[Ints, Floats],
    lightness: Floats,
    state: Floats,
    span: Floats,
) -> None:
    """One tick. `mesh` has the triangles, the links and the pairs that may touch; `pins`, points and their goals."""
    (triangles, links, pairs), (ground, solids), (pinned, goals) = mesh, world, pins
    places, speeds, seconds = state[0], state[1], span[1] - span[0]
    step, before = seconds / fabric.steps, places.copy()
    pulls, touched, planes = _blown(fabric, air, triangles, state, span), *_within_reach(ground, solids, state, seconds)
    for number in range(fabric.steps):
        for point in range(len(places)):
            put_vec(before, point, vec_at(places, point))
            speed = add(vec_at(speeds, point), scale(vec_at(pulls, point), step))
            put_vec(places, point, add(vec_at(places, point), scale(speed, step)))
        for pin in range(len(pinned)):
            share = 1.0 / (fabric.steps - number)
            put_vec(places, pinned[pin], between(vec_at(before, pinned[pin]), vec_at(goals, pin), share))
        for place in range(len(links)):
            link = links[place]
            _keep(places, lightness, link.a, link.b, link.rest, link.give / (step * step), link.slack)
        for pair in range(len(pairs)):
            _keep(places, lightness, pairs[pair, 0], pairs[pair, 1], fabric.apart, 0.0, -1)
        ago = seconds - (number + 1) * step
        for point in range(len(places)):
            at, was = vec_at(places, point), vec_at(before, point)
            for slot in range(touched[point, _MOST_TOUCHED] * (lightness[point] > 0.0)):
                gap, out, own = surface(solids[touched[point, slot]], at, ago)
                at = _rest_on(fabric, at, add(was, scale(own, step)), gap, out)
                if gap < fabric.thickness:  # Being pushed out of a solid must not fling it.
                    was = add(was, scale(out, max(dot(sub(sub(at, was), scale(own, step)), out), 0.0)))
            out = vec_at(planes, point)
            at = _rest_on(fabric, at, was, dot(at, out) - planes[point, 3], out)
            put_vec(places, point, at)
            put_vec(speeds, point, scale(sub(at, was), 1.0 / step))


@routine
def _keep(places: Floats, lightness: Floats, a: int, b: int, rest: float, give: float, side: int) -> None:
    """With a `side` of 1 it only pulls, and with -1 it only pushes."""
    way = sub(vec_at(places, b), vec_at(places, a))
    size = length(way)
    if (size - rest) * side >= 0.0:
        shift = scale(way, (size - rest) / (size * (lightness[a] + lightness[b] + give) + 1e-30))
        put_vec(places, a, add(vec_at(places, a), scale(shift, lightness[a])))
        put_vec(places, b, sub(vec_at(places, b), scale(shift, lightness[b])))


@routine
def _rest_on(fabric: Row, at: Vec, was: Vec, gap: float, out: Vec) -> Vec:
    depth = fabric.thickness - gap
    if depth <= 0.0:
        return at
    slip = sub(sub(at, was), scale(out, dot(sub(at, was), out)))
    return sub(add(at, scale(out, depth)), scale(slip, min(fabric.friction * depth / (length(slip) + 1e-15), 1.0)))


@kernel
def _blown(fabric: Row, air: Row, triangles: Ints, state: Floats, span: Floats) -> Floats:
    """Accelerations by gravity, pressure and the air, which presses on the cloth's face and drags a little along it."""
    places, pulls = state[0], np.zeros(state.shape[1:])
    for triangle in triangles:
        a = vec_at(places, triangle[0])
        face = cross(sub(vec_at(places, triangle[1]), a), sub(vec_at(places, triangle[2]), a))
        for point in triangle:
            put_vec(pulls, point, add(vec_at(pulls, point), face))
    for point in range(len(places)):
        normal, through = (
            unit(vec_at(pulls, point)),
            sub(wind_at(air, vec_at(places, point), span[0]), vec_at(state[1], point)),
        )
        rate = min(fabric.sail * length(through), 0.8 / (span[1] - span[0]))
        pull = add(scale(normal, rate * dot(through, normal) - fabric.push), scale(through, air.drag + 0.04 * rate))
        put_vec(pulls, point, sub(pull, (0.0, air.gravity, 0.0)))
    return pulls


@kernel
def _within_reach(ground: Rows, solids: Rows, state: Floats, seconds: float) -> tuple[Ints, Floats]:
    """The solids that each point may touch in this tick, ending with their count, and the plane of its ground."""
    touched, planes = np.zeros((state.shape[1], _MOST_TOUCHED + 1), np.int64), np.empty((state.shape[1], 4))
    for point in range(state.shape[1]):
        at, count = vec_at(state[0], point), 0
        for number in range(len(solids)):
            gap, _, own = surface(solids[number], at, seconds)
            if gap < 0.035 + seconds * length(sub(vec_at(state[1], point), own)):
                touched[point, min(count, _MOST_TOUCHED - 1)], count = number, min(count + 1, _MOST_TOUCHED)
        gap, out = floor(ground, at)
        put_vec(planes, point, out)
        touched[point, _MOST_TOUCHED], planes[point, 3] = count, dot(at, out) - gap
    return touched, planes


@kernel
def strangers(pairs: Ints, flat: Floats, least: float) -> Ints:
    """The pairs that are no neighbours in the cloth as it was cut. They replace the others."""
    count = 0
    for pair in range(len(pairs)):
        a, b = pairs[pair, 0], pairs[pair, 1]
        pairs[count, 0], pairs[count, 1] = a, b
        count += length(sub(vec_at(flat, a), vec_at(flat, b))) > least
    return pairs[:count]
