"""Places for many people to start from."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, islice, pairwise, product

import numpy as np
import shapely

from walkon.errors import InputError
from walkon.geometry.noise import noise_key
from walkon.geometry.rigid import Vec
from walkon.world.site import Shape
from walkon.world.travel import Traveller

_MOST_TRIES = 2000  # for one person
_CELL = 2.0
_BESIDE = 3.0  # metres within which a companion looks for a place


def scatter(
    shape: Shape, level: float, travellers: Sequence[Traveller], seed: int, sizes: Sequence[int] = ()
) -> list[Vec]:
    """At random, clear of the outline and of one another. Wheels get room to turn.

    `sizes` parts the travellers, in their order, into groups that stand together where there is room.
    """
    random = np.random.default_rng(noise_key(seed, "places"))
    radii = [max(who.width, who.length) / 2.0 + who.axle for who in travellers]
    taken: dict[tuple[int, int], list[tuple[float, float, float]]] = defaultdict(list)
    spots: dict[float, Iterator[list[float]]] = {}
    places: dict[int, Vec] = {}
    for number, beside in _in_turn(radii, sizes or [1] * len(radii)):
        radius = radii[number]
        if (margin := math.ceil(radius * 10.0) / 10.0) not in spots:
            spots[margin] = _spots(shape.buffer(-margin), random)
        close = () if beside is None else _spots_by(places[beside], shape, margin, random)
        for x, z in chain(close, islice(spots[margin], _MOST_TRIES)):
            column, row = math.floor(x / _CELL), math.floor(z / _CELL)
            near = (
                each for cell in product(range(column - 1, column + 2), range(row - 1, row + 2)) for each in taken[cell]
            )
            if all(math.hypot(x - at_x, z - at_z) >= 0.85 * (radius + other) for at_x, at_z, other in near):
                taken[column, row].append((x, z, radius))
                places[number] = (x, level, z)
                break
        else:
            raise InputError(f"only {len(places)} of {len(radii)} people fit in {shape.area:.1f} square metres.")
    return [places[number] for number in range(len(radii))]


def _in_turn(radii: Sequence[float], sizes: Sequence[int]) -> Iterator[tuple[int, int | None]]:
    """The largest first, each followed by their companions, who come with the number of whom to stand beside."""
    parties = (sorted(range(*ends), key=lambda each: -radii[each]) for ends in pairwise(accumulate(sizes, initial=0)))
    for first, *others in sorted(parties, key=lambda party: -radii[party[0]]):
        yield first, None
        yield from ((other, first) for other in others)


def _spots_by(at: Vec, shape: Shape, margin: float, random: np.random.Generator) -> Iterator[list[float]]:
    """The nearest first, and none behind a wall."""
    x, _, z = at
    around = shape & shapely.box(x - _BESIDE, z - _BESIDE, x + _BESIDE, z + _BESIDE)
    points = random.uniform(-_BESIDE, _BESIDE, (400, 2))
    points = points[np.hypot(*points.T).argsort()] + (x, z)
    points = points[shapely.contains_xy(around.buffer(-margin), *points.T)]
    return (point for point in points.tolist() if around.covers(shapely.LineString([(x, z), point])))


def _spots(shape: Shape, random: np.random.Generator) -> Iterator[list[float]]:
    parts = shapely.get_parts(shape)
    bounds = shapely.bounds(parts)
    boxes = (bounds[:, 2:] - bounds[:, :2]).prod(axis=1)
    shapely.prepare(parts)
    while shape.area > 1e-6:
        chosen = random.choice(len(parts), 256, p=boxes / boxes.sum())
        points = random.uniform(bounds[chosen, :2], bounds[chosen, 2:])
        yield from points[shapely.contains_xy(parts[chosen], *points.T)].tolist()
