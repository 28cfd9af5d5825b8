"""One person on one journey, and what many of those come to."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import groupby, pairwise

from walkon.errors import InputError
from walkon.geometry.rigid import Vec
from walkon.studies.codes.checking import check
from walkon.studies.codes.code import Code
from walkon.studies.results import SERVED, Access, CodeVerdict, Crossing, Journey, Person, Row, Served
from walkon.world.levels import entrance_level
from walkon.world.points import landmark
from walkon.world.routing.router import Router
from walkon.world.site import Crossing as Crosswalk
from walkon.world.site import Site, Storey, Way
from walkon.world.travel import Route, Traveller

WALKER = Traveller()

_BEST_FIRST: tuple[CodeVerdict, ...] = ("meets", "unknown", "fails")

router_of = lru_cache(maxsize=6)(Router)

_SMALL_ROOM = 6.0  # square metres


def rows_of(site: Site, journey: Journey, people: Sequence[tuple[str, Traveller]], code: Code | None) -> list[Row]:
    router = router_of(site)
    usual = _usual_metres(router, journey)
    rows = []
    for name, who in people:
        route = router.route(who, journey.start, journey.goals)
        arrives, metres = route.verdict != "blocked", metres_of(route)
        verdict, findings = check(site, route, code) if code else (None, ())
        rows.append(
            Row(
                journey=journey.id,
                person=name,
                verdict=route.verdict,
                seconds=seconds_of(route),
                metres=metres if arrives else None,
                barriers=route.barriers,
                avoided=route.avoided,
                rests=sum(leg.kind == "rest" for leg in route.legs),
                detour=max(metres - usual, 0.0) if arrives else None,
                route=route,
                crossings=tuple(_crossings(site, route, who)),
                code_verdict=verdict,
                findings=findings,
            )
        )
    return rows


@lru_cache(maxsize=16)
def _usual_metres(router: Router, journey: Journey) -> float:
    return metres_of(router.route(WALKER, journey.start, journey.goals))


def access_of(site: Site, person: str, who: Traveller, start: Vec) -> Access:
    reach = router_of(site).reachable(who, start)
    floored = (each.id for each in site.storeys if not router_of(site).free_space(each.level).is_empty)
    spaces = dict(reach.spaces)
    for space in site.spaces if who.wheeled else ():
        # Wheels may get into a small room, as a journey there finds, and not to its roomiest point.
        if spaces.get(space.id) == "blocked" and space.shape.area < _SMALL_ROOM and (goal := landmark(site, space.id)):
            with suppress(InputError):
                spaces[space.id] = router_of(site).route(who, start, goal).verdict
    return Access(person, {name: reach.storeys[name] for name in floored if name in reach.storeys}, spaces)


def storeys_of(site: Site) -> tuple[Storey, ...]:
    """A place that has none has one."""
    return site.storeys or (Storey("ground", "Ground", entrance_level(site)),)


def travellers(people: Iterable[Person]) -> list[tuple[str, Traveller]]:
    """All that a worker needs of them."""
    return [(person.id, person.traveller) for person in people]


def metres_of(route: Route) -> float:
    """Along the slope, and without the rise of a lift."""
    return sum(
        math.dist(a[::2], b[::2]) if leg.kind == "lift" else math.dist(a, b)
        for leg in route.legs
        for a, b in pairwise(leg.points)
    )


def seconds_of(route: Route) -> float | None:
    return None if route.verdict == "blocked" else sum(leg.seconds for leg in route.legs)


def code_verdict_of(site: Site, journey: Journey, who: Traveller, code: Code) -> CodeVerdict:
    return check(site, router_of(site).route(who, journey.start, journey.goals), code)[0]


def served_by(rows: Sequence[Row], people: Sequence[Person], others: Mapping[str, CodeVerdict]) -> tuple[Served, ...]:
    """`others` are the code's verdicts on further routes, by journey."""
    shares, served = {person.id: person.share for person in people}, []
    for journey, group in groupby(rows, lambda row: row.journey):
        own = list(group)
        known, maybe = (
            sum(shares[row.person] for row in own if row.verdict in kinds) for kinds in (SERVED, ("unknown",))
        )
        judged = {others.get(journey), *(row.code_verdict for row in own)}
        best = next((each for each in _BEST_FIRST if each in judged), None)
        served.append(Served(journey, float(known), float(maybe), best))
    return tuple(served)


def _crossings(site: Site, route: Route, who: Traveller) -> Iterator[Crossing]:
    """The time on the carriageway, without the wait for green."""
    for name, legs in groupby((leg for leg in route.legs if leg.kind == "crossing"), lambda leg: leg.element or ""):
        metres = sum(math.dist(a, b) for leg in legs for a, b in pairwise(leg.points))
        signalled: list[Crosswalk | Way] = [*site.crossings, *site.ways]
        green = next((each.green_seconds.value for each in signalled if each.id == name), None)
        yield Crossing(name, metres / who.speed, green)
