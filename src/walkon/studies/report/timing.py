"""What takes time: crowds, first visits, crossings, and leaving with the lifts off."""

from collections import defaultdict
from collections.abc import Iterator

from walkon.studies.report.digest import Digest
from walkon.studies.report.heat import densities
from walkon.studies.report.markup import Content, aside, paragraph, small, table
from walkon.studies.report.plans import Plans
from walkon.studies.report.wording import NONE, badge, capital, counted, duration, listed
from walkon.studies.results import Evacuation

_MOST = 200  # lines in a table


def crowds(digest: Digest) -> Iterator[Content]:
    results = digest.results
    met = [(row, row.crowd) for row in results.journeys if row.crowd]
    if met:
        yield paragraph(
            f"Each journey was made again among {counted(results.crowd, 'other person', 'other people')}, with "
            f"{counted(met[0][1].seeds, 'seed')}. A crowd adds time, and changes no verdict."
        )
    lines = (
        (
            *(row.person, row.journey, duration(row.seconds), _spread(own.delay_median, own.delay_95)),
            *(_spread(own.standing_median, own.standing_95), _spread(own.lift_wait_median, own.lift_wait_95)),
            f"{own.stalls} of {own.seeds}" if own.stalls else NONE,
        )
        for row, own in sorted(met, key=lambda each: (-each[1].stalls, -(each[1].delay_median or 0.0)))[:_MOST]
    )
    titles = "Person", "Journey", "Alone", "Delay", "Standing", "Waiting for lifts", "Stalls"
    yield table("The longest delays first: the median, and the 95th percentile", titles, lines, most=10, css="matrix")
    if any(own.stalls for _, own in met):
        yield aside("A stall is a failure of walkon's simulation. It says nothing of the place.")


def visits(digest: Digest) -> Iterator[Content]:
    ranked = sorted(
        digest.results.visits, key=lambda each: (each.first.arrived, each.regular.seconds - each.first.seconds)
    )
    if ranked:
        yield paragraph(
            "A stranger has to see a ramp, stairs or a lift, or read a sign to it. A regular knows them all."
        )
    lines = (
        (
            *(each.person, each.journey),
            *(duration(own.seconds) if own.arrived else "Gives up" for own in (each.regular, each.first)),
            *(duration(each.first.seconds_searching), f"{each.first.metres - each.regular.metres:z.0f}\xa0m"),
        )
        for each in ranked[:_MOST]
    )
    titles = "Person", "Journey", "A regular", "A stranger", "Searching", "Further"
    yield table("Those who lose most by not knowing the place come first", titles, lines, most=10, css="matrix")


def crossings(digest: Digest) -> Iterator[Content]:
    times = defaultdict(list)
    for row in digest.results.journeys:
        for each in row.crossings:
            times[each.element, each.green_seconds].append((each.seconds, row.person))
    lines = []
    for (element, green), own in times.items():
        (quickest, _), (slowest, who) = min(own), max(own)
        late = listed(name for seconds, name in own if green and seconds > green)
        name = capital(digest.names.thing(element)), small(digest.names.reference(element))
        lines.append(
            (name, duration(quickest), (duration(slowest), small(who)))
            + ((duration(green), late or "Nobody") if green else ("None in the file", NONE))
        )
    titles = "Crossing", "Quickest", "Slowest", "Green time", "Too short for"
    yield table("Time on the carriageway, against the green time", titles, lines[:_MOST], most=8)


def evacuation(digest: Digest, plans: Plans) -> Iterator[Content]:
    if leaving := digest.results.evacuation:
        yield paragraph("With the lifts off, from the furthest room of each storey. It is no fire safety assessment.")
        yield escapes(digest, leaving, "Leaving each storey")
        yield densities(plans, "Where those who are leaving gather", leaving.density)


def escapes(digest: Digest, leaving: Evacuation, caption: str) -> Iterator[Content]:
    if leaving.seconds_median is not None:
        yield paragraph(
            f"Of {counted(leaving.occupants, 'occupant')}, those who can leave are out in "
            f"{duration(leaving.seconds_median)} (the median; the 95th percentile is {duration(leaving.seconds_95)})."
        )
    refuges, lines = {each.storey: each for each in leaving.refuges}, []
    for storey in dict.fromkeys(each.storey for each in leaving.escapes):
        own, refuge = [each for each in leaving.escapes if each.storey == storey], refuges.get(storey)
        staying = [
            paragraph(badge(verdict), " ", names)
            for verdict in ("blocked", "needs-help", "unknown")
            if (names := listed(each.person for each in own if each.verdict == verdict))
        ]
        times = [(each.seconds, each.person) for each in own if each.seconds and each.verdict != "needs-help"]
        slowest = (duration(max(times)[0]), small(max(times)[1])) if times else NONE
        space = f"{counted(refuge.places, 'place')}, {refuge.square_metres:.1f}\xa0m²" if refuge else NONE
        lines.append((digest.names.storey_name(storey), staying or "Nobody", slowest, space))
    yield table(caption, ("Storey", "Cannot leave", "Slowest alone", "Refuge needed"), lines)


def _spread(median: float | None, high: float | None) -> Content:
    return duration(median), None if high is None else small(duration(high))
