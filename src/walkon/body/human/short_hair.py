"""Styles that lie on the scalp: cropped, parted, receding and curly."""

from collections.abc import Callable

import numpy as np

from walkon.arrays import Floats
from walkon.body.human.scalp import USUAL_RADIUS, Scalp, angles, heading
from walkon.body.human.strands import mass, ribbons, waves
from walkon.body.human.surface import Surface, mix, smoothstep, unit

Field = Callable[[Floats], Floats]  # of directions (..., 3)

_WHORL = heading(38.0, 165.0)


def scatter(scalp: Scalp, count: int, rng: np.random.Generator) -> Floats:
    """About `count` evenly spread roots inside the hairline."""
    index = np.arange(round(count / 0.58))
    directions = heading(np.degrees(np.arccos(1 - 2 * (index + 0.5) / len(index))), index * 137.508)
    directions = unit(directions + rng.normal(0.0, 0.018, directions.shape))
    return directions[scalp.inside(directions, 0.0, 4.0) > 0.5]


def along_hairline(scalp: Scalp, count: int, rng: np.random.Generator, within_deg: float = 180.0) -> Floats:
    around = np.linspace(-within_deg, within_deg, 721)
    line = heading(scalp.hairline(around), around)
    travelled = np.cumsum(np.linalg.norm(np.gradient(line, axis=0), axis=1))
    around = np.interp(np.linspace(0, travelled[-1], count), travelled, around)
    return heading(scalp.hairline(around) + rng.uniform(-2.0, 1.0, count), around)


def cap(scalp: Scalp, depth: Field, top_deg: Field | None = None) -> Surface:
    """Covers the scalp beneath the locks, and dips under the skin just inside the hairline."""
    around = np.linspace(-180.0, 180.0, 60, endpoint=False)
    edge = scalp.hairline(around) - 1.5
    top = np.minimum(top_deg(around), edge) if top_deg else 0.5
    directions = heading(
        top + (edge - top) * np.array([1, 0.95, 0.86, 0.73, 0.58, 0.42, 0.27, 0.13, 0])[:, None], around
    )
    lift = 0.6 * depth(directions)
    lift[[0, -1] if top_deg else 0] = -0.002
    return mass(scalp.place(directions, np.where(edge - top > 12.0, lift, -0.003)), 0.55, closed=True)


def comb(roots: Floats, flow: Field, length: Floats, points: int, rng: np.random.Generator) -> Floats:
    """The directions (locks, points, 3) through which locks pass as they follow a flow over the scalp."""
    stray = rng.normal(0.0, 0.09, roots.shape) + 0.16 * np.stack([waves(roots, 6.0, rng) for _ in range(3)], axis=1)
    path = [roots]
    for _ in range(points - 1):
        here = path[-1]
        step = unit(flow(here)) + stray
        step = unit(step - here * np.sum(step * here, axis=1, keepdims=True))
        path.append(unit(here + step * length[:, None] / USUAL_RADIUS / (points - 1)))
    return np.stack(path, axis=1)


def lay(scalp: Scalp, path: Floats, depth: Field, width: Floats | float, rng: np.random.Generator) -> Surface:
    """Locks that rise out of the cap to the style's full depth."""
    layer = np.clip(0.5 + 0.45 * waves(path[:, :1], 7.0, rng) + rng.normal(0.0, 0.18, (len(path), 1)), 0.0, 1.2)
    along = np.linspace(0.0, 1.0, path.shape[1])
    rise = smoothstep(-0.1, 0.5, along) * (0.2 + 0.35 * layer)
    lift = depth(path) * (0.58 + rise) + 0.0008 + 0.0012 * layer * along
    return ribbons(scalp.place(path, lift), path, np.multiply(width, scalp.scale), 0.75 + 0.45 * layer, rng)


def _on_top(directions: Floats) -> Floats:
    return smoothstep(0.15, 0.7, directions[..., 1] + 0.2 * directions[..., 2])


def _down_and_back(directions: Floats) -> Floats:
    return mix((0.0, -1.0, 0.0), (0.0, -0.7, -0.8), smoothstep(-0.6, 0.3, directions[..., 2] + 2 * directions[..., 1]))


def _barbered(
    scalp: Scalp, roots: Floats, flow: Field, depth: Field, longest: float, rng: np.random.Generator
) -> list[Surface]:
    """Longest on top, and tapered to fine short locks at the hairline."""
    length = (0.03 + (longest - 0.03) * _on_top(roots)) * rng.uniform(0.8, 1.2, len(roots))
    path = comb(roots, flow, length, 5, rng)
    for _ in range(3):
        length = length * np.where(scalp.inside(path[:, -1], -7.0, -1.0) < 0.5, 0.6, 1.0)
        path = comb(roots, flow, length, 5, rng)
    return [lay(scalp, path, depth, np.minimum(0.003 + 0.17 * length, 0.009)[:, None], rng)]


