"""Styles that hang loose or are tied back."""

import numpy as np

from walkon.arrays import Floats
from walkon.body.human.scalp import Scalp, heading
from walkon.body.human.short_hair import along_hairline, cap, lay, scatter
from walkon.body.human.strands import mass, ribbons, waves
from walkon.body.human.surface import Surface, mix, smoothstep, unit

_UP = np.array([0.0, 1.0, 0.0])
_PARTING = 0.2  # the sine of its angle to the left of the midline
_OVER_SCALP = np.array([0.0, 0.06, 0.16, 0.3, 0.46, 0.64, 0.82, 1.0])
_FALLING = np.array([0.14, 0.32, 0.52, 0.7, 0.86, 1.0])


def _loose_paths(scalp: Scalp, place: Floats, layer: Floats, drop: Floats) -> tuple[Floats, Floats]:
    """Paths and outward directions of locks that run from the parting over the skull, and then fall.

    `place` goes from -1 by the right cheek, through 0 at the nape, to 1 by the left cheek.
    """
    side, back = np.sign(place), 1.0 - abs(place)
    pitch = np.radians(np.interp(back, [0.0, 0.12, 0.7, 1.0], [58.0, 51.0, -28.0, -34.0]))
    roots = unit(np.stack([_PARTING * smoothstep(1.1, 0.4, back) - 0.012 * side, np.cos(pitch), np.sin(pitch)], axis=1))
    ends = heading(90.0, side * (55.0 + 125.0 * back))
    # A curve that leaves the parting sideways and ends going straight down.
    bend = unit(ends + np.outer(0.5 + 0.25 * smoothstep(0.0, 0.2, back), _UP))[:, None]
    over = unit(mix(mix(roots[:, None], bend, _OVER_SCALP), mix(bend, ends[:, None], _OVER_SCALP), _OVER_SCALP))
    depth = (0.008 + 0.005 * smoothstep(0.0, 0.25, back) + 0.005 * layer)[:, None]
    crown = scalp.place(over, 0.001 + depth * (0.15 + 0.85 * (1.0 - (1.0 - _OVER_SCALP) ** 4)))
    flare = 0.014 * np.sin(np.pi * _FALLING**1.3) - 0.009 * _FALLING**3
    fall = (ends[:, None] * flare[:, None] - _UP * (drop[:, None] * _FALLING)[..., None]) * scalp.scale
    outward = unit(ends[:, None] + _UP * (0.1 - 0.45 * _FALLING**2)[:, None])
    return np.concatenate([crown, crown[:, -1:] + fall], axis=1), np.concatenate([over, outward], axis=1)


def _loose(scalp: Scalp, front: float, back: float, rng: np.random.Generator) -> list[Surface]:
    def drop(place: Floats) -> Floats:
        return back + (front - back) * smoothstep(0.3, 0.9, abs(place))

    even = np.linspace(0.99, -0.99, 36)
    sheet, _ = _loose_paths(scalp, even, np.full_like(even, -0.45), 0.9 * drop(even))
    place = np.linspace(-1.0, 1.0, 310)
    layer = np.clip(0.5 + 0.4 * waves(place[:, None], 40.0, rng) + rng.normal(0.0, 0.2, len(place)), 0.0, 1.3)
    paths, outward = _loose_paths(scalp, place, layer, drop(place) * rng.uniform(0.92, 1.02, len(place)))
    along = np.linspace(0.0, 1.0, paths.shape[1])
    drift = waves(np.stack(np.broadcast_arrays(place[:, None] * 8, along), axis=-1), 2.5, rng)
    drift = (0.004 * drift + rng.normal(0.0, 0.003, (len(place), 1))) * along * scalp.scale
    paths = paths + np.cross(_UP, outward) * drift[..., None]
    width = rng.uniform(0.005, 0.009, (len(place), 1)) * scalp.scale
    return [
        cap(scalp, lambda directions: 0.002 * scalp.inside(directions, 0.0, 8.0)),
        mass(sheet.transpose(1, 0, 2), 0.65),
        ribbons(paths, outward, width, (0.72 + 0.5 * layer)[:, None], rng),
    ]


