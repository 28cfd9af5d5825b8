"""Journeys made among other people, over several seeds. A crowd decides how long one takes, and never a verdict."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from heapq import nsmallest
from itertools import cycle

import numpy as np

from walkon.arrays import Floats
from walkon.errors import InputError
from walkon.executor import Executor
from walkon.geometry.noise import noise_key
from walkon.geometry.rigid import Vec
from walkon.scene.gathering import spots_at
from walkon.studies.results import Density, InCrowd, Journey, Row
from walkon.studies.rows import WALKER, router_of, storeys_of
from walkon.studies.study import Study, Throng
from walkon.world.crowd.parties import group_of, parties_of
from walkon.world.crowd.simulation import Agent, Crowd, Outcome, simulate
from walkon.world.site import Site
from walkon.world.travel import Route, Traveller

SAMPLED = 1.0  # seconds between the samples of a heat map
_CELL = 1.0
_NEAR_ENOUGH = 1.0  # metres from their goal at which others leave, and so make room for those who start there
_CLEARING = 4.0  # seconds in which somebody who appears has left their spot free
_LOOKING = 5.0  # seconds between looks at whether somebody has arrived

_Times = tuple[float, float, float]  # of delay, of standing and of waiting for lifts


def in_crowds(
    study: Study, site: Site, rows: Sequence[Row], executor: Executor
) -> tuple[tuple[Row, ...], tuple[Density, ...]]:
    """The rows with their delays, and the heat maps of the first seed's crowd."""
    if (crowd := study.crowd) is None:
        return tuple(rows), ()
    people = {person.id: person.traveller for person in study.people}
    journeys = study.journeys if crowd.start is None else (Journey("", crowd.start, crowd.goals),)
    going = [row for row in rows if row.verdict != "blocked"]
    calls = [partial(_among, site, crowd, journeys, people[row.person], row.route) for row in going]
    met = {(row.journey, row.person): own for row, own in zip(going, executor.run("Among others", calls), strict=True)}
    (density,) = executor.run("Mapping the crowd", [partial(_by_itself, site, crowd, journeys)])
    return tuple(replace(row, crowd=met.get((row.journey, row.person))) for row in rows), density


def median_and_95(seconds: Sequence[float] | Floats) -> tuple[float | None, float | None]:
    return (float(np.median(seconds)), float(np.percentile(seconds, 95.0))) if len(seconds) else (None, None)


def density_of(site: Site, outcome: Outcome) -> tuple[Density, ...]:
    maps = ((storey.level, *outcome.density(storey.level, _CELL)) for storey in storeys_of(site))
    return tuple(Density(level, corner, _CELL, values.T) for level, values, corner in maps if values.size)


def _others(site: Site, crowd: Throng, journeys: Sequence[Journey], seed: int) -> list[Agent]:
    """Unless the crowd has a way of its own, each takes one of the study's journeys, there or back."""
    people, random = crowd.draws[seed], np.random.default_rng(noise_key(seed, "journeys"))
    weights = np.array([journey.weight for journey in journeys])
    chosen = random.choice(len(journeys), len(people), p=weights / weights.sum())
    chances, parties = random.random((len(people), 3)).tolist(), []
    for party in parties_of(crowd.population, len(people), seed):
        journey, (when, turn, end) = journeys[chosen[party.start]], chances[party.start]
        start, goals, group = journey.start, journey.goals, group_of(party, seed)
        if crowd.start is None and turn < 0.5:
            start, goals = goals[int(end * len(goals))], (start,)
        parties.append(
            [Agent(people[each], start, goals, when * crowd.over, group=group, within=_NEAR_ENOUGH) for each in party]
        )
    counts, largest = Counter(agent.start for party in parties for agent in party), max(map(len, parties), default=1)
    shares = {at: math.ceil(count * _CLEARING / max(crowd.over, _CLEARING)) for at, count in counts.items()}
    spots = {at: _spots_round(site, at, max(count, largest)) for at, count in shares.items()}
    turns, agents = {at: cycle(own) for at, own in spots.items()}, list[Agent]()
    for together in sorted(parties, key=lambda each: each[0].start_time):
        at = together[0].start
        first = next(turns[at])
        nearest = nsmallest(len(together), spots[at], key=partial(math.dist, first)) if together[0].group else [first]
        agents += [replace(agent, start=spot) for agent, spot in zip(together, cycle(nearest))]
    return agents


@lru_cache(maxsize=64)
def _spots_round(site: Site, at: Vec, count: int) -> tuple[Vec, ...]:
    """If all appeared at one point, that would be the narrowest place on their way."""
    while count > 1 and not site.ways:
        try:
            return tuple(spots_at(router_of(site), at, [WALKER] * count, 0, None))
        except InputError:
            count //= 2
    return (at,)


def _among(site: Site, crowd: Throng, journeys: Sequence[Journey], who: Traveller, route: Route) -> InCrowd:
    """They set off when half of the others have."""
    agent = Agent(who, route.legs[0].points[0], (route.legs[-1].points[-1],), crowd.over / 2.0, route=route)
    runs = [_times(site, crowd, [agent, *_others(site, crowd, journeys, seed)], seed) for seed in crowd.draws]
    delay, standing, waiting = np.reshape([each for each in runs if each], (-1, 3)).T
    return InCrowd(
        len(runs), runs.count(None), *median_and_95(delay), *median_and_95(standing), *median_and_95(waiting)
    )


def _times(site: Site, crowd: Throng, agents: Sequence[Agent], seed: int) -> _Times | None:
    """Of the first agent, or None if the simulation stalls."""
    running = Crowd(router_of(site), agents, seed=seed, population=crowd.population)
    while math.isnan((outcome := running.outcome()).arrival[0]):
        if running.finished:
            return None
        running.step(_LOOKING)
    return float(outcome.delay[0]), float(outcome.standing[0]), float(outcome.lift_wait[0])


def _by_itself(site: Site, crowd: Throng, journeys: Sequence[Journey]) -> tuple[Density, ...]:
    seed = min(crowd.draws)
    agents = _others(site, crowd, journeys, seed)
    return density_of(site, simulate(router_of(site), agents, seed=seed, population=crowd.population, record=SAMPLED))
