"""From genes to a body: ten square sections between a nose and a tail, with a muscle down each side of each."""

from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from walkon.arrays import Floats, Row, Rows
from walkon.physics.masses import GRAVITY, SPRING

SECTIONS, MASSES, MUSCLES = 10, 42, 20
NOSE, TAIL = 40, 41
STIFFNESS, MASS = 50.0, 0.005  # N/m, and kg of each point
# The rest length of a spring is that of a box's edge or diagonal, whose length `along` two muscles shorten.
FIBRE = np.dtype([("across", "f8"), ("along", "f8"), ("muscles", "i8", 2)])
NATURE = np.dtype(
    [
        *((name, "f8") for name in ("frequency", "gravity", "water", "forward", "backward", "sideways")),
        *((name, "f8", MUSCLES) for name in ("strengths", "phases")),
    ]
)
# Each gene is from 0 to 1.
FREQUENCY, CONTRAST, WIDTH, TAPER, STRENGTHS, LAGS, GENES = 0, 1, 2, 3, slice(4, 14), slice(14, 24), 24
_MOST_CONTRACTION = 0.45
_DAMPING = 0.06


@dataclass(frozen=True, slots=True)
class Species:
    """Coulomb's friction along the body, each way, and across it; and the genes that it has if none evolved."""

    friction: tuple[float, float, float]
    water: float
    genes: Floats


def _genes(frequency: float, contrast: float, width: float, taper: float, strength: Floats, lag: float) -> Floats:
    return np.hstack([frequency, contrast, width, taper, strength, np.full(SECTIONS, lag)])


SPECIES = {
    "worm": Species((0.08, 1.2, 0.8), 0.0, _genes(0.25, 0.0, 0.45, 0.0, np.full(SECTIONS, 0.9), 0.6)),
    "snake": Species((0.05, 0.05, 1.3), 0.0, _genes(0.2, 1.0, 0.25, 0.0, np.full(SECTIONS, 0.75), 0.625)),
    "fish": Species((0.0, 0.0, 0.0), 1.0, _genes(0.5, 1.0, 0.5, 0.3, np.linspace(0.12, 0.62, SECTIONS), 0.57)),
}


@dataclass(frozen=True, slots=True, eq=False)
class Plan:
    """A body of length 1, lying along Z with its nose ahead. A section's corners are left and right, low and high."""

    places: Floats
    springs: Rows
    fibres: Rows
    nature: Row


def plan_of(kind: str, genes: Floats) -> Plan:
    along = np.linspace(0.43, -0.43, SECTIONS)
    halves = (0.02 + 0.035 * genes[WIDTH]) * (1.0 - 0.6 * genes[TAPER] * np.linspace(0.0, 1.0, SECTIONS) ** 2)
    corners = [
        (x * half, y * 0.03, z) for z, half in zip(along, halves, strict=True) for x, y in product((1, -1), (-1, 1))
    ]
    places = np.array([*corners, (0.0, 0.0, 0.5), (0.0, 0.0, -0.5)])
    pairs = [(4 * at + a, 4 * at + b) for at in range(SECTIONS) for a, b in combinations(range(4), 2)]
    pairs += [
        (4 * at + a, 4 * at + 4 + b) for at in range(SECTIONS - 1) for a, b in product(range(4), repeat=2) if a + b != 3
    ]
    pairs += [(corner, NOSE) for corner in range(4)] + [(4 * SECTIONS - 4 + corner, TAIL) for corner in range(4)]
    a, b = np.array(pairs).T
    springs, fibres, ways = np.zeros(len(a), SPRING), np.zeros(len(a), FIBRE), places[b] - places[a]
    springs["a"], springs["b"], springs["stiffness"], springs["damping"] = a, b, STIFFNESS, _DAMPING
    fibres["across"], fibres["along"] = np.hypot(ways[:, 0], ways[:, 1]), np.abs(ways[:, 2])
    fibres["muscles"] = (a // 4 * 2)[:, None] + np.column_stack([a, np.where(b < NOSE, b, a)]) % 4 // 2
    fibres["muscles"][b == NOSE] = MUSCLES  # which never contracts

    nature, species = np.zeros(1, NATURE)[0], SPECIES[kind]
    nature["frequency"], nature["water"] = 0.3 + 2.2 * genes[FREQUENCY], species.water
    nature["gravity"] = GRAVITY * (not species.water)
    nature["forward"], nature["backward"], nature["sideways"] = species.friction
    nature["strengths"] = np.repeat(_MOST_CONTRACTION * genes[STRENGTHS], 2)
    lags = np.cumsum(2.0 * np.pi * (genes[LAGS] - 0.5))
    nature["phases"] = (lags[:, None] + (0.0, np.pi * genes[CONTRAST])).ravel()
    return Plan(places, springs, fibres, nature)