def bob(scalp: Scalp, rng: np.random.Generator) -> list[Surface]:
    return _loose(scalp, 0.135, 0.122, rng)


def long(scalp: Scalp, rng: np.random.Generator) -> list[Surface]:
    return _loose(scalp, 0.2, 0.26, rng)


def _drawn_back(scalp: Scalp, tie: Floats, rng: np.random.Generator) -> list[Surface]:
    def depth(directions: Floats) -> Floats:
        return (0.011 + 0.008 * smoothstep(0.0, 0.8, directions[..., 1])) * scalp.inside(directions, -2.0, 20.0)

    def toward_tie(roots: Floats, shares: Floats) -> Floats:
        # Locks from the brow would cut through the skull on a straight line, so they are led over the top.
        halfway = unit(roots + tie + 0.25 * _UP * smoothstep(0.0, 0.6, roots[:, 2:]))[:, None]
        return unit(mix(mix(roots[:, None], halfway, shares), mix(halfway, tie, shares), shares))

    roots = np.concatenate([along_hairline(scalp, 200, rng), scatter(scalp, 130, rng)])
    locks = toward_tie(roots, np.array([0.0, 0.06, 0.16, 0.3, 0.46, 0.63, 0.81, 0.98]))
    wisps = toward_tie(along_hairline(scalp, 240, rng), np.array([-0.008, 0.04, 0.12]))
    return [cap(scalp, depth), lay(scalp, locks, depth, 0.007, rng), lay(scalp, wisps, depth, 0.003, rng)]


def _bundle(spine: Floats, radii: Floats, twist: float, locks: int, rng: np.random.Generator) -> list[Surface]:
    """Locks wound round a core that follows a spine in the midline."""
    sideways = np.array([1.0, 0.0, 0.0])
    tangent = unit(np.gradient(spine, axis=0))
    normal = np.cross(tangent, sideways)
    slope = np.gradient(radii) / np.linalg.norm(np.gradient(spine, axis=0), axis=1)

    def spokes(count: int) -> Floats:
        turn = (np.linspace(0, 2 * np.pi, count, endpoint=False)[:, None] + np.linspace(0, twist, len(spine)))[
            ..., None
        ]
        return np.asarray(np.cos(turn) * sideways + np.sin(turn) * normal)

    layer = np.clip(0.5 + 0.5 * waves(spokes(locks)[:, :1], 5.0, rng) + rng.normal(0.0, 0.2, (locks, 1)), 0.0, 1.3)
    paths = spine + spokes(locks) * (radii * (0.92 + 0.2 * layer))[..., None]
    paths[:, -1] += tangent[-1] * rng.normal(0.0, 0.5 * radii[-1], (locks, 1))
    outward = unit(spokes(locks) - tangent * slope[:, None])
    core = (spine + spokes(12) * 0.88 * radii[:, None]).transpose(1, 0, 2)
    return [mass(core, 0.5, closed=True), ribbons(paths, outward, 0.2 * radii.max(), 0.75 + 0.45 * layer, rng)]


def bun(scalp: Scalp, rng: np.random.Generator) -> list[Surface]:
    tie = heading(62.0, 180.0)
    arc = np.linspace(0.55, np.pi - 0.04, 9)
    spine = scalp.place(np.tile(tie, (len(arc), 1)), 0.026 - 0.032 * np.cos(arc))
    return _drawn_back(scalp, tie, rng) + _bundle(spine, 0.045 * scalp.scale * np.sin(arc), 2.6, 80, rng)


def ponytail(scalp: Scalp, rng: np.random.Generator) -> list[Surface]:
    tie = heading(72.0, 180.0)
    behind = np.array([0.0, 0.014, 0.028, 0.038, 0.04, 0.035, 0.026, 0.02, 0.02])
    above = np.array([0.0, 0.004, 0.001, -0.016, -0.044, -0.08, -0.115, -0.148, -0.175])
    radii = np.array([0.018, 0.011, 0.016, 0.022, 0.026, 0.026, 0.022, 0.016, 0.007])
    spine = scalp.place(tie) + np.stack([0 * above, above, -behind], axis=1) * scalp.scale
    return _drawn_back(scalp, tie, rng) + _bundle(spine, radii * scalp.scale, 0.6, 80, rng)