def _edging(scalp: Scalp, roots: Floats, flow: Field, depth: Field, rng: np.random.Generator) -> Surface:
    """Fine hairs that soften the hairline."""
    inward = unit(roots + np.array([0.0, 0.05, 0.0]) * (1.0 - _on_top(roots))[:, None])
    return lay(scalp, comb(inward, flow, 0.011 + 0.012 * _on_top(roots), 3, rng), depth, 0.0035, rng)


def crop(scalp: Scalp, rng: np.random.Generator) -> list[Surface]:
    def depth(directions: Floats) -> Floats:
        return (0.006 + 0.011 * _on_top(directions)) * scalp.inside(directions, -9.0, 16.0)

    def flow(directions: Floats) -> Floats:
        forward = unit(directions - _WHORL) + np.array([-0.35, 0.0, 0.0])
        return mix(_down_and_back(directions), forward, _on_top(directions))

    locks = _barbered(scalp, scatter(scalp, 950, rng), flow, depth, 0.038, rng)
    return [cap(scalp, depth), *locks, _edging(scalp, along_hairline(scalp, 260, rng), flow, depth, rng)]


def side_part(scalp: Scalp, rng: np.random.Generator) -> list[Surface]:
    parting = 0.42

    def depth(directions: Floats) -> Floats:
        x, _, z = np.moveaxis(directions, -1, 0)
        swept = _on_top(directions) * smoothstep(parting + 0.1, parting - 0.5, x)
        full = 0.007 + 0.005 * _on_top(directions) + swept * (0.006 + 0.011 * smoothstep(0.0, 0.7, z))
        return np.asarray(full * scalp.inside(directions, -2.0, 13.0))

    def flow(directions: Floats) -> Floats:
        x, _, z = np.moveaxis(directions, -1, 0)
        over = mix((-1.0, -0.1, -0.45), (-0.8, 0.55, -0.6), smoothstep(0.5, 0.85, z))
        parted = np.where(x[..., None] < parting, over, (0.6, -0.4, -0.9))
        return mix(_down_and_back(directions), parted, _on_top(directions) * smoothstep(-0.8, -0.3, z))

    roots = np.concatenate([scatter(scalp, 850, rng), along_hairline(scalp, 70, rng, 50.0)])
    locks = _barbered(scalp, roots, flow, depth, 0.065, rng)
    return [cap(scalp, depth), *locks, _edging(scalp, along_hairline(scalp, 260, rng), flow, depth, rng)]


def receded_to(around_deg: Floats) -> Floats:
    """Degrees from the crown at which receding hair begins."""
    return np.asarray(np.interp(abs(around_deg), [0, 45, 62, 90, 180], [90, 84, 62, 52, 50]))


def receding(scalp: Scalp, rng: np.random.Generator) -> list[Surface]:
    def remains(directions: Floats) -> Floats:
        down, around = angles(directions)
        return smoothstep(-8.0, 18.0, down - receded_to(around))

    def depth(directions: Floats) -> Floats:
        return 0.009 * scalp.inside(directions, -4.0, 16.0) * remains(directions)

    roots, edge = scatter(scalp, 1500, rng), along_hairline(scalp, 260, rng)
    roots = roots[remains(roots) > rng.uniform(0.0, 0.3, len(roots))]
    return [
        cap(scalp, depth, lambda around: receded_to(around) + 5.0),
        *_barbered(scalp, roots, _down_and_back, depth, 0.03, rng),
        _edging(scalp, edge[remains(edge) > 0.4], _down_and_back, depth, rng),
    ]


def curly(scalp: Scalp, rng: np.random.Generator) -> list[Surface]:
    fullness = 1.0 - 0.4 * scalp.squareness

    def depth(directions: Floats) -> Floats:
        return fullness * (0.03 + 0.02 * _on_top(directions)) * scalp.inside(directions, -6.0, 22.0)

    roots = np.concatenate([scatter(scalp, 760, rng), along_hairline(scalp, 150, rng)])[:, None]
    first = unit(np.cross(roots, rng.normal(size=roots.shape)))
    turn = np.linspace(0.0, 5.6, 6)[:, None]
    spoke = first * np.cos(turn) + np.cross(roots, first) * np.sin(turn)
    size = rng.uniform(0.7, 1.2, (len(roots), 1)) * (0.55 + 0.45 * scalp.inside(roots, 0.0, 10.0))
    path = unit(roots + 0.05 * size[..., None] * spoke)
    layer = 0.5 + 0.4 * waves(roots, 9.0, rng) + rng.normal(0.0, 0.15, size.shape)
    lift = depth(path) * (0.6 + 0.08 * layer) + 0.001 + 0.003 * size * np.sin(turn[:, 0] / 1.8)
    outward = unit(path + 0.4 * spoke)
    curls = ribbons(scalp.place(path, lift), outward, 0.0066 * scalp.scale * size, 0.7 + 0.5 * layer, rng)
    return [cap(scalp, depth), curls]
