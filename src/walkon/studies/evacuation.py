"""Who can leave with the lifts off, how long it takes, and what refuge the others need."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import shapely

from walkon.errors import InputError
from walkon.executor import Executor
from walkon.geometry.noise import noise_key
from walkon.geometry.rigid import Vec
from walkon.studies.crowding import SAMPLED, density_of, median_and_95
from walkon.studies.itinerary import ON_A_STOREY, has_room, middle_of, rooms_on, spread_over
from walkon.studies.results import Density, Escape, Evacuation, Refuge
from walkon.studies.rows import WALKER, router_of, seconds_of, storeys_of, travellers
from walkon.studies.study import Study, Throng
from walkon.world.crowd.parties import group_of, parties_of
from walkon.world.crowd.placing import scatter
from walkon.world.crowd.simulation import Agent, simulate
from walkon.world.levels import ground_at
from walkon.world.routing.faces import polygons_of
from walkon.world.site import Shape, Site, Storey
from walkon.world.travel import Traveller

REFUGE = 0.9 * 1.4  # square metres for one wheelchair
_MOST_ROOMS = 4  # of a storey, that are timed to find the furthest
_STAYING = ("needs-help", "blocked")
_WAY_OUT = 0.25  # half the width of a gap that joins two parts of a floor

_Floors = Sequence[tuple[Storey, Shape]]


@dataclass(frozen=True, slots=True)
class _Drill:
    """One seed's evacuation."""

    seconds: float | None  # None if it stalled
    staying: Counter[str]  # by storey
    density: tuple[Density, ...]


def evacuation_of(study: Study, site: Site, executor: Executor) -> Evacuation | None:
    if (crowd := study.evacuation) is None:
        return None
    storeys = storeys_of(site)
    calls = [partial(_escapes, site, each, crowd.goals, travellers(study.people)) for each in storeys]
    escapes = [each for own in executor.run("Finding the ways out", calls) for each in own]
    floors = [(each, _occupied(site, each, crowd.goals)) for each in storeys if crowd.draws]
    drills = executor.run("Evacuating", [partial(_drill, site, crowd, floors, seed) for seed in crowd.draws])
    refuges = []
    for storey in storeys:
        staying = tuple(each.person for each in escapes if each.storey == storey.id and each.verdict in _STAYING)
        if places := max([int(bool(staying)), *(each.staying[storey.id] for each in drills)]):
            refuges.append(Refuge(storey.id, staying, places, places * REFUGE))
    times = [each.seconds for each in drills if each.seconds is not None]
    density = drills[0].density if drills else ()
    stalls = len(drills) - len(times)
    return Evacuation(tuple(escapes), tuple(refuges), crowd.count, *median_and_95(times), stalls, density)


def _escapes(site: Site, storey: Storey, exits: Sequence[Vec], people: Sequence[tuple[str, Traveller]]) -> list[Escape]:
    router = router_of(site)
    ends = (end for each in site.inclines for end in (each.line[0], each.line[-1]))
    ways_off = [each for each in (*exits, *ends) if abs(each[1] - storey.level) < ON_A_STOREY] or exits
    starts = [middle_of(site, room) for room in rooms_on(site, storey)] or spread_over(site, storey.level)
    starts.sort(key=lambda start: -min(math.dist(start, each) for each in ways_off))
    timed = {
        start: seconds
        for start in starts[:_MOST_ROOMS]
        if has_room(site, start) and (seconds := seconds_of(router.route(WALKER, start, exits, lifts=False)))
    }
    if not timed:  # Nobody can have got there but by a lift, if at all: a roof has a floor too.
        lifted = any(abs(level - storey.level) < ON_A_STOREY for lift in site.lifts for level in lift.levels)
        timed = {start: 0.0 for start in starts[:_MOST_ROOMS] if lifted and has_room(site, start)}
    if not timed:
        return []
    routes = ((name, router.route(who, max(timed, key=timed.__getitem__), exits, lifts=False)) for name, who in people)
    return [Escape(name, storey.id, route.verdict, seconds_of(route), route.barriers) for name, route in routes]


def _occupied(site: Site, storey: Storey, exits: Sequence[Vec]) -> Shape:
    """The floor of its rooms, or with no rooms in the place all of it, that a walker can get to."""
    router = router_of(site)
    free, kept = router.free_space(storey.level), []
    if site.spaces:
        free &= shapely.union_all([shapely.make_valid(room.shape) for room in rooms_on(site, storey)])
    for part in polygons_of(free.buffer(-_WAY_OUT, quad_segs=2)).geoms:
        x, z = part.representative_point().coords[0]
        start = x, ground_at(site, x, z, storey.level), z
        if has_room(site, start) and router.route(WALKER, start, exits).verdict != "blocked":
            kept.append(part.buffer(_WAY_OUT, quad_segs=2))
    return polygons_of(shapely.union_all(kept))


def _drill(site: Site, crowd: Throng, floors: _Floors, seed: int) -> _Drill:
    """People are spread evenly over the floors, and set off within the crowd's time."""
    random, areas = np.random.default_rng(noise_key(seed, "evacuation")), np.array([each.area for _, each in floors])
    if not areas.sum():
        raise InputError("evacuation: no floor of the place leads to an exit, so it has no room for occupants")
    people, agents, homes = crowd.draws[seed], [], []
    chosen = random.choice(len(floors), len(people), p=areas / areas.sum())
    parties = parties_of(crowd.population, len(people), seed)
    for number, (storey, floor) in enumerate(floors):
        here = [party for party in parties if chosen[party.start] == number]
        own, sizes = [people[each] for party in here for each in party], [len(party) for party in here]
        try:
            places = iter(scatter(floor, storey.level, own, seed, sizes))
        except InputError as error:
            raise InputError(f"evacuation: on the storey '{storey.name}', {error.cause}") from None
        for party in here:
            reaction, group = random.uniform(0.0, crowd.over), group_of(party, seed)
            for each, (x, y, z) in zip(party, places, strict=False):
                start = x, ground_at(site, x, z, y), z
                agents.append(Agent(people[each], start, crowd.goals, reaction=reaction, group=group))
                homes.append(storey.id)
    record = SAMPLED if seed == min(crowd.draws) else None
    outcome = simulate(router_of(site), agents, seed=seed, population=crowd.population, lifts=False, record=record)
    return _Drill(
        None if outcome.stalled.any() else float(outcome.arrival[~outcome.blocked].max(initial=0.0)),
        Counter(home for home, blocked in zip(homes, outcome.blocked, strict=True) if blocked),
        density_of(site, outcome),
    )
