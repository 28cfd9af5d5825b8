"""Searches for the genes of the creature that goes furthest."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import numpy as np

from walkon import arguments
from walkon.arrays import Floats
from walkon.executor import Executor
from walkon.physics.creatures.moving import live
from walkon.physics.creatures.plans import GENES, SPECIES, plan_of
from walkon.physics.systems import TICK
from walkon.world.place import Place

METHODS = ("selection", "cma", "random")
MOST_BUDGET = 100_000
TRIAL = 4.0  # seconds
_BROOD, _PARENTS, _AT_ONCE = 20, 4, 5
_MUTATED, _MUTATION = 0.25, 0.18  # the share of genes, and by how much

Judge: TypeAlias = Callable[[Floats], Floats]


@dataclass(frozen=True, slots=True)
class Evolved:
    genes: tuple[float, ...]
    distance: float  # body lengths in a trial
    history: tuple[float, ...]  # the best so far, after each generation


def evolve(
    kind: str = "worm",
    *,
    method: str = "selection",
    budget: int = 400,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Evolved:
    """Try `budget` creatures, on local processes or a Dask `scheduler`. The result does not depend on which."""
    kind, method = arguments.choice("kind", kind, SPECIES), arguments.choice("method", method, METHODS)
    arguments.number("budget", arguments.whole_number("budget", budget), 1, MOST_BUDGET)
    random = np.random.default_rng(arguments.whole_number("seed", seed) % 2**63)
    tried: list[tuple[float, tuple[float, ...]]] = []
    history: list[float] = []
    with Executor(scheduler=scheduler, jobs=jobs) as executor:

        def judge(brood: Floats) -> Floats:
            """Those beyond the budget are not tried, and score 0."""
            some = brood[: budget - len(tried)]
            calls = [partial(distances, kind, some[at : at + _AT_ONCE]) for at in range(0, len(some), _AT_ONCE)]
            found = np.concatenate(executor.run("Evolving", calls))
            tried.extend(zip(found.tolist(), map(tuple, some.tolist()), strict=True))
            history.append(max(*history[-1:], *found.tolist(), 0.0))
            return np.pad(found, (0, len(brood) - len(some)))

        generations = {"selection": _selection, "cma": _cma, "random": _random}[method](judge, random)
        while len(tried) < budget:
            next(generations)
    distance, genes = max(tried)
    return Evolved(genes, distance, tuple(history))


def distances(kind: str, brood: Floats) -> Floats:
    """How far the centre of mass of each goes in a trial, on level ground or in open water."""
    found, ground = np.zeros(len(brood)), Place().ground
    for number, genes in enumerate(brood):
        plan = plan_of(kind, genes)
        states = np.stack([plan.places + np.array([0.0, 0.03 + 5.0 * plan.nature["water"], 0.0]), 0.0 * plan.places])[
            None
        ]
        live(plan.nature, plan.springs, plan.fibres, ground, states, np.array([[1.0, 0, 0]]), 0.0, round(TRIAL / TICK))
        found[number] = np.linalg.norm(states[0, 0, :, ::2].mean(axis=0))
    return np.nan_to_num(found)


def _random(judge: Judge, random: np.random.Generator) -> Iterator[Floats]:
    while True:
        yield judge(random.random((_BROOD, GENES)))


def _selection(judge: Judge, random: np.random.Generator) -> Iterator[Floats]:
    """The best so far are crossed, and some of their children's genes mutate."""
    brood, parents, merits = random.random((_BROOD, GENES)), np.zeros((0, GENES)), np.zeros(0)
    while True:
        everyone, merits = np.vstack([parents, brood]), np.r_[merits, judge(brood)]
        best = np.argsort(-merits, kind="stable")[:_PARENTS]
        parents, merits = everyone[best], merits[best]
        yield merits
        mothers, fathers = parents[random.integers(_PARENTS, size=(2, _BROOD))]
        mutations = random.normal(0.0, _MUTATION, brood.shape) * (random.random(brood.shape) < _MUTATED)
        brood = np.clip(np.where(random.random(brood.shape) < 0.5, mothers, fathers) + mutations, 0.0, 1.0)


def _cma(judge: Judge, random: np.random.Generator) -> Iterator[Floats]:
    with warnings.catch_warnings(action="ignore"):  # It would like matplotlib.
        import cma

    options = {"bounds": [0, 1], "popsize": _BROOD, "verbose": -9, "seed": np.nan}
    search = cma.CMAEvolutionStrategy(
        random.random(GENES), 0.25, options | {"randn": lambda *shape: random.normal(size=shape)}
    )
    while True:
        brood = search.ask()
        search.tell(brood, (-(merits := judge(np.array(brood)))).tolist())
        yield merits
