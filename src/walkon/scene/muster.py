"""Who is in a crowd that is added to a scene, and where each comes from and goes."""

from typing import Any, NamedTuple

import numpy as np

from walkon.geometry.noise import noise_key
from walkon.scene.gathering import spots
from walkon.scene.populations import draw
from walkon.world.crowd.agents import Agent
from walkon.world.crowd.parties import group_of, parties_of
from walkon.world.crowd.populations import Population
from walkon.world.given import Given
from walkon.world.routing.router import Router

_STIRRING = 1.2  # seconds over which people set off, at the least
_WITHIN = 0.3  # metres from their spot


class Recruit(NamedTuple):
    agent: Agent
    arguments: dict[str, Any]  # of `Scene.add_person`


def muster(
    router: Router, population: Population, count: int, start: Given, to: Given, over: float, seed: int
) -> list[Recruit]:
    """Whoever will get there first goes furthest in, and leaves the way clear."""
    members = draw(population, count, seed)
    travellers = [member.traveller for member in members]
    parties = parties_of(population, count, seed)
    sizes = [len(party) for party in parties]
    starts, goals = (
        np.array(spots(router, end, travellers, noise_key(seed, str(n)), sizes)) for n, end in enumerate((start, to))
    )
    # Those in front set off first, and companions together.
    ways = np.linalg.norm(starts - goals.mean(axis=0), axis=1)
    reactions = max(over, _STIRRING) * ways.argsort().argsort() / count
    reactions = np.repeat([reactions[party].mean() for party in parties], sizes)
    arrivals = reactions + ways / [who.speed for who in travellers]
    on_foot = [party for party in parties if not any(travellers[each].wheeled for each in party)]
    for size in {len(party) for party in on_foot}:  # Only parties of one size can change places.
        alike = np.array([party for party in on_foot if len(party) == size])
        soonest = arrivals[alike].max(axis=1).argsort()
        furthest = (-np.linalg.norm(goals[alike].mean(axis=1) - starts.mean(axis=0), axis=1)).argsort()
        goals[alike[soonest]] = goals[alike[furthest]]
    groups = [group_of(party, seed) for party in parties for _ in party]
    return [
        Recruit(
            Agent(member.traveller, tuple(at), (tuple(goal),), reaction=wait, group=group, within=_WITHIN),
            {**member.arguments},
        )
        for member, at, goal, wait, group in zip(
            members, starts.tolist(), goals.tolist(), reactions.tolist(), groups, strict=True
        )
    ]
