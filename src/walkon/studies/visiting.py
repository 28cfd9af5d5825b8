"""Each journey as somebody's first visit, beside a regular's."""

from collections.abc import Sequence
from functools import lru_cache, partial

from walkon.executor import Executor
from walkon.mind.settings import Settings
from walkon.mind.surroundings import Surroundings
from walkon.mind.visits import visit
from walkon.studies.results import SERVED, Journey, Row, Visits
from walkon.studies.study import Study
from walkon.world.site import Site
from walkon.world.travel import Traveller

_surroundings = lru_cache(maxsize=2)(Surroundings)


def visits_of(study: Study, rows: Sequence[Row], executor: Executor) -> tuple[Visits, ...]:
    """Of the journeys that may be possible at all."""
    people, journeys = {each.id: each for each in study.people}, {each.id: each for each in study.journeys}
    calls = [
        partial(
            _both, study.site, journeys[row.journey], row.person, people[row.person].traveller, people[row.person].mind
        )
        for row in rows
        if row.verdict in (*SERVED, "unknown")
    ]
    return tuple(executor.run("Making first visits", calls))


def _both(site: Site, journey: Journey, person: str, who: Traveller, mind: Settings) -> Visits:
    first, regular = (
        visit(_surroundings(site), who, mind, journey.start, journey.goals, each) for each in (False, True)
    )
    return Visits(journey.id, person, first, regular)
